/// Names a melody: ranks the tunes, and the recordings that the caller could list, by how well they hold it.
public struct Identify: Request {
    /// The matches for a melody.
    public struct Response: Codable, Hashable, Sendable {
        /// False when there was too little to search for.
        public let heardMelody: Bool
        /// Best first.
        public let matches: [Match]
    }

    /// The whistle to name; nil when `notes` are given.
    public let whistle: Whistle.ID?
    public package(set) var notes: [Note]?
    /// Search only this book's tunes.
    public var book: String?
    /// Search only recordings.
    public var clipsOnly: Bool?
    /// Of the recordings, search only the caller's.
    public var ownOnly: Bool?
    /// The most matches; 10 when nil.
    public var limit: Int?

    /// Takes the melody from one of the library's whistles.
    public init(_ whistle: Whistle.ID, book: String? = nil, clipsOnly: Bool? = nil, limit: Int? = nil) {
        self.whistle = whistle
        notes = nil
        self.book = book
        self.clipsOnly = clipsOnly
        self.limit = limit
    }

    /// Takes the melody as notes.
    /// `RecordingFile.inspect` gives the notes of a file, which is then never stored or sent anywhere.
    public init(notes: [Note], book: String? = nil, clipsOnly: Bool? = nil, limit: Int? = nil) {
        whistle = nil
        self.notes = notes
        self.book = book
        self.clipsOnly = clipsOnly
        self.limit = limit
    }
}

/// A song or a recording that may hold a melody.
public struct Match: Codable, Hashable, Sendable {
    /// Whether a match is a tune or a whistle.
    public struct Kind: OpenSet, ListedSet {
        public let rawValue: String

        /// Wraps a name, even one that only a later version knows.
        public init(rawValue: String) { self.rawValue = rawValue }

        public static let tune: Kind = Kind(rawValue: "tune")
        public static let whistle: Kind = Kind(rawValue: "whistle")
        package static let all: [Kind] = [.tune, .whistle]
    }

    /// Another tune, record or solved whistle of the same song that fits, though less well.
    public struct Other: Codable, Hashable, Sendable {
        public let kind: Kind
        public let id: String
        public let book: String?
        public let source: String?
        public let offsetSeconds: Double
    }

    public let kind: Kind
    /// A tune's or a whistle's.
    public let id: String
    /// A tune's title. For a whistle, its answer if it is solved, and otherwise its own title.
    public let title: String?
    /// What else the song is called; nil for nothing.
    public let otherTitles: [String]?
    /// A tune's artist or else its composer, or the artist of a whistle's answer.
    public let artist: String?
    /// Whether the title is a song's: true for a tune, and for a solved whistle.
    public let namesSong: Bool
    /// Nil for a whistle.
    public let book: String?
    /// The file that it came from. A whistle's is for its owner alone.
    public let source: String?
    /// Where in the tune or recording the query begins.
    public let offsetSeconds: Double
    /// An estimate, from 0 to 1, of the chance that this is the song.
    public let certainty: Double
    /// Whether it is sure enough to suggest unasked.
    public let confident: Bool
    /// Whether it is worth showing as a guess. Nil only from a server older than this field.
    public let likely: Bool?
    /// Nil for none. A search of only recordings lists each by itself.
    public let others: [Other]?
}

extension Identify: ReadOperation {
    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        if book == nil || whistle != nil { try library.retrackStaleRecordings(cancellation) }
        try library.prepareIndexes(
            of: (clipsOnly == true ? [] : [.tunes]) + (book == nil ? [.recordings] : []), cancellation)
    }

    func run(in context: Context) throws -> Response {
        let most: Int = try context.limits.pageSize(asked: limit, usually: 10)
        guard book == nil || clipsOnly != true, (whistle == nil) != (notes == nil) else {
            throw Problem(
                .invalidInput, "That is not one search.",
                hint: "Give a whistle or notes, and a book or clips, but not both.")
        }
        let asked: StoredWhistle? = try whistle.map(context.whistles.requireVisible)
        try asked?.requireUnsealed(to: "be matched")
        let visible: SQL = ownOnly == true ? context.access.owns : context.access.mayList
        let others: SQL = "\(visible) AND w.is_hidden = 0 AND w.seq <> \(asked?.seq ?? -1)"
        let search = MelodySearch(
            context: context,
            tunes: try book.map { .book(try context.tunes.book(named: $0)) } ?? (clipsOnly == true ? .none : .all),
            recordings: book == nil ? others : nil, most: most)
        guard
            let query = Query(
                try asked.map { try context.melodies.melody(of: $0.asset) } ?? Melody(validating: notes ?? []))
        else {
            return Response(heardMelody: false, matches: [])
        }
        let matches: [Match] = try search.matches(for: query).prefix(most).flatMap { found in
            // Someone who looks for a recording wants each one, and someone who looks for a name wants each song once.
            clipsOnly == true || !found.match.hasName
                ? found.places.map { Match($0, among: [], found) }
                : found.places.prefix(1).map { Match($0, among: found.places.dropFirst(), found) }
        }
        return Response(heardMelody: true, matches: Array(matches.prefix(most)))
    }
}

extension Match {
    fileprivate init(
        _ place: MelodySearch.Found.Place, among others: ArraySlice<MelodySearch.Found.Place>,
        _ found: MelodySearch.Found
    ) {
        let own = Other(place)
        let title: String? = place.reference.titles.first
        var seen: Set<String> = [SongName.keyOfAnyVersion(title ?? "")]
        let otherTitles: [String] = ([place] + others).flatMap(\.reference.titles).filter {
            seen.insert(SongName.keyOfAnyVersion($0)).inserted
        }
        self.init(
            kind: own.kind, id: own.id, title: title, otherTitles: otherTitles.isEmpty ? nil : otherTitles,
            artist: place.reference.artist, namesSong: found.match.hasName, book: own.book, source: own.source,
            offsetSeconds: own.offsetSeconds, certainty: (found.match.certainty * 1000).rounded(.down) / 1000,
            confident: found.match.isConfident, likely: found.match.isLikely,
            others: others.isEmpty ? nil : others.prefix(20).map(Other.init))
    }
}

extension Match.Other {
    fileprivate init(_ place: MelodySearch.Found.Place) {
        offsetSeconds = place.offsetSeconds
        switch place.reference {
        case .tune(_, let tune):
            kind = .tune
            id = tune.id.rawValue
            book = tune.book
            source = tune.source
        case .whistle(let stored):
            kind = .whistle
            id = stored.record.id.rawValue
            book = nil
            source = stored.record.origin?.path ?? stored.record.origin?.fileName
        }
    }
}

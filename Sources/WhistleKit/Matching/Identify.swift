/// Names a melody: ranks the tunes, and the recordings that the caller could list, by how well they hold it.
public struct Identify: Request {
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

    public init(_ whistle: Whistle.ID, book: String? = nil, clipsOnly: Bool? = nil, limit: Int? = nil) {
        (self.whistle, notes, self.book, self.clipsOnly, self.limit) = (whistle, nil, book, clipsOnly, limit)
    }

    /// `RecordingFile.inspect` gives the notes of a file, which is then never stored or sent anywhere.
    public init(notes: [Note], book: String? = nil, clipsOnly: Bool? = nil, limit: Int? = nil) {
        (whistle, self.notes, self.book, self.clipsOnly, self.limit) = (nil, notes, book, clipsOnly, limit)
    }
}

public struct Match: Codable, Hashable, Sendable {
    public struct Kind: OpenSet, ListedSet {
        public let rawValue: String
        public init(rawValue: String) { self.rawValue = rawValue }

        public static let tune: Kind = Kind(rawValue: "tune")
        public static let whistle: Kind = Kind(rawValue: "whistle")
        package static let all: [Kind] = [.tune, .whistle]
    }

    public let kind: Kind
    /// A tune's or a whistle's.
    public let id: String
    /// A tune's title. For a whistle, its answer if it is solved, and otherwise its own title.
    public let title: String?
    /// A tune's composer, or the artist of a whistle's answer.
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
}

extension Identify: ReadOperation {
    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        if book == nil || whistle != nil { try library.retrackStaleRecordings(cancellation) }
    }

    func run(in context: Context) throws -> Response {
        let most: Int = try context.limits.pageSize(asked: limit, usually: 10)
        guard book == nil || clipsOnly != true, (whistle == nil) != (notes == nil) else {
            throw Problem(
                .invalidInput, "That is not one search.",
                hint: "Give a whistle or notes, and a book or clips, but not both.")
        }
        let asked: StoredWhistle? = try whistle.map(context.whistles.opened)
        try asked?.requireUnsealed(to: "be matched")
        let search: MelodySearch = MelodySearch(
            context: context,
            tunes: try book.map { .book(try context.tunes.book(named: $0)) } ?? (clipsOnly == true ? .none : .all),
            recordings: book == nil
                ? "\(ownOnly == true ? context.access.owns : context.access.mayList) AND w.is_hidden = 0 AND w.seq <> \(asked?.seq ?? -1)"
                : nil, most: most)
        guard
            let query: Query = Query(
                try asked.map { try context.melodies.melody(of: $0.asset) } ?? Melody(validating: notes ?? []))
        else {
            return Response(heardMelody: false, matches: [])
        }
        return Response(
            heardMelody: true,
            matches: try search.matches(for: query).prefix(most).map { try describe($0, in: context) })
    }

    private func describe(_ found: MelodySearch.Found, in context: Context) throws -> Match {
        func match(_ kind: Match.Kind, id: String, title: String?, artist: String?, book: String?, source: String?)
            -> Match
        {
            Match(
                kind: kind, id: id, title: title, artist: artist,
                namesSong: found.reference.whistle?.record.status != .open, book: book, source: source,
                offsetSeconds: found.offsetSeconds,
                certainty: (found.certainty * 1000).rounded(.down) / 1000, confident: found.isConfident)
        }
        switch found.reference {
        case .tune(_, let tune):
            return match(
                .tune, id: tune.id.rawValue, title: tune.title, artist: tune.composer, book: tune.book,
                source: tune.source)
        case .whistle(let stored):
            let whistle: Whistle = stored.record
            return match(
                .whistle, id: whistle.id.rawValue, title: whistle.answer?.title ?? whistle.title,
                artist: whistle.answer?.artist,
                book: nil, source: whistle.origin?.path ?? whistle.origin?.fileName)
        }
    }
}

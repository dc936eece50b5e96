/// A song or a recording that may be what was asked for.
public struct Match: Codable, Hashable, Sendable {
    /// Whether a match is a tune or a whistle.
    public struct Kind: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let tune: Kind = Kind(rawValue: "tune")
        public static let whistle: Kind = Kind(rawValue: "whistle")
        package static let all: [Kind] = [.tune, .whistle]
    }

    /// A way in which a match can be found.
    public struct Way: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let melody: Way = Way(rawValue: "melody")
        /// The clip holds the very sound of the record or recording.
        public static let excerpt: Way = Way(rawValue: "excerpt")
        public static let words: Way = Way(rawValue: "words")
        package static let all: [Way] = [.melody, .excerpt, .words]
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
    /// The file that it came from. A whistle's is for its owner alone, and a record's for administrators.
    public let source: String?
    /// Where in the tune or recording the query begins, or its music if that comes late.
    public let offsetSeconds: Double
    /// An estimate, from 0 to 1, of the chance that this is the song.
    public let certainty: Double
    /// Whether it is sure enough to suggest unasked.
    public let confident: Bool
    /// Whether it is worth showing as a guess. Nil only from a server older than this field.
    public let likely: Bool?
    /// Nil for none. A search of only recordings lists each by itself.
    public let others: [Other]?
    /// The strongest first. Nil only from an older server.
    public let foundBy: [Way]?
    /// The one line of the song's words that matched; nil unless it was found by them.
    public let line: LyricLine?
    /// What the caller would hear of a tune; nil for a whistle.
    public let preview: Tune.Preview?
}

extension Match {
    init(
        _ place: Finding.Place, among others: ArraySlice<Finding.Place>,
        _ found: Finding
    ) {
        let own = Other(place)
        let title: String? = place.source.titles.first
        var seen: Set<String> = [SongName(title ?? "", by: nil).key]
        let otherTitles: [String] = ([place] + others).flatMap(\.source.titles).filter {
            seen.insert(SongName($0, by: nil).key).inserted
        }
        self.init(
            kind: own.kind, id: own.id, title: title, otherTitles: otherTitles.isEmpty ? nil : otherTitles,
            artist: place.source.artist, namesSong: found.hasName, book: own.book, source: own.source,
            offsetSeconds: own.offsetSeconds, certainty: (found.certainty * 1000).rounded(.down) / 1000,
            confident: found.isConfident, likely: found.isLikely,
            others: others.isEmpty ? nil : others.prefix(20).map(Other.init),
            foundBy: found.evidence.map(\.way), line: found.line, preview: place.source.tune?.preview)
    }
}

extension Match.Other {
    fileprivate init(_ place: Finding.Place) {
        offsetSeconds = place.offsetSeconds
        switch place.source {
        case .tune(let tune):
            kind = .tune
            id = tune.id.rawValue
            book = tune.book
            source = tune.source.nonEmpty
        case .whistle(let stored):
            kind = .whistle
            id = stored.record.id.rawValue
            book = nil
            source = stored.record.origin?.path ?? stored.record.origin?.fileName
        }
    }
}

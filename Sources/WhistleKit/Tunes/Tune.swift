/// A reference melody in a named book.
public struct Tune: Codable, Hashable, Identifiable, Sendable {
    /// What someone can hear of a tune.
    public struct Preview: OpenSet, ListedSet {
        public let rawValue: String

        /// Wraps a name, even one that only a later version knows.
        public init(rawValue: String) { self.rawValue = rawValue }

        /// Its record, while the host's machine has the file, and otherwise its notes.
        public static let record: Preview = Preview(rawValue: "record")
        public static let notes: Preview = Preview(rawValue: "notes")
        /// It has no melody, and its record is not for them to hear.
        public static let nothing: Preview = Preview(rawValue: "nothing")
        package static let all: [Preview] = [.record, .notes, .nothing]
    }

    public let id: RecordID<Tune>
    public let title: String
    /// What else the song is called; nil for nothing.
    public let otherTitles: [String]?
    public let composer: String?
    /// Who performs it.
    public let artist: String?
    public let album: String?
    public let book: String
    /// The name of the file that it came from. A record's is empty for anyone but an administrator.
    public let source: String
    public let seconds: Double
    /// Where its audio is, on the machine that added it. Only administrators are told.
    public let recordPath: String?
    /// The version of the extractor that heard it in a record; nil for any other tune.
    public let extractorVersion: Int?
    /// What the caller would hear of it. Nil only from an older server.
    public let preview: Preview?

    /// Whom the song is known by.
    package var credit: String? { artist ?? composer }
}

/// A tune that is not yet in a book.
public struct NewTune: Codable, Hashable, Sendable {
    /// Says that notes were extracted from a record, so that it need not be listened to again.
    public struct Extraction: Codable, Hashable, Sendable {
        /// Stands for the file's name and contents.
        public let fingerprint: String
        public let version: Int
    }

    public var title: String
    public var otherTitles: [String]?
    public var composer: String?
    public var artist: String?
    public var album: String?
    public var source: String
    public var notes: [Note]
    /// Whether the notes' times are kept, as places in a record. Otherwise the first note is moved to zero.
    public var keepsTimes: Bool?
    /// Where its audio is, on this machine.
    public var recordPath: String?
    public var extraction: Extraction?
    /// For a chart: the fingerprint of the record beside it.
    public var recordFingerprint: String?
    /// Those of its record. A tune that has them needs no notes.
    public var peaks: Peaks?
    /// Its words, with times on the same clock as its notes.
    public var lyrics: [LyricLine]?

    /// Describes a tune. `source` is the name of the file that it came from.
    public init(title: String, composer: String? = nil, source: String, notes: [Note]) {
        self.title = title
        self.composer = composer
        self.source = source
        self.notes = notes
    }
}

/// A named set of tunes that the matcher knows.
public struct Tunebook: Codable, Hashable, Sendable {
    public let name: String
    public let tunes: Int

    /// The name of the built-in one.
    package static let starter: String = "starter"
}

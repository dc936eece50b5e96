/// A reference melody in a named book.
public struct Tune: Codable, Hashable, Identifiable, Sendable {
    public let id: RecordID<Tune>
    public let title: String
    /// What else the song is called; nil for nothing.
    public let otherTitles: [String]?
    public let composer: String?
    /// Who performs it.
    public let artist: String?
    public let album: String?
    public let book: String
    /// The name of the file that it came from.
    public let source: String
    public let seconds: Double
    /// Where its audio is, on the machine that added it. Only administrators are told.
    public let recordPath: String?
    /// The version of the extractor that heard it in a record; nil for any other tune.
    public let extractorVersion: Int?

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

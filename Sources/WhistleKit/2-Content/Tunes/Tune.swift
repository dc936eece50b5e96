/// A reference melody in a named book.
public struct Tune: Codable, Hashable, Identifiable, Sendable {
    /// What someone can hear of a tune.
    public struct Preview: OpenSet, ListedSet {
        public let rawValue: String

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
    /// True when the last scan did not find its file. It still matches.
    public let missing: Bool?
    /// True when someone has changed its names, which a scan then leaves alone.
    public let corrected: Bool?

    /// Whom the song is known by.
    package var credit: String? { names.credit }

    var names: TuneNames {
        TuneNames(title: title, otherTitles: otherTitles, composer: composer, artist: artist, album: album)
    }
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

    /// Stands for its record's samples, whatever the file's name and tags.
    var sound: String?
    /// In seconds, for one of several songs in a file.
    var recordStart: Double?
    /// The file in which a scan found it.
    var home: TuneHome?

    /// Describes a tune. `source` is the name of the file that it came from.
    public init(title: String, composer: String? = nil, source: String, notes: [Note]) {
        self.title = title
        self.composer = composer
        self.source = source
        self.notes = notes
    }
}

extension NewTune {
    init(_ names: TuneNames, source: String, notes: [Note]) {
        self.init(title: names.title, source: source, notes: notes)
        self.names = names
    }

    var names: TuneNames {
        get { TuneNames(title: title, otherTitles: otherTitles, composer: composer, artist: artist, album: album) }
        set {
            title = newValue.title
            otherTitles = newValue.otherTitles
            composer = newValue.composer
            artist = newValue.artist
            album = newValue.album
        }
    }

    /// A book has one tune for each: a record's fingerprint, or else a hash of the title and the notes.
    func digest(with melody: Melody) throws -> String {
        try extraction?.fingerprint ?? String(Digest.of(title.composed.utf8 + [0] + melody.bytes).prefix(32))
    }
}

extension NewTune.Extraction {
    /// Only the start, the middle and the end are read, so that a moved collection is recognised in seconds.
    init(of file: File, named path: LocalPath) throws {
        let size: Int = try file.status().size
        let length: Int = 65536
        let samples: [UInt8] = try [0, size / 2, max(0, size - length)].flatMap {
            try file.bytes(at: $0, count: length)
        }
        let digest: String = try Digest.of(Array("\(size) \(path.name.composed)".utf8) + samples)
        self.init(fingerprint: String(digest.prefix(32)), version: MelodyExtractor.version)
    }
}

/// A named set of tunes that the matcher knows.
public struct Tunebook: Codable, Hashable, Sendable {
    public let name: String
    public let tunes: Int

    /// The name of the built-in one.
    package static let starter: String = "starter"
}

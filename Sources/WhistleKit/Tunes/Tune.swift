/// A reference melody in a named book.
public struct Tune: Codable, Hashable, Identifiable, Sendable {
    public let id: RecordID<Tune>
    public let title: String
    public let composer: String?
    public let book: String
    /// The name of the file that it came from.
    public let source: String
    public let seconds: Double
}

/// A tune that is not yet in a book.
public struct NewTune: Codable, Hashable, Sendable {
    public var title: String
    public var composer: String?
    public var source: String
    public var notes: [Note]

    public init(title: String, composer: String? = nil, source: String, notes: [Note]) {
        self.title = title
        self.composer = composer
        self.source = source
        self.notes = notes
    }
}

public struct Tunebook: Codable, Hashable, Sendable {
    public let name: String
    public let tunes: Int
}

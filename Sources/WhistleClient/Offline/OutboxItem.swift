import FoundationEssentials

/// An upload or a suggestion that is waiting to be sent.
public struct OutboxItem: Codable, Sendable, Identifiable {
    /// A suggestion, on a whistle whose ID may be only a start, since completing it needs the server.
    public struct Guess: Codable, Hashable, Sendable {
        public let whistle: String
        public let title: String
        public let artist: String?
        public let link: String?
        public let note: String?

        public init(on whistle: String, title: String, artist: String? = nil, link: String? = nil, note: String? = nil)
        {
            self.whistle = whistle
            self.title = title
            self.artist = artist
            self.link = link
            self.note = note
        }

        package func request(on id: Whistle.ID) -> AddSuggestion {
            AddSuggestion(to: id, title: title, artist: artist, link: link, note: note)
        }
    }

    static let currentVersion: Int = 1

    var version: Int = OutboxItem.currentVersion
    /// Also its idempotency key, which is what makes sending it twice harmless.
    public let id: String
    public let server: ServerURL
    public let createdAt: Date
    /// Whose it is, by the hash of their token, and by name where that was known.
    let tokenDigest: String
    let account: String?
    /// Exactly one of these two is set.
    var submission: Submission?
    public internal(set) var guess: Guess?
    /// Why it was not sent, the last time that it was tried.
    public internal(set) var reason: Problem?
    /// Set when the server asked for a wait.
    public internal(set) var notBefore: Date?

    public var isUpload: Bool { submission != nil }

    /// The guessed song, or the recording's title or file name.
    public var name: String {
        guess?.title ?? submission?.details.title ?? submission?.fileName
            ?? (submission?.details.envelope == nil ? "A recording" : "A sealed recording")
    }

    /// Whether the server said no, so that waiting alone will not help.
    public var isRefused: Bool { reason.map { !$0.isPassing } ?? false }

    mutating func failed(with problem: Problem) {
        reason = problem
        notBefore = problem.retryAfter.map { Date() + Double(min($0, 86400)) }
    }
}

/// What became of something that was given to an `Outbox`.
public struct Delivery: Sendable {
    public internal(set) var item: OutboxItem
    /// False while the item is in the outbox.
    public internal(set) var isSent: Bool = false
    /// What the server made of it. Both are nil for an item that turned out to have been sent long before.
    public internal(set) var upload: UploadResult?
    public internal(set) var suggestion: Suggestion?
}

import FoundationEssentials

/// A guess at a whistle's song.
public struct Suggestion: Codable, Hashable, Identifiable, Sendable {
    /// What a whistle's owner has made of a suggestion.
    public struct State: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let proposed: State = State(rawValue: "proposed")
        public static let accepted: State = State(rawValue: "accepted")
        public static let rejected: State = State(rawValue: "rejected")
        package static let all: [State] = [.proposed, .accepted, .rejected]
    }

    /// Someone other than the author who voted for a suggestion, with what they added.
    public struct Backer: Codable, Hashable, Sendable {
        public let name: String
        public let note: String?
        public let link: String?
        /// As for the suggestion's own note and link.
        public let withheld: Bool?
    }

    /// The tune or the solved whistle in which a suggestion's song can be heard.
    public struct Source: Codable, Hashable, Sendable {
        public let kind: Match.Kind
        /// A tune's, or a solved whistle's.
        public let id: String
        /// Nil for a whistle.
        public let book: String?
        public let offsetSeconds: Double
        /// What the caller would hear of a tune; nil for a whistle.
        public let preview: Tune.Preview?
    }

    public let id: RecordID<Suggestion>
    public let whistle: Whistle.ID
    /// Nil when it is automatic, or when its author has left or withdrawn after the owner judged it.
    public let author: String?
    /// Whether a program made it.
    public let automatic: Bool
    public let title: String
    /// What else the song is called, if the suggestion came from a tune that says so.
    public let otherTitles: [String]?
    public let artist: String?
    public let note: String?
    public let link: String?
    /// Whether the note and the link were written for fewer people than can now hear the whistle, so that only their
    /// author and its owner have them. Nil from an older server.
    public let withheld: Bool?
    public let state: State
    /// The author's included.
    public let votes: Int
    public let backers: [Backer]
    /// Whether the caller is its author.
    public let yours: Bool
    /// Whether it came in a member's export, so that the names on it are only that member's word.
    public let unverified: Bool
    public let createdAt: Date
    /// Whether the whistle's owner has changed its title or artist. Nil from an older server.
    public let corrected: Bool?
    /// Nil for a person's guess, and once the tune or the answer is gone.
    public let source: Source?

    /// The first that its author or a backer gave.
    package var firstLink: String? { link ?? backers.lazy.compactMap(\.link).first }

    /// The size of its notes and links.
    var textBytes: Int {
        ([note, link] + backers.flatMap { [$0.name, $0.note, $0.link] }).reduce(0) { $0 + ($1?.utf8.count ?? 0) }
    }
}

extension Suggestion.State: SQLConvertible {}

import FoundationEssentials

/// A recording that someone wants named, or wants kept, as the person asking may see it.
public struct Whistle: Codable, Hashable, Identifiable, Sendable {
    /// Whether a whistle has its answer.
    public struct Status: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let open: Status = Status(rawValue: "open")
        public static let solved: Status = Status(rawValue: "solved")
        public static let all: [Status] = [.open, .solved]
    }

    /// The accepted suggestion, in brief.
    public struct Answer: Codable, Hashable, Sendable {
        public let suggestion: Suggestion.ID
        public let title: String
        public let artist: String?
    }

    public let id: RecordID<Whistle>
    public let owner: String
    public internal(set) var title: String?
    public internal(set) var comment: String?
    public internal(set) var genre: String = GenreTable.unknown
    public internal(set) var visibility: Visibility = .private
    /// The name of the channel that it is in.
    public internal(set) var channel: String?
    /// Only its owner gets the private ones.
    public internal(set) var fields: [String: String] = [:]
    /// The names of the fields that only its owner sees. Nil for everyone else, and from an older server.
    public internal(set) var privateFields: [String]?
    public internal(set) var recordedAt: Date?
    /// False if it is just something to hear, which nobody is asked to name. Nil from an older server.
    public internal(set) var question: Bool?
    /// Counts edits, from 1.
    public internal(set) var revision: Int
    public let createdAt: Date
    public let status: Status
    public let answer: Answer?
    public let suggestionCount: Int
    /// Nil for a sealed whistle, until a `Vault` has opened it.
    public internal(set) var audio: Audio?
    /// Nil for everyone but the owner.
    public internal(set) var origin: Origin?
    /// Whether a moderator has hidden it, so that only its owner has it.
    public let hidden: Bool
    /// Whether the library holds its audio and its details only encrypted.
    public internal(set) var sealed: Bool
    /// A sealed whistle's encrypted details. Nil once a `Vault` has opened it.
    package internal(set) var envelope: String?

    /// The size of the parts that can be long.
    var textBytes: Int {
        let texts: [String] = [comment, envelope].compactMap { $0 } + fields.flatMap { [$0, $1] }
        return (texts + (origin?.tags.map(\.value) ?? [])).reduce(0) { $0 + $1.utf8.count }
    }
}

/// Where a recording came from.
public struct Origin: Codable, Hashable, Sendable {
    /// Nil when it came from standard input.
    public let fileName: String?
    /// The folder that was imported; nil for an upload.
    public let folder: String?
    /// The path within that folder.
    public let path: String?
    /// The file's tags, under lower-case names.
    public let tags: [String: String]

    package var location: String? { [folder, path ?? fileName].compactMap { $0 }.joined(separator: "/").nonEmpty }
}

import FoundationEssentials

/// A room of whistles and messages. Anyone may read a public one, and only its members a private one.
public struct Channel: Codable, Hashable, Identifiable, Sendable {
    /// What someone is to a channel.
    public struct Standing: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let outside: Standing = Standing(rawValue: "outside")
        public static let invited: Standing = Standing(rawValue: "invited")
        public static let member: Standing = Standing(rawValue: "member")
        public static let owner: Standing = Standing(rawValue: "owner")
        package static let all: [Standing] = [.outside, .invited, .member, .owner]

        public var isMember: Bool { self == .member || self == .owner }
    }

    /// Someone who is in a channel, or is invited to it.
    public struct Member: Codable, Hashable, Identifiable, Sendable {
        public var id: String { name }
        public let name: String
        public let standing: Standing
        public let since: Date
    }

    public let id: RecordID<Channel>
    public let name: String
    public let isPrivate: Bool
    public let owner: String
    public let members: Int
    /// The caller's.
    public let standing: Standing
    public let createdAt: Date
}

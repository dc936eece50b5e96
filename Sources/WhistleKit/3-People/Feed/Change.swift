import FoundationEssentials

/// One step in a library's history, as the caller may know it. Losing sight of a record is a delete, and gaining
/// it a create.
public struct Change: Codable, Hashable, Sendable {
    /// What happened to a record.
    public struct Action: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let created: Action = Action(rawValue: "created")
        public static let updated: Action = Action(rawValue: "updated")
        public static let deleted: Action = Action(rawValue: "deleted")
        package static let all: [Action] = [.created, .updated, .deleted]
    }

    /// Which kind of record changed.
    public struct Kind: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let whistle: Kind = Kind(rawValue: "whistle")
        public static let suggestion: Kind = Kind(rawValue: "suggestion")
        public static let notice: Kind = Kind(rawValue: "notice")
        public static let message: Kind = Kind(rawValue: "message")
        public static let channel: Kind = Kind(rawValue: "channel")
        package static let all: [Kind] = [.whistle, .suggestion, .notice, .message, .channel]
    }

    /// Where to carry on from, to get only later changes.
    public let token: String
    public let action: Action
    public let kind: Kind
    /// The record's.
    public let id: String
    /// The whistle that a suggestion or a comment is on.
    public let parent: Whistle.ID?
    public let madeAt: Date
    /// The record of that kind as it is now, not as it was then. Nil for a delete, and once it is out of sight.
    public internal(set) var whistle: Whistle?
    public internal(set) var suggestion: Suggestion?
    public internal(set) var notice: Notice?
    public internal(set) var message: Message?
    public internal(set) var channel: Channel?

    var textBytes: Int {
        [whistle?.textBytes, suggestion?.textBytes, message?.text?.utf8.count, message?.posted?.textBytes]
            .reduce(0) { $0 + ($1 ?? 0) }
    }
}

extension Change.Kind: SQLConvertible {
    init(_ kind: RecordKind) { self.init(rawValue: kind.rawValue) }
}

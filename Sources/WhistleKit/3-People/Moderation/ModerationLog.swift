import FoundationEssentials

/// One thing that a moderator did. It holds none of the content.
public struct ModerationEntry: Codable, Hashable, Identifiable, Sendable {
    /// What a moderator did.
    public struct Action: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let hid: Action = Action(rawValue: "hid")
        public static let restored: Action = Action(rawValue: "restored")
        public static let dismissed: Action = Action(rawValue: "dismissed")
        public static let accepted: Action = Action(rawValue: "accepted")
        public static let banned: Action = Action(rawValue: "banned")
        public static let unbanned: Action = Action(rawValue: "unbanned")
        /// The reason is the new role.
        public static let changedRole: Action = Action(rawValue: "changed_role")
        /// The reason is its name.
        public static let deletedChannel: Action = Action(rawValue: "deleted_channel")
        /// Their recovery link was used.
        public static let recovered: Action = Action(rawValue: "recovered")
        package static let all: [Action] = [
            .hid, .restored, .dismissed, .accepted, .banned, .unbanned, .changedRole, .deletedChannel, .recovered,
        ]
    }

    public let id: Int
    public let action: Action
    /// A name is nil once its account is deleted.
    public let moderator: String?
    /// The person acted on, or the item's author.
    public let user: String?
    public let kind: Change.Kind?
    public let item: String?
    public let reason: String?
    /// All of that but the reason, as a sentence.
    public let summary: String
    public let createdAt: Date

    fileprivate static let columns: SQL = """
        e.*, (SELECT name FROM person WHERE seq = e.moderator) AS moderator_name,
        (SELECT name FROM person WHERE seq = e.person) AS user_name
        """

    fileprivate init(_ row: Row) throws {
        id = try row["seq"]
        action = try row["action"]
        moderator = try row["moderator_name"]
        user = try row["user_name"]
        kind = try row["kind"]
        item = try row["item"]
        reason = try row["reason"]
        createdAt = try row["created_at"]
        let person: String = user ?? "someone who has left"
        let thing: String = "\(kind?.rawValue ?? "") \(item ?? "")" + (user.map { ", by " + $0 } ?? "")
        let deeds: [Action: String] = [
            .recovered: "recovered the account of \(person)", .dismissed: "dismissed the reports of \(thing)",
            .changedRole: "changed the role of \(person)",
            .deletedChannel: "deleted a channel of \(person)", .accepted: "accepted, for its asker, \(thing)",
        ]
        summary =
            "\(moderator ?? "Someone who has left") \(deeds[action] ?? "\(action) \(item == nil ? person : thing)")"
    }
}

extension ModerationEntry.Action: SQLConvertible {}

/// Lists what moderators have done, newest first. For moderators.
public struct ListModeration: PagedRequest {
    public typealias Item = ModerationEntry
    public typealias Response = Page<ModerationEntry>

    /// Only the hidings and bans that still stand.
    public var standing: Bool?
    public var limit: Int?
    public var after: String?

    /// Asks for the first page. `standing` keeps to what is still hidden, and who is still banned.
    public init(standing: Bool = false, limit: Int? = nil) {
        self.standing = standing
        self.limit = limit
    }
}

extension ListModeration: ReadOperation {
    func run(in context: Context) throws -> Page<ModerationEntry> {
        try context.access.requireModerator(to: "read the log")
        let stands: SQL = """
            (e.seq IN (SELECT max(seq) FROM moderation WHERE action = 'banned' GROUP BY person)
                AND EXISTS (SELECT 1 FROM person WHERE seq = e.person AND is_banned = 1)
            OR e.seq IN (SELECT max(seq) FROM moderation WHERE action = 'hid' GROUP BY item) AND (
                EXISTS (SELECT 1 FROM whistle WHERE id = e.item AND is_hidden = 1)
                OR EXISTS (SELECT 1 FROM suggestion WHERE id = e.item AND state = 'hidden')
                OR EXISTS (SELECT 1 FROM message WHERE id = e.item AND is_hidden = 1)))
            """
        return try Keyset.newestFirst(by: "e.seq").page(
            for: self, columns: ModerationEntry.columns, from: "moderation e",
            where: [standing == true ? stands : "1 = 1"], in: context
        ) { try ModerationEntry($0) }
    }
}

extension Context {
    @discardableResult func log(
        _ action: ModerationEntry.Action, _ item: Item? = nil, about person: Int? = nil, reason: String?
    ) throws -> ModerationEntry {
        let seq: Int = try transaction.insertNumbered(
            into: "moderation",
            [
                "action": action, "moderator": access.author(), "person": person ?? item?.author, "kind": item?.kind,
                "item": item?.id,
                "reason": limits.text(reason, called: "reason"), "created_at": now,
            ])
        return try ModerationEntry(
            transaction.rows("SELECT \(ModerationEntry.columns) FROM moderation e WHERE e.seq = \(seq)")[0])
    }
}

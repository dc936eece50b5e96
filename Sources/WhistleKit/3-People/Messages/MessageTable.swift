import FoundationEssentials

/// Every read and write of messages. In the SQL, `m` is the message, `w` its whistle and `ch` its channel.
struct MessageTable {
    let context: Context

    private var transaction: any Transaction { context.transaction }

    static let tables: SQL =
        "message m LEFT JOIN whistle w ON w.seq = m.whistle LEFT JOIN channel ch ON ch.seq = m.channel"
    /// To anyone at all. A post is hidden with its whistle.
    static let isShown: SQL =
        "m.is_hidden = 0 AND m.kept_for IS NULL AND (m.channel IS NULL OR coalesce(w.is_hidden, 0) = 0)"
    /// 1 for a comment that was written for fewer people than can now hear its whistle.
    static let isWithheld: SQL = "CASE WHEN m.channel IS NOT NULL OR \(Access.fitsAudience("m")) THEN 0 ELSE 1 END"

    private static let columns: SQL = """
        m.*, \(isWithheld) AS is_withheld, w.id AS whistle_id, ch.name AS channel_name,
        (SELECT name FROM person WHERE seq = m.author) AS author_name
        """

    /// One that the caller may read.
    func find(_ id: String, givenID: Bool = true) throws -> Message? {
        try all(where: "m.id = \(id) AND \(context.access.mayReadMessage(givenID: givenID))").first
    }

    /// All that the caller may read on a whistle, oldest first.
    func comments(on whistle: Int) throws -> [Message] {
        try all(
            where: "m.whistle = \(whistle) AND m.channel IS NULL AND \(context.access.mayReadMessage(givenID: true))")
    }

    /// One that the caller wrote, even if they can no longer read it.
    func own(_ id: Message.ID) throws -> Message? {
        try all(where: "m.id = \(id) AND m.author = \(context.access.caller)").first
    }

    private func all(where condition: SQL) throws -> [Message] {
        try transaction.rows("SELECT \(Self.columns) FROM \(Self.tables) WHERE \(condition) ORDER BY m.seq").map(read)
    }

    func setHidden(_ isHidden: Bool, _ seq: Int) throws {
        try context.record(.message(seq, .hiddenOrRestored))
        try transaction.execute("UPDATE message SET is_hidden = \(isHidden) WHERE seq = \(seq)")
    }

    /// What others said under a whistle in a private channel stays there, and comes back if the whistle does.
    /// The whistle's move has been recorded, which covers its comments.
    func keepComments(on whistle: Int, ownedBy owner: Int, for left: Int?, releasingThoseFor entered: Int?) throws {
        try transaction.execute(
            """
            UPDATE message SET kept_for = CASE WHEN kept_for = \(entered) THEN NULL
            ELSE coalesce(kept_for, (SELECT seq FROM channel WHERE seq = \(left))) END
            WHERE whistle = \(whistle) AND author <> \(owner)
            """)
    }

    func page<Asked: PagedRequest>(for request: Asked, where condition: SQL, newestFirst: Bool) throws -> Page<Message>
    where Asked.Item == Message {
        try Keyset(name: "time", key: "m.seq", tiebreak: "m.seq", isDescending: newestFirst).page(
            for: request, columns: Self.columns, from: Self.tables,
            where: [condition, context.access.mayReadMessage(givenID: true)], in: context,
            extraBytes: { $0.posted?.textBytes ?? 0 }, item: read)
    }

    /// What is nil is the caller, the whistle's present audience, and now.
    struct New {
        var id: Message.ID = Message.ID()
        var channel: Int?
        var whistle: Int?
        var text: String?
        var clip: Int?
        var author: Int?
        var audience: Visibility?
        var createdAt: Date?
    }

    @discardableResult
    func add(_ new: New) throws -> Message.ID {
        let audience: String? = try new.audience?.rawValue ?? context.whistles.audience(of: new.whistle)
        let seq: Int = try transaction.insertNumbered(
            into: "message",
            [
                "id": new.id, "channel": new.channel, "whistle": new.whistle,
                "author": new.author ?? context.access.author(),
                "body": new.text, "clip": new.clip, "audience": audience ?? "public",
                "created_at": new.createdAt ?? context.now,
            ])
        try context.record(.message(seq, .added))
        return new.id
    }

    func added(_ id: Message.ID) throws -> Message {
        guard let message: Message = try find(id.rawValue) else { throw Problem.noMessage(id.rawValue) }
        return message
    }

    func delete(where condition: SQL) throws {
        for seq: Int in try transaction.values("SELECT m.seq FROM \(Self.tables) WHERE \(condition) ORDER BY m.seq") {
            try context.record(.message(seq, .deleted))
            try transaction.execute("DELETE FROM message WHERE seq = \(seq)")
        }
    }

    private func read(_ row: Row) throws -> Message {
        func whistle(_ seq: Int?) throws -> Whistle? {
            try seq.flatMap { try context.whistles.all(where: "w.seq = \($0) AND w.is_hidden = 0").first?.record }
        }
        let channel: String? = try row["channel_name"]
        // An unlisted whistle's ID opens it.
        let clip: Whistle? = try whistle(row["clip"]).flatMap { $0.visibility == .unlisted ? nil : $0 }
        return try Message(
            id: row["id"], channel: channel, whistle: row["whistle_id"], author: row["author_name"], text: row["body"],
            clip: clip.map { Message.Clip(whistle: $0.id, seconds: $0.audio?.seconds ?? 0) },
            posted: channel == nil ? nil : whistle(row["whistle"]), yours: context.access.isPerson(row["author"]),
            withheld: row["is_withheld"], createdAt: row["created_at"])
    }
}

extension Problem {
    static func noMessage(_ typed: String) -> Problem {
        Problem(
            .notFound, "There is no message '\(typed)' that you can see.",
            advice: "\(command: "whistle messages") and \(command: "whistle comments") show the IDs.")
    }
}

extension Context {
    var messages: MessageTable { MessageTable(context: self) }
}

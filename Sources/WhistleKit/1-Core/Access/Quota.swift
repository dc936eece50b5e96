/// Bounds what a member stores through a server. The database's triggers keep the count of their text.
struct Quota {
    let context: Context

    /// Their recordings and text, and apart from those, their history: revisions and saved replies.
    private typealias Usage = (kept: Int, history: Int)

    /// About what a row of the feed takes, with its indexes.
    private static let bytesPerChange: Int = 200

    /// Nil for no limit.
    static func limit(for role: Role, under policy: SitePolicy) -> Int? {
        role == .admin || policy.quota == 0 ? nil : policy.quota
    }

    private func limit() throws -> Int? {
        context.access.isHost ? nil : Quota.limit(for: context.access.role, under: try context.policy())
    }

    /// Refuses bytes that have yet to come.
    func check(adding bytes: Int) throws {
        guard let limit: Int = try limit(), case let used = try usage().kept, bytes > limit - used else { return }
        throw refusal(used: used, needed: bytes, limit: limit)
    }

    /// Refuses a write that adds to what is over the limit. History gives way first, so that it blocks nobody.
    func enforcing<Result>(_ write: () throws -> Result) throws -> Result {
        guard let limit: Int = try limit() else { return try write() }
        let before: Usage = try usage()
        let result: Result = try write()
        let after: Usage = try usage()
        if after.kept > max(limit, before.kept) {
            throw refusal(used: before.kept, needed: after.kept - before.kept, limit: limit)
        }
        if after.history > 0, after.kept + after.history > limit { try dropHistory(of: context.access.author()) }
        return result
    }

    /// The feed is never trimmed, so what a member adds to it has a limit of its own. Taking things away is always allowed.
    func charge(changes count: Int, mayExceed: Bool) throws {
        guard count > 0, let person: Int = context.access.person, let limit: Int = try limit() else { return }
        let total: Int = try context.transaction.count(
            """
            INSERT INTO text_usage (person, logged_changes) VALUES (\(person), \(count)) ON CONFLICT (person)
            DO UPDATE SET logged_changes = text_usage.logged_changes + excluded.logged_changes RETURNING logged_changes
            """)
        guard total > limit / Quota.bytesPerChange, !mayExceed else { return }
        throw Problem(
            .quotaExceeded,
            "You have made the \(limit / Quota.bytesPerChange) changes that your quota allows. You can still delete.",
            advice:
                "Ask an administrator to raise the quota, or to start your count again with \(command: "whistle users drop-history")."
        )
    }

    /// For what others write in this person's name.
    func isExceeded(by person: Int) throws -> Bool {
        let role: Role = try context.transaction.value("SELECT role FROM person WHERE seq = \(person)") ?? .member
        return try Quota.limit(for: role, under: context.policy()).map { try usage(of: person).kept > $0 } ?? false
    }

    func restartCountOfChanges(of person: Int) throws {
        try context.transaction.execute("UPDATE text_usage SET logged_changes = 0 WHERE person = \(person)")
    }

    func dropHistory(of person: Int) throws {
        try context.transaction.execute("DELETE FROM edit WHERE owner = \(person)")
        try context.transaction.execute("DELETE FROM revision WHERE owner = \(person)")
        try IdempotencyRecord.forgetResponses(where: "person = \(person)", in: context.transaction)
    }

    private func usage(of person: Int? = nil) throws -> Usage {
        let row: Row? = try context.transaction.rows(
            "SELECT \(Quota.columns) FROM \(Quota.tables) WHERE p.seq = \(person ?? context.access.person)"
        ).first
        return try row.map { try ($0["stored_bytes"] as Int + $0["text_bytes"], $0["history_bytes"]) } ?? (0, 0)
    }

    private func refusal(used: Int, needed: Int, limit: Int) -> Problem {
        Problem(
            .quotaExceeded,
            "You have used \(ByteCount.text(used)) of your \(ByteCount.text(limit)), and this needs \(ByteCount.text(needed)).",
            hint:
                "Delete some of your whistles, guesses or messages, or ask the host to change the setting server.quota."
        )
    }

    static let tables: SQL = "person p LEFT JOIN text_usage u ON u.person = p.seq"
    static let columns: SQL =
        "p.*, coalesce(u.text_bytes, 0) AS text_bytes, coalesce(u.history_bytes, 0) AS history_bytes"
}

extension Context {
    var quota: Quota { Quota(context: self) }
}

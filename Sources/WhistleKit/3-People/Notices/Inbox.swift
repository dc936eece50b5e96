/// Reads the caller's notices. In the SQL, `n` is the notice, and `w`, `s`, `m` and `ch` belong to one of its subjects.
struct Inbox {
    let context: Context

    static let columns: SQL = "n.*, p.name AS actor_name"
    static let tables: SQL = "notice n LEFT JOIN person p ON p.seq = n.actor"

    /// Whether it is the caller's, and still has something to say.
    var isShown: SQL {
        """
        n.person = \(context.access.caller) AND EXISTS
        (SELECT 1 FROM \(Inbox.subjects) WHERE x.notice = n.seq AND \(stillHolds(kind: "n.kind")))
        """
    }

    func notice(_ id: String) throws -> Notice? {
        try context.transaction.rows("SELECT \(Self.columns) FROM \(Self.tables) WHERE n.id = \(id) AND \(isShown)")
            .first.flatMap(read)
    }

    func read(_ row: Row) throws -> Notice? {
        let kind: Notice.Kind = try row["kind"]
        let source: SQL =
            "\(Inbox.subjects) WHERE x.notice = \(try row["seq"] as Int) AND \(stillHolds(kind: "\(kind)"))"
        guard
            let newest: Row = try context.transaction.rows(
                """
                SELECT w.id, w.genre, w.owner, (SELECT name FROM person WHERE seq = w.owner) AS asker,
                substr(coalesce(w.title, w.comment), 1, 200) AS label, s.title, ch.name AS channel,
                (SELECT name FROM person WHERE seq = m.author) AS writer,
                (SELECT quoted_name FROM vote WHERE suggestion = s.seq AND is_quoted_author = 1) AS guest,
                count(*) OVER () AS total, min(w.genre) OVER () AS first_genre, max(w.genre) OVER () AS last_genre
                FROM \(source) ORDER BY coalesce(m.seq, w.seq) DESC LIMIT 1
                """
            ).first
        else { return nil }
        let isOneGenre: Bool = try row["is_for_genre"] && newest["first_genre"] as String? == newest["last_genre"]
        let guest: String? = kind == .suggested ? try newest["guest"] : nil
        let facts = try NoticeFacts(
            actor: newest["writer"] as String? ?? row["actor_name"] as String? ?? guest, count: newest["total"],
            genre: isOneGenre ? newest["genre"] : nil,
            song: newest["title"], channel: newest["channel"], whistle: newest["id"],
            asker: context.access.isPerson(newest["owner"]) ? nil : newest["asker"], label: newest["label"])
        return try Notice(
            id: row["id"], kind: kind, message: facts.message(kind), whistle: facts.whistle, channel: facts.channel,
            count: facts.count,
            actor: facts.actor, unread: !row["is_read"], createdAt: row["created_at"])
    }

    private static let subjects: SQL = """
        notice_subject x LEFT JOIN message m ON m.seq = x.message LEFT JOIN whistle w ON w.seq = coalesce(x.whistle, m.whistle)
        LEFT JOIN suggestion s ON s.seq = x.suggestion LEFT JOIN channel ch ON ch.seq = x.channel
        """

    /// A new whistle's notice would give away its ID, so that one needs the whistle to be listed still.
    private func stillHolds(kind: SQL) -> SQL {
        let access: Access = context.access
        let standing: SQL = "(SELECT is_invited FROM membership WHERE channel = ch.seq AND person = \(access.caller))"
        return """
            CASE \(kind) WHEN \(Notice.Kind.newWhistle) THEN \(access.mayList)
            WHEN \(Notice.Kind.shared) THEN \(access.mayList)
            WHEN \(Notice.Kind.suggested) THEN \(access.mayOpen) AND s.state <> 'hidden'
            WHEN \(Notice.Kind.commented) THEN \(access.mayReadMessage(givenID: true))
            WHEN \(Notice.Kind.posted) THEN \(standing) = 0 AND \(access.mayReadMessage(givenID: true))
            WHEN \(Notice.Kind.invited) THEN \(standing) = 1 AND \(access.mayKnowChannel)
            WHEN \(Notice.Kind.reminder) THEN \(access.owns) AND \(WhistleTable.awaitsAnswer)
            AND EXISTS (SELECT 1 FROM suggestion WHERE whistle = w.seq AND state = 'proposed')
            ELSE \(access.mayOpen) AND s.state = \(Suggestion.State.accepted) END
            """
    }
}

extension Context {
    var inbox: Inbox { Inbox(context: self) }
}

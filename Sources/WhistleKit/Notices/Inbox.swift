import WhistleStorage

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
                SELECT w.id, w.genre, s.title, ch.name AS channel, (SELECT name FROM person WHERE seq = m.author) AS writer,
                count(*) OVER () AS total, min(w.genre) OVER () AS first_genre, max(w.genre) OVER () AS last_genre
                FROM \(source) ORDER BY coalesce(m.seq, w.seq) DESC LIMIT 1
                """
            ).first
        else { return nil }
        let isOneGenre: Bool = try row["is_for_genre"] && newest["first_genre"] as String? == newest["last_genre"]
        let facts: Facts = try Facts(
            actor: newest["writer"] as String? ?? row["actor_name"], count: newest["total"],
            genre: isOneGenre ? newest["genre"] : nil,
            song: newest["title"], channel: newest["channel"], whistle: newest["id"])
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
            ELSE \(access.mayOpen) AND s.state = \(Suggestion.State.accepted) END
            """
    }
}

/// Of a notice's newest subject, but for the count.
private struct Facts {
    let actor: String?
    let count: Int
    let genre: String?
    let song: String?
    let channel: String?
    let whistle: Whistle.ID?

    func message(_ kind: Notice.Kind) -> String {
        let (who, song, channel): (String, String, String) = (actor ?? People.matcher, song ?? "", channel ?? "")
        switch (kind, count, genre) {
        case (.newWhistle, 1, let genre?): return "There's a new whistle in the \(genre) genre"
        case (.newWhistle, _, let genre?): return "There are \(count) new whistles in the \(genre) genre"
        case (.newWhistle, 1, nil): return "\(who) posted a new whistle"
        case (.newWhistle, _, nil): return "\(who) posted \(count) new whistles"
        case (.suggested, 1, _): return "\(who) suggested \(song)"
        case (.suggested, _, _): return "\(who) suggested songs for \(count) whistles"
        case (.accepted, 1, _): return "Your answer was accepted"
        case (.accepted, _, _): return "\(count) of your answers were accepted"
        case (.commented, 1, _): return "\(who) commented on a whistle that you follow"
        case (.commented, _, _): return "\(who) commented on \(count) whistles that you follow"
        case (.shared, 1, _): return "\(who) shared a whistle with you"
        case (.shared, _, _): return "\(who) shared \(count) whistles with you"
        case (.posted, 1, _): return "\(who) \(whistle == nil ? "wrote" : "posted a whistle") in \(channel)"
        case (.posted, _, _): return "\(count) new messages in \(channel)"
        case (.invited, _, _): return "\(who) invited you to \(channel)"
        case (_, 1, _): return "A whistle that you follow is \(song)"
        default: return "\(count) whistles that you follow were solved"
        }
    }
}

extension Context {
    var inbox: Inbox { Inbox(context: self) }
}

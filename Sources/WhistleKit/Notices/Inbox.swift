/// Reads the caller's notices. In the SQL, `n` is the notice, and `w` and `s` one of its subjects.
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
        let (kind, actor): (Notice.Kind, String?) = try (row["kind"], row["actor_name"])
        let source: SQL =
            "\(Inbox.subjects) WHERE x.notice = \(try row["seq"] as Int) AND \(stillHolds(kind: "\(kind)"))"
        guard
            let newest: Row = try context.transaction.rows(
                """
                SELECT w.id, w.genre, s.title, count(*) OVER () AS total, min(w.genre) OVER () AS first_genre,
                max(w.genre) OVER () AS last_genre FROM \(source) ORDER BY w.seq DESC LIMIT 1
                """
            ).first
        else { return nil }
        let isOneGenre: Bool = try row["is_for_genre"] && newest["first_genre"] as String == newest["last_genre"]
        return try Notice(
            id: row["id"], kind: kind,
            message: Inbox.message(
                kind, actor: actor, count: newest["total"], genre: isOneGenre ? newest["genre"] : nil,
                song: newest["title"] as String? ?? ""), whistle: newest["id"], count: newest["total"], actor: actor,
            unread: !row["is_read"], createdAt: row["created_at"])
    }

    private static let subjects: SQL =
        "notice_subject x JOIN whistle w ON w.seq = x.whistle LEFT JOIN suggestion s ON s.seq = x.suggestion"

    /// A new whistle's notice would give away its ID, so that one needs the whistle to be listed still.
    private func stillHolds(kind: SQL) -> SQL {
        """
        CASE \(kind) WHEN \(Notice.Kind.newWhistle) THEN \(context.access.mayList)
        WHEN \(Notice.Kind.suggested) THEN \(context.access.mayOpen)
        ELSE \(context.access.mayOpen) AND s.state = \(Suggestion.State.accepted) END
        """
    }

    private static func message(_ kind: Notice.Kind, actor: String?, count: Int, genre: String?, song: String) -> String
    {
        let who: String = actor ?? Notice.matcher
        switch (kind, count, genre) {
        case (.newWhistle, 1, let genre?): return "There's a new whistle in the \(genre) genre"
        case (.newWhistle, _, let genre?): return "There are \(count) new whistles in the \(genre) genre"
        case (.newWhistle, 1, nil): return "\(who) posted a new whistle"
        case (.newWhistle, _, nil): return "\(who) posted \(count) new whistles"
        case (.suggested, 1, _): return "\(who) suggested \(song)"
        case (.suggested, _, _): return "\(who) suggested songs for \(count) whistles"
        case (.accepted, 1, _): return "Your answer was accepted"
        case (.accepted, _, _): return "\(count) of your answers were accepted"
        case (_, 1, _): return "A whistle that you follow is \(song)"
        default: return "\(count) whistles that you follow were solved"
        }
    }
}

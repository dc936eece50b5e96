/// Decides who is told of what. Nobody is told of their own action, of what they cannot see, or of one thing twice.
struct Notifier {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    /// Call when a whistle is added, or its visibility or genre has changed.
    func announce(whistle seq: Int, owner: Int, _ details: WhistleDetails) throws {
        guard details.visibility == .public else { return }
        let byGenre: Set<Int> = Set(
            try transaction.values("SELECT follower FROM follow WHERE genre = \(details.genre)"))
        let byPerson: [Int] = try transaction.values("SELECT follower FROM follow WHERE person = \(owner)")
        for person in byGenre.union(byPerson) {
            try tell(person, .newWhistle, of: seq, suggestion: nil, isForGenre: byGenre.contains(person))
        }
    }

    func announce(suggestion seq: Int, on whistle: Int) throws {
        for person in try followers(of: whistle) { try tell(person, .suggested, of: whistle, suggestion: seq) }
    }

    func announce(answer: StoredSuggestion) throws {
        let backers: Set<Int> = Set(
            try transaction.values("SELECT voter FROM vote WHERE suggestion = \(answer.seq) AND voter IS NOT NULL"))
        for person in try followers(of: answer.whistle) {
            try tell(person, backers.contains(person) ? .accepted : .solved, of: answer.whistle, suggestion: answer.seq)
        }
    }

    /// Makes a guesser a follower, unless they have chosen otherwise.
    func followByDefault(_ whistle: Int) throws {
        let insert: SQL = .insert(into: "follow", ["follower": try context.access.author(), "whistle": whistle])
        try transaction.execute("\(insert) ON CONFLICT DO NOTHING")
    }

    /// An owner follows with no row, which spares an import one for each whistle.
    private func followers(of whistle: Int) throws -> [Int] {
        try transaction.values(
            """
            SELECT f.follower FROM follow f JOIN whistle w ON w.seq = f.whistle
            WHERE w.seq = \(whistle) AND f.is_muted = 0 AND \(Access.mayOpen(as: "f.follower"))
            UNION SELECT w.owner FROM whistle w JOIN person p ON p.seq = w.owner
            WHERE w.seq = \(whistle) AND p.is_removed = 0
            AND NOT EXISTS (SELECT 1 FROM follow WHERE whistle = w.seq AND follower = w.owner)
            """)
    }

    private func tell(_ person: Int, _ kind: Notice.Kind, of whistle: Int, suggestion: Int?, isForGenre: Bool = false)
        throws
    {
        let isRepeat: SQL = """
            SELECT 1 FROM notice_subject x CROSS JOIN notice n WHERE n.seq = x.notice AND x.whistle = \(whistle)
            AND coalesce(x.suggestion, 0) = \(suggestion ?? 0) AND n.person = \(person) AND n.kind = \(kind)
            """
        guard !context.access.isPerson(person), try !transaction.exists(isRepeat) else { return }
        let (id, occasion): (Notice.ID, String) = (Notice.ID(), "\(context.access.person ?? 0) \(context.occasion)")
        let insert: SQL = .insert(
            into: "notice",
            [
                "id": id, "person": person, "kind": kind, "occasion": occasion, "actor": context.access.person,
                "is_for_genre": isForGenre, "created_at": context.now,
            ])

        for row in try transaction.rows(
            "\(insert) ON CONFLICT (person, kind, occasion) DO UPDATE SET is_read = 0 RETURNING seq, id")
        {
            let subject: SQL = .insert(
                into: "notice_subject", ["notice": try row["seq"] as Int, "whistle": whistle, "suggestion": suggestion])
            try transaction.execute("\(subject) ON CONFLICT DO NOTHING")
            try context.changes.touch(notice: row["id"], of: person, isNew: row["id"] == id)
        }
    }
}

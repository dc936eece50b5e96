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
        // Its channel's members have been told already.
        let members: [Int] = try transaction.values(
            "SELECT person FROM membership WHERE is_invited = 0 AND channel = (SELECT channel FROM whistle WHERE seq = \(seq))"
        )
        for person in byGenre.union(byPerson).subtracting(members) {
            try tell(person, .newWhistle, of: Subject(whistle: seq), isForGenre: byGenre.contains(person))
        }
    }

    func announce(comment seq: Int, on whistle: Int) throws {
        for person in try followers(of: whistle) {
            try tell(person, .commented, of: Subject(whistle: whistle, message: seq))
        }
    }

    func announce(shareOf whistle: Int, with person: Int) throws {
        try tell(person, .shared, of: Subject(whistle: whistle))
    }

    func announce(invitationOf person: Int, to channel: Int) throws {
        // An earlier invitation that was declined or withdrawn would show again beside this one.
        try transaction.execute(
            "DELETE FROM notice WHERE person = \(person) AND kind = \(Notice.Kind.invited) AND seq IN (SELECT notice FROM notice_subject WHERE channel = \(channel))"
        )
        try tell(person, .invited, of: Subject(channel: channel), on: "\(channel) \(context.occasion)")
    }

    /// A busy room makes one notice for each member, until they have read it.
    func announce(message seq: Int, in channel: Int) throws {
        let (prefix, members): (String, [Int]) = (
            "channel \(channel) ", try transaction.values(Access.members(of: channel))
        )
        for person in members {
            let unread: String? = try transaction.value(
                """
                SELECT occasion FROM notice WHERE person = \(person) AND kind = \(Notice.Kind.posted) AND is_read = 0
                AND occasion > \(prefix) AND occasion < \(prefix + "~")
                """)
            try tell(
                person, .posted, of: Subject(message: seq, channel: channel), on: unread ?? prefix + context.occasion)
        }
    }

    func announce(suggestion seq: Int, on whistle: Int) throws {
        for person in try followers(of: whistle) {
            try tell(person, .suggested, of: Subject(whistle: whistle, suggestion: seq))
        }
    }

    func announce(answer: StoredSuggestion) throws {
        let backers: Set<Int> = Set(
            try transaction.values("SELECT voter FROM vote WHERE suggestion = \(answer.seq) AND voter IS NOT NULL"))
        for person in try followers(of: answer.whistle) {
            try tell(
                person, backers.contains(person) ? .accepted : .solved,
                of: Subject(whistle: answer.whistle, suggestion: answer.seq))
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

    private struct Subject {
        var whistle: Int?
        var suggestion: Int?
        var message: Int?
        var channel: Int?
    }

    private func tell(
        _ person: Int, _ kind: Notice.Kind, of subject: Subject, on occasion: String? = nil, isForGenre: Bool = false
    ) throws {
        let isRepeat: SQL = """
            SELECT 1 FROM notice_subject x CROSS JOIN notice n WHERE n.seq = x.notice AND x.whistle = \(subject.whistle)
            AND coalesce(x.suggestion, x.message, 0) = \(subject.suggestion ?? subject.message ?? 0) AND n.person = \(person) AND n.kind = \(kind)
            """
        guard !context.access.isPerson(person), try subject.whistle == nil || !transaction.exists(isRepeat) else {
            return
        }
        let (id, occasion): (Notice.ID, String) = (
            Notice.ID(), occasion ?? "\(context.access.person ?? 0) \(context.occasion)"
        )
        // A room's notice is about many people's messages, and must outlive any one of them.
        let insert: SQL = .insert(
            into: "notice",
            [
                "id": id, "person": person, "kind": kind, "occasion": occasion,
                "actor": kind == .posted ? nil : context.access.person, "is_for_genre": isForGenre,
                "created_at": context.now,
            ])
        for row in try transaction.rows(
            "\(insert) ON CONFLICT (person, kind, occasion) DO UPDATE SET is_read = 0 RETURNING seq, id")
        {
            let addition: SQL = .insert(
                into: "notice_subject",
                [
                    "notice": try row["seq"] as Int, "whistle": subject.whistle, "suggestion": subject.suggestion,
                    "message": subject.message, "channel": subject.channel,
                ])
            try transaction.execute("\(addition) ON CONFLICT DO NOTHING")
            try context.changes.touch(notice: row["id"], of: person, isNew: row["id"] == id)
        }
    }
}

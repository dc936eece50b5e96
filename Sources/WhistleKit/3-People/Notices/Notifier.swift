import FoundationEssentials

/// Decides who is told of what. Nobody is told of what they cannot see.
struct Notifier {
    private typealias Reader = NoticeTable.Reader
    private typealias Subject = NoticeTable.Subject

    let context: Context
    private var transaction: any Transaction { context.transaction }

    /// A record may have gone again by now, so each step looks it up.
    func follow(_ events: [Event]) throws {
        for event in events {
            switch event {
            case .whistle(let seq, .added), .whistle(let seq, .moved), .whistle(let seq, .genreChanged),
                .whistle(let seq, .asked):
                try announce(whistle: seq)
            case .whistle(let seq, .shared(let person)): try announce(shareOf: seq, with: person)
            case .suggestion(let seq, let whistle, .added(isAnnounced: true)):
                try announce(suggestion: seq, on: whistle)
            case .suggestion(let seq, let whistle, .judged(isAccepted: true)): try announce(answer: seq, on: whistle)
            case .suggestion(_, let whistle, .backed): try followByDefault(whistle)
            case .message(let seq, .added): try announce(message: seq)
            case .channel(let seq, .invited(let person)): try announce(invitationOf: person, to: seq)
            case .whistle, .suggestion, .message, .channel, .person, .notice: break
            }
        }
    }

    /// Tells each asker, once for a whistle, of guesses that have waited. The matcher's on a private one do not count.
    func remindAskers() throws {
        guard context.hosting.reminderSeconds > 0 else { return }
        let latest: Date = context.now - context.hosting.reminderSeconds
        // Two weeks cover a server's time off, and keep the search small.
        let waiting: [Row] = try transaction.rows(
            """
            SELECT DISTINCT w.seq, w.owner FROM suggestion s CROSS JOIN whistle w
            WHERE s.state = 'proposed' AND s.created_at BETWEEN \(latest - 14 * 86400) AND \(latest) AND w.seq = s.whistle
            AND (s.author <> w.owner OR (s.is_automatic = 1 AND w.visibility <> 'private')
            OR EXISTS (SELECT 1 FROM vote WHERE suggestion = s.seq AND guest_link IS NOT NULL)) AND \(WhistleTable.awaitsAnswer)
            AND NOT EXISTS (SELECT 1 FROM follow WHERE whistle = w.seq AND follower = w.owner AND is_muted = 1)
            AND NOT EXISTS (SELECT 1 FROM notice_subject x CROSS JOIN notice n
            WHERE x.whistle = w.seq AND n.seq = x.notice AND n.kind = \(Notice.Kind.reminder)) LIMIT 1000
            """)
        for row in waiting {
            try context.notices.tell([Reader(person: row["owner"])], .reminder, of: Subject(whistle: row["seq"]))
        }
    }

    private func announce(whistle seq: Int) throws {
        let find: SQL = "SELECT owner, genre, channel FROM whistle WHERE seq = \(seq) AND visibility = 'public'"
        guard let whistle: Row = try transaction.rows(find).first else { return }
        let byGenre: Set<Int> = Set(
            try transaction.values("SELECT follower FROM follow WHERE genre = \(try whistle["genre"] as String)"))
        let byPerson: [Int] = try transaction.values(
            "SELECT follower FROM follow WHERE person = \(try whistle["owner"] as Int)")
        let ofEverything: [Int] = try transaction.values(
            """
            SELECT p.seq FROM whistle w CROSS JOIN person p WHERE w.seq = \(seq) AND \(WhistleTable.awaitsAnswer)
            AND \(try context.policy().followsEverything) AND p.is_banned = 0 AND p.is_removed = 0 AND p.seq <> w.owner
            """)
        // Its channel's members are told of its post.
        let members: [Int] = try transaction.values(
            "SELECT person FROM membership WHERE is_invited = 0 AND channel = \(try whistle["channel"] as Int?)")
        let readers: [Reader] = byGenre.union(byPerson + ofEverything).subtracting(members).sorted().map {
            Reader(person: $0, isForGenre: byGenre.contains($0))
        }
        try context.notices.tell(readers, .newWhistle, of: Subject(whistle: seq))
    }

    private func announce(shareOf whistle: Int, with person: Int) throws {
        guard try transaction.exists("SELECT 1 FROM share WHERE whistle = \(whistle) AND person = \(person)") else {
            return
        }
        try context.notices.tell([Reader(person: person)], .shared, of: Subject(whistle: whistle))
    }

    private func announce(invitationOf person: Int, to channel: Int) throws {
        guard try transaction.exists("SELECT 1 FROM channel WHERE seq = \(channel)") else { return }
        // An earlier invitation that was declined or withdrawn would show again beside this one.
        try transaction.execute(
            """
            DELETE FROM notice WHERE person = \(person) AND kind = \(Notice.Kind.invited)
            AND EXISTS (SELECT 1 FROM notice_subject WHERE notice = notice.seq AND channel = \(channel))
            """)
        let reader = Reader(person: person, occasion: "\(channel) \(context.occasion)")
        try context.notices.tell([reader], .invited, of: Subject(channel: channel))
    }

    private func announce(message seq: Int) throws {
        guard let message: Row = try transaction.rows("SELECT channel, whistle FROM message WHERE seq = \(seq)").first
        else { return }
        if let channel: Int = try message["channel"] { return try announce(message: seq, in: channel) }
        let whistle: Int = try message["whistle"]
        try followByDefault(whistle)
        try context.notices.tell(followers(of: whistle), .commented, of: Subject(whistle: whistle, message: seq))
    }

    /// A busy room makes one notice for each member, until they have read it.
    private func announce(message seq: Int, in channel: Int) throws {
        let prefix: String = "channel \(channel) "
        let members: [Reader] = try transaction.rows(
            """
            SELECT member.person, (SELECT occasion FROM notice WHERE person = member.person AND kind = 'posted' AND is_read = 0
            AND occasion > \(prefix) AND occasion < \(prefix + "~") LIMIT 1) AS unread \
            FROM (\(Access.members(of: channel))) member ORDER BY 1
            """
        ).map { try Reader(person: $0["person"], occasion: $0["unread"] as String? ?? prefix + context.occasion) }
        try context.notices.tell(members, .posted, of: Subject(message: seq, channel: channel))
    }

    private func announce(suggestion seq: Int, on whistle: Int) throws {
        guard try transaction.exists("SELECT 1 FROM suggestion WHERE seq = \(seq)") else { return }
        // Every guesser follows, so telling all of them of every guess would grow with the square.
        let isCrowded: Bool = try transaction.exists(
            "SELECT 1 FROM whistle WHERE seq = \(whistle) AND suggestion_count > 50")
        try context.notices.tell(
            followers(of: whistle, onlyOwner: isCrowded), .suggested, of: Subject(whistle: whistle, suggestion: seq))
    }

    private func announce(answer seq: Int, on whistle: Int) throws {
        guard try transaction.exists("SELECT 1 FROM suggestion WHERE seq = \(seq) AND state = 'accepted'") else {
            return
        }
        let backers: Set<Int> = Set(
            try transaction.values("SELECT voter FROM vote WHERE suggestion = \(seq) AND voter IS NOT NULL"))
        let readers: [Reader] = try followers(of: whistle)
        let subject = Subject(whistle: whistle, suggestion: seq)
        try context.notices.tell(readers.filter { backers.contains($0.person) }, .accepted, of: subject)
        try context.notices.tell(readers.filter { !backers.contains($0.person) }, .solved, of: subject)
    }

    /// Makes someone who guesses or comments a follower, unless they have chosen otherwise.
    private func followByDefault(_ whistle: Int) throws {
        try transaction.execute(
            """
            INSERT INTO follow (follower, whistle)
            SELECT \(try context.access.author()), seq FROM whistle WHERE seq = \(whistle) ON CONFLICT DO NOTHING
            """)
    }

    /// An owner follows with no row, which spares an import one for each whistle.
    private func followers(of whistle: Int, onlyOwner: Bool = false) throws -> [Reader] {
        try transaction.values(
            """
            SELECT f.follower FROM follow f JOIN whistle w ON w.seq = f.whistle
            WHERE w.seq = \(whistle) AND f.is_muted = 0 AND \(Access.mayOpen(as: "f.follower"))
            AND \(onlyOwner ? "f.follower = w.owner" : "1 = 1" as SQL)
            UNION SELECT w.owner FROM whistle w JOIN person p ON p.seq = w.owner
            WHERE w.seq = \(whistle) AND p.is_removed = 0
            AND NOT EXISTS (SELECT 1 FROM follow WHERE whistle = w.seq AND follower = w.owner)
            """
        ).map { Reader(person: $0) }
    }
}

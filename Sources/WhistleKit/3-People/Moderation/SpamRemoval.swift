/// Takes out of sight all that a banned person has put where anyone can see it, and remembers enough to give it back.
struct SpamRemoval {
    /// It is kept beside the record that it is about, and goes with that.
    private enum Effect: Codable {
        case hid
        case removedVote(VoteTable.Words, artist: String?)
        case unnamedChannel(name: String)
    }
    let context: Context
    let person: Int
    let reason: String?
    private var transaction: any Transaction { context.transaction }

    func run() throws {
        // First, while the matcher's copies of their whistles' answers still say where they came from.
        try hide(
            .suggestion,
            """
            SELECT s.id FROM whistle w JOIN suggestion a ON a.whistle = w.seq JOIN suggestion s ON s.from_answer = a.seq
            WHERE w.owner = \(person) AND s.state <> 'accepted'
            """)
        try hide(.whistle, "SELECT id FROM whistle WHERE owner = \(person)")
        // The matcher's copies of their answers are among these. What an asker has accepted stays.
        try hide(.suggestion, "SELECT id FROM suggestion WHERE written_by = \(person) AND state <> 'accepted'")
        try hide(.message, "SELECT id FROM message WHERE author = \(person)")
        try removeVotes()
        try removeChannels()
        try transaction.execute("UPDATE report SET state = 'dismissed' WHERE reporter = \(person) AND state = 'open'")
    }

    private func hide(_ kind: Item.Kind, _ ids: SQL) throws {
        for id: String in try transaction.values(ids) {
            guard let item: Item = try Item.find(id, of: kind, in: transaction), item.isOpenToAnyone, !item.isHidden
            else { continue }
            try context.set(item, hidden: true, reason: reason)
            try remember(.hid, about: item.kind.table, item.seq)
        }
    }

    /// Their own hidden guesses keep theirs, so that `restore` brings one back whole. An answer keeps its credit.
    private func removeVotes() throws {
        let backed: [Row] = try transaction.rows(
            """
            SELECT s.seq, s.state, CASE WHEN s.artist_added_by = v.voter THEN s.artist END AS artist
            FROM vote v JOIN suggestion s ON s.seq = v.suggestion JOIN whistle w ON w.seq = s.whistle
            WHERE v.voter = \(person) AND \(Access.isOpenToAnyone) AND w.owner <> \(person)
            AND (s.state <> 'hidden' OR coalesce(s.written_by, 0) <> \(person))
            """)
        for row in backed {
            if let words: VoteTable.Words = try context.votes.words(of: person, for: row["seq"]) {
                try remember(.removedVote(words, artist: row["artist"]), about: "suggestion", row["seq"])
            }
            try context.votes.eraseWords(of: person, for: row["seq"])
            if try row["state"] != "accepted" { try context.votes.remove(of: person, for: row["seq"]) }
            try context.suggestions.deleteIfBaseless(row["seq"])
        }
    }

    /// A public one loses its name, and becomes private unless others have posted in it. A private one loses its invitations.
    private func removeChannels() throws {
        for row in try transaction.rows("SELECT seq, name, is_private FROM channel WHERE owner = \(person)") {
            let channel: Int = try row["seq"]
            if try row["is_private"] {
                let invited: SQL = "SELECT person FROM membership WHERE channel = \(channel) AND is_invited = 1"
                for other: Int in try transaction.values(invited) {
                    try context.channelTable.place(other, in: channel, invited: nil)
                }
            } else {
                let isShared: Bool = try transaction.exists(
                    "SELECT 1 FROM message WHERE channel = \(channel) AND author <> \(person)")
                try remember(.unnamedChannel(name: row["name"]), about: "channel", channel)
                try context.channelTable.reset(channel, name: nil, isPrivate: !isShared)
                if isShared { _ = try context.channelTable.passOn(channel, from: person) }
            }
        }
    }

    private func remember(_ effect: Effect, about table: SQL, _ seq: Int) throws {
        try transaction.execute(
            "INSERT INTO ban_effect (person, effect, \(table)) VALUES (\(person), \(StoredJSON(effect)), \(seq))")
    }

    /// Gives back what is still there. What a moderator has hidden by itself stays hidden.
    func undo() throws {
        for row in try transaction.rows("SELECT * FROM ban_effect WHERE person = \(person) ORDER BY seq DESC") {
            switch try (row["effect"] as StoredJSON<Effect>).value {
            case .hid: try restore(hiddenBy: row["seq"])
            case .removedVote(let words, let artist): try restoreVote(words, artist: artist, for: row["suggestion"])
            case .unnamedChannel(let name):
                let channel: Int = try row["channel"]
                let isMember: Bool = try transaction.exists(
                    "SELECT 1 FROM membership WHERE channel = \(channel) AND person = \(person)")
                // If it has been used in private meanwhile, it stays so.
                let holdsSecrets: Bool = try transaction.exists(
                    """
                    SELECT 1 FROM message m JOIN channel ch ON ch.seq = m.channel WHERE ch.seq = \(channel) \
                    AND ch.is_private = 1 AND m.author <> \(person)
                    """
                )
                try context.channelTable.reset(
                    channel, name: name, isPrivate: holdsSecrets, owner: isMember ? person : nil)
            }
        }
        try transaction.execute("DELETE FROM ban_effect WHERE person = \(person)")
    }

    private func restore(hiddenBy effect: Int) throws {
        for kind in Item.Kind.allCases {
            let id: String? = try transaction.value(
                "SELECT id FROM \(kind.table) WHERE seq = (SELECT \(kind.table) FROM ban_effect WHERE seq = \(effect))")
            guard let id, let item: Item = try Item.find(id, of: kind, in: transaction), item.isHidden else { continue }
            try context.set(item, hidden: false, reason: reason)
        }
    }

    private func restoreVote(_ words: VoteTable.Words, artist: String?, for suggestion: Int) throws {
        guard let whistle: Int = try transaction.value("SELECT whistle FROM suggestion WHERE seq = \(suggestion)")
        else { return }
        try context.record(.suggestion(suggestion, on: whistle, .edited))
        try context.votes.save(words, of: person, for: suggestion)
        guard let artist else { return }
        try context.suggestions.update(
            set: "artist = \(artist), artist_added_by = \(person)", where: "seq = \(suggestion) AND artist IS NULL")
    }
}

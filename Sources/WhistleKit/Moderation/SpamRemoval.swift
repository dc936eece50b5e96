/// Takes out of sight all that a banned person has put where anyone can see it.
struct SpamRemoval {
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
        }
    }

    /// Their own hidden guesses keep theirs, so that `restore` brings one back whole. An answer keeps its credit.
    private func removeVotes() throws {
        let backed: [Row] = try transaction.rows(
            """
            SELECT s.seq, s.state FROM vote v JOIN suggestion s ON s.seq = v.suggestion JOIN whistle w ON w.seq = s.whistle
            WHERE v.voter = \(person) AND \(Access.isOpenToAnyone) AND w.owner <> \(person)
            AND (s.state <> 'hidden' OR coalesce(s.written_by, 0) <> \(person))
            """)
        for row in backed {
            try context.votes.eraseWords(of: person, for: row["seq"])
            if try row["state"] != "accepted" { try context.votes.remove(of: person, for: row["seq"]) }
            try context.suggestions.deleteIfBaseless(row["seq"])
        }
    }

    /// A public one that others have posted in stays for them, without its name. A private one loses its invitations.
    private func removeChannels() throws {
        for row in try transaction.rows("SELECT seq, name, is_private FROM channel WHERE owner = \(person)") {
            let channel: Int = try row["seq"]
            if try row["is_private"] {
                let invited: SQL = "SELECT person FROM membership WHERE channel = \(channel) AND is_invited = 1"
                for other: Int in try transaction.values(invited) {
                    try context.channelTable.place(other, in: channel, invited: nil)
                }
            } else if try transaction.exists("SELECT 1 FROM message WHERE channel = \(channel) AND author <> \(person)")
            {
                try context.channelTable.removeName(of: channel)
                _ = try context.channelTable.passOn(channel, from: person)
            } else {
                try context.log(.deletedChannel, about: person, reason: row["name"])
                try context.channelTable.delete(channel)
            }
        }
    }
}

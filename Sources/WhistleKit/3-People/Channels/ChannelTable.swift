/// Every write of a channel and its memberships.
struct ChannelTable {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    /// With the caller as its owner and first member.
    func add(named name: String, isPrivate: Bool) throws {
        let owner: Int = try context.access.author()
        let seq: Int = try transaction.insertNumbered(
            into: "channel",
            [
                "id": Channel.ID(), "name": name, "name_key": ChannelLookup.key(name), "is_private": isPrivate,
                "owner": owner, "created_at": context.now,
            ])
        try context.record(.channel(seq, .added))
        try place(owner, in: seq, invited: false)
    }

    /// Nil takes the person out.
    func place(_ person: Int, in channel: Int, invited: Bool?) throws {
        let own: SQL = "FROM membership WHERE channel = \(channel) AND person = \(person)"
        guard try transaction.value("SELECT is_invited \(own)") != invited else { return }
        try context.record(.channel(channel, invited.map { $0 ? .invited(person) : .joined(person) } ?? .left(person)))
        try transaction.execute("DELETE \(own)")
        guard let invited else {
            // Otherwise they would go on reading, under their own whistles, what the members say there.
            return try evict(
                where: "w.channel = \(channel) AND w.owner = \(person) AND w.visibility = \(Visibility.channel)")
        }
        try transaction.execute(
            .insert(
                into: "membership",
                ["channel": channel, "person": person, "is_invited": invited, "created_at": context.now]))
    }

    /// Gives a channel to the member who has been there longest. Returns false if there is nobody to take it.
    func passOn(_ channel: Int, from owner: Int) throws -> Bool {
        let next: SQL = """
            SELECT x.person FROM membership x JOIN person p ON p.seq = x.person
            WHERE x.channel = \(channel) AND x.is_invited = 0 AND x.person <> \(owner) ORDER BY p.is_banned + p.is_removed, x.seq LIMIT 1
            """
        guard let heir: Int = try transaction.value(next) else { return false }
        try context.record(.channel(channel, .ownerChanged))
        try transaction.execute("UPDATE channel SET owner = \(heir) WHERE seq = \(channel)")
        return true
    }

    func hasRemoved(_ person: Int, from channel: Int) throws -> Bool {
        try transaction.exists("SELECT 1 FROM channel_removal WHERE channel = \(channel) AND person = \(person)")
    }

    func setRemoved(_ isRemoved: Bool, _ person: Int, from channel: Int) throws {
        try transaction.execute("DELETE FROM channel_removal WHERE channel = \(channel) AND person = \(person)")
        if isRemoved {
            try transaction.execute(.insert(into: "channel_removal", ["channel": channel, "person": person]))
        }
    }

    /// For a ban and its lifting. With no name, or one that is taken, it goes by its ID.
    func reset(_ channel: Int, name: String?, isPrivate: Bool, owner: Int? = nil) throws {
        try context.record(.channel(channel, .renamed))
        let key: String? = name.map(ChannelLookup.key)
        let isFree: Bool = try !transaction.exists("SELECT 1 FROM channel WHERE name_key = \(key)")
        try transaction.execute(
            """
            UPDATE channel SET name = coalesce(\(isFree ? name : nil), id), name_key = coalesce(\(isFree ? key : nil), id),
            is_private = \(isPrivate), owner = coalesce(\(owner), owner) WHERE seq = \(channel)
            """)
    }

    /// Its messages and memberships go, and its whistles become private.
    func delete(_ channel: Int) throws {
        try context.record(.channel(channel, .deleted))
        try context.messages.delete(where: ChannelTable.isGuestsComment(in: channel))
        try evict(where: "w.channel = \(channel)")
        try transaction.execute("DELETE FROM channel WHERE seq = \(channel)")
    }

    /// Of a message `m`: it was written in this private channel, under someone else's whistle that is still there.
    static func isGuestsComment(in channel: Int) -> SQL {
        "m.kept_for IS NULL AND m.author <> w.owner AND w.channel = \(channel) AND w.visibility = \(Visibility.channel)"
    }

    private func evict(where condition: SQL) throws {
        for whistle in try context.whistles.all(where: condition) {
            var details: WhistleDetails = whistle.details
            details.visibility = .private
            details.channel = nil
            try context.whistles.update(whistle, to: details)
        }
    }
}

extension Context {
    var channelTable: ChannelTable { ChannelTable(context: self) }
}

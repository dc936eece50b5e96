import FoundationEssentials
import WhistleStorage
import WhistleSystem

struct StoredChannel {
    let seq: Int
    let owner: Int
    let record: Channel

    /// That of every whistle in it.
    var visibility: Visibility { record.isPrivate ? .channel : .public }
}

/// Finds channels as the caller may, and changes who is in them. In the SQL, `ch` is the channel.
struct ChannelTable {
    let context: Context

    private var transaction: any Transaction { context.transaction }

    var columns: SQL {
        """
        ch.*, (SELECT name FROM person WHERE seq = ch.owner) AS owner_name,
        (SELECT count(*) FROM membership WHERE channel = ch.seq AND is_invited = 0) AS members,
        (SELECT is_invited FROM membership WHERE channel = ch.seq AND person = \(context.access.caller)) AS is_invited
        """
    }

    func read(_ row: Row) throws -> StoredChannel {
        let (owner, isInvited): (Int, Bool?) = try (row["owner"], context.access.isBanned ? nil : row["is_invited"])
        let standing: Channel.Standing =
            isInvited.map { $0 ? .invited : context.access.isPerson(owner) ? .owner : .member } ?? .outside
        return try StoredChannel(
            seq: row["seq"], owner: owner,
            record: Channel(
                id: row["id"], name: row["name"], isPrivate: row["is_private"], owner: row["owner_name"],
                members: row["members"],
                standing: standing, createdAt: row["created_at"]))
    }

    /// Among those whose names the caller may know.
    func first(where condition: SQL) throws -> StoredChannel? {
        try transaction.rows(
            "SELECT \(columns) FROM channel ch WHERE \(condition) AND \(context.access.mayKnowChannel)"
        ).first.map(read)
    }

    static func key(_ name: String) -> String {
        name.trimmed.drop { $0 == "#" }.split(whereSeparator: \.isWhitespace).joined(separator: " ").folded
    }

    func known(_ name: String) throws -> StoredChannel {
        guard let channel: StoredChannel = try first(where: "ch.name_key = \(ChannelTable.key(name))") else {
            throw Problem(
                .notFound, "There is no channel '\(name.prefix(60))' that you can see.",
                hint: "`whistle channels` lists them.")
        }
        return channel
    }

    func readable(_ name: String) throws -> StoredChannel {
        let channel: StoredChannel = try known(name)
        return channel.record.isPrivate ? try joined(name) : channel
    }

    func joined(_ name: String) throws -> StoredChannel {
        try context.access.requireAccount()
        let channel: StoredChannel = try known(name)
        guard channel.record.standing.isMember else {
            throw Problem(
                .forbidden, "You are not a member of \(channel.record.name).",
                hint: "Join it first, with `whistle channels join`.")
        }
        return channel
    }

    /// `action` completes "Only its owner can …".
    func owned(_ name: String, to action: String) throws -> StoredChannel {
        try context.access.requireAccount()
        let channel: StoredChannel = try known(name)
        guard channel.record.standing == .owner else {
            throw Problem(
                .forbidden, "\(channel.record.name) belongs to \(channel.record.owner).",
                hint: "Only its owner can \(action).")
        }
        return channel
    }

    /// Nil takes the person out. Returns whether that changed anything.
    @discardableResult
    func place(_ person: Int, in channel: Int, invited: Bool?) throws -> Bool {
        let own: SQL = "FROM membership WHERE channel = \(channel) AND person = \(person)"
        guard try transaction.value("SELECT is_invited \(own)") != invited else { return false }
        try context.changes.touchAudience(ofChannel: channel)
        try transaction.execute("DELETE \(own)")
        guard let invited else {
            // Otherwise they would go on reading, under their own whistles, what the members say there.
            try evict(where: "w.channel = \(channel) AND w.owner = \(person) AND w.visibility = \(Visibility.channel)")
            return true
        }
        try transaction.execute(
            .insert(
                into: "membership",
                ["channel": channel, "person": person, "is_invited": invited, "created_at": context.now]))
        return true
    }

    /// Gives a channel to the member who has been there longest. Returns false if there is nobody to take it.
    func passOn(_ channel: Int, from owner: Int) throws -> Bool {
        let next: SQL = """
            SELECT x.person FROM membership x JOIN person p ON p.seq = x.person
            WHERE x.channel = \(channel) AND x.is_invited = 0 AND x.person <> \(owner) ORDER BY p.is_banned + p.is_removed, x.seq LIMIT 1
            """
        guard let heir: Int = try transaction.value(next) else { return false }
        try context.changes.touch(channel: channel)
        try transaction.execute("UPDATE channel SET owner = \(heir) WHERE seq = \(channel)")
        return true
    }

    /// Its messages and memberships go, and its whistles become private.
    func delete(_ channel: Int) throws {
        try context.changes.touchAudience(ofChannel: channel)
        try context.changes.touchMessages(where: "m.channel = \(channel)")
        try evict(where: "w.channel = \(channel)")
        try transaction.execute("DELETE FROM channel WHERE seq = \(channel)")
    }

    private func evict(where condition: SQL) throws {
        for whistle in try context.whistles.all(where: condition) {
            var details: WhistleDetails = whistle.record.details
            (details.visibility, details.channel) = (.private, nil)
            try context.whistles.update(whistle, to: details)
        }
    }
}

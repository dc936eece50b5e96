struct StoredChannel {
    let seq: Int
    let owner: Int
    let record: Channel

    /// That of every whistle in it.
    var visibility: Visibility { record.isPrivate ? .channel : .public }
}

/// Finds channels as the caller may. In the SQL, `ch` is the channel.
struct ChannelLookup {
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
        let owner: Int = try row["owner"]
        let isInvited: Bool? = context.access.isBanned ? nil : try row["is_invited"]
        let standing = Channel.Standing(isInvited: isInvited, isOwner: context.access.isPerson(owner))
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

    func requireVisible(_ name: String) throws -> StoredChannel {
        guard let channel: StoredChannel = try first(where: "ch.name_key = \(ChannelLookup.key(name))") else {
            throw Problem(
                .notFound, "There is no channel '\(name.prefix(60))' that you can see.",
                advice: "\(command: "whistle channels") lists them.")
        }
        return channel
    }

    func requireReadable(_ name: String) throws -> StoredChannel {
        let channel: StoredChannel = try requireVisible(name)
        return channel.record.isPrivate ? try requireJoined(name) : channel
    }

    func requireJoined(_ name: String) throws -> StoredChannel {
        try context.access.requireAccount()
        let channel: StoredChannel = try requireVisible(name)
        guard channel.record.standing.isMember else {
            throw Problem(
                .forbidden, "You are not a member of \(channel.record.name).",
                advice: "Join it first, with \(command: "whistle channels join").")
        }
        return channel
    }

    /// `action` completes "Only its owner can …".
    func requireOwned(_ name: String, to action: String) throws -> StoredChannel {
        try context.access.requireAccount()
        let channel: StoredChannel = try requireVisible(name)
        guard channel.record.standing == .owner else {
            throw Problem(
                .forbidden, "\(channel.record.name) belongs to \(channel.record.owner).",
                hint: "Only its owner can \(action).")
        }
        return channel
    }

    /// Any member can invite people to a public one, and only its owner to a private one.
    func requireMayInvite(_ name: String) throws -> StoredChannel {
        try requireVisible(name).record.isPrivate ? requireOwned(name, to: "invite people") : requireJoined(name)
    }
}

extension Context {
    var channels: ChannelLookup { ChannelLookup(context: self) }
}

extension Channel.Standing {
    /// `isInvited` is nil for someone who has no membership.
    init(isInvited: Bool?, isOwner: Bool) {
        switch isInvited {
        case nil: self = .outside
        case true?: self = .invited
        case false?: self = isOwner ? .owner : .member
        }
    }
}

/// Joins a public channel, or a private one that the caller is invited to. Members are told of what is posted there.
public struct JoinChannel: Request {
    public typealias Response = Channel

    public let name: String

    public init(_ name: String) { self.name = name }
}

extension JoinChannel: WriteOperation {
    func run(in context: Context) throws -> Channel {
        let channel: StoredChannel = try context.channels.requireVisible(name)
        let person: Int = try context.access.author()
        guard try !context.channelTable.hasRemoved(person, from: channel.seq) else {
            throw Problem(
                .forbidden, "You were removed from \(channel.record.name).", hint: "Only its owner can invite you back."
            )
        }
        try context.channelTable.place(person, in: channel.seq, invited: false)
        return try context.channels.requireVisible(name).record
    }
}

/// Leaves a channel, or declines its invitation. An owner's channel passes to the member who has been there longest.
/// Their messages stay. Their whistles in a private channel become private.
public struct LeaveChannel: Request {
    /// As it was before.
    public typealias Response = Channel

    public let name: String

    public init(_ name: String) { self.name = name }
}

extension LeaveChannel: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> Channel {
        let channel: StoredChannel = try context.channels.requireVisible(name)
        let person: Int = try context.access.author()
        guard try channel.owner != person || context.channelTable.passOn(channel.seq, from: person) else {
            throw Problem(
                .invalidInput, "You are the only member of \(channel.record.name).", hint: "Delete it instead.")
        }
        try context.channelTable.place(person, in: channel.seq, invited: nil)
        return channel.record
    }
}

/// Invites someone who can be found. Any member can to a public channel, and only its owner to a private one.
public struct InviteToChannel: Request {
    public typealias Response = Channel.Member

    public let name: String
    public let user: String

    public init(_ user: String, to name: String) {
        self.name = name
        self.user = user
    }
}

extension InviteToChannel: WriteOperation {
    func run(in context: Context) throws -> Channel.Member {
        let channel: StoredChannel = try context.channels.requireMayInvite(name)
        let person: Int = try context.directory.addressee(user)
        if let present: Channel.Member = try context.member(person, of: channel) { return present }
        if try context.channelTable.hasRemoved(person, from: channel.seq) {
            _ = try context.channels.requireOwned(name, to: "invite back someone who was removed")
            try context.channelTable.setRemoved(false, person, from: channel.seq)
        }
        try context.channelTable.place(person, in: channel.seq, invited: true)
        return Channel.Member(name: try context.people.name(of: person), standing: .invited, since: context.now)
    }
}

/// Takes a member out of the caller's channel, or withdraws an invitation.
/// They cannot join it again until its owner invites them.
/// Once a member of a private channel is removed, the sign-up links made so far no longer lead into it.
public struct RemoveFromChannel: Request {
    /// As they were before.
    public typealias Response = Channel.Member

    public let name: String
    public let user: String

    public init(_ user: String, from name: String) {
        self.name = name
        self.user = user
    }
}

extension RemoveFromChannel: WriteOperation {
    func run(in context: Context) throws -> Channel.Member {
        let channel: StoredChannel = try context.channels.requireOwned(name, to: "remove people")
        guard let person: Int = try context.people.find(user),
            let member: Channel.Member = try context.member(person, of: channel)
        else {
            throw Problem(
                .notFound, "Nobody called '\(user)' is in \(channel.record.name).",
                advice: "\(command: "whistle channels members") lists them.")
        }
        guard person != channel.owner else {
            throw Problem(.invalidInput, "That is you.", hint: "Leave the channel instead.")
        }
        try context.channelTable.place(person, in: channel.seq, invited: nil)
        if member.standing != .invited { try context.channelTable.setRemoved(true, person, from: channel.seq) }
        // They may still have a link, and could use it under any name.
        if channel.record.isPrivate, member.standing != .invited {
            try context.transaction.execute("UPDATE credential SET channel = NULL WHERE channel = \(channel.seq)")
        }
        return member
    }
}

/// Lists a channel's members and those who are invited, in the order that they came. For its members.
public struct ListMembers: PagedRequest {
    public typealias Item = Channel.Member
    public typealias Response = Page<Channel.Member>

    public let name: String
    public var limit: Int?
    public var after: String?

    public init(of name: String, limit: Int? = nil) {
        self.name = name
        self.limit = limit
    }
}

extension ListMembers: ReadOperation {
    func run(in context: Context) throws -> Page<Channel.Member> {
        let channel: StoredChannel = try context.channels.requireJoined(name)
        return try Keyset(name: "oldest", key: "x.seq", tiebreak: "x.seq", isDescending: false).page(
            for: self, columns: "x.*, p.name", from: Channel.Member.tables, where: ["x.channel = \(channel.seq)"],
            in: context
        ) { try Channel.Member($0, of: channel) }
    }
}

extension Channel.Member {
    fileprivate static let tables: SQL = "membership x JOIN person p ON p.seq = x.person"

    fileprivate init(_ row: Row, of channel: StoredChannel) throws {
        try self.init(
            name: row["name"],
            standing: Channel.Standing(isInvited: row["is_invited"], isOwner: row["person"] == channel.owner),
            since: row["created_at"])
    }
}

extension Context {
    fileprivate func member(_ person: Int, of channel: StoredChannel) throws -> Channel.Member? {
        try transaction.rows(
            "SELECT x.*, p.name FROM \(Channel.Member.tables) WHERE x.channel = \(channel.seq) AND x.person = \(person)"
        )
        .first.map { try Channel.Member($0, of: channel) }
    }
}

/// Makes a channel, with the caller as its owner and first member.
public struct CreateChannel: Request {
    public typealias Response = Channel

    public let name: String
    public var isPrivate: Bool?

    public init(_ name: String, isPrivate: Bool = false) {
        self.name = name
        self.isPrivate = isPrivate
    }
}

extension CreateChannel: WriteOperation {
    func run(in context: Context) throws -> Channel {
        let name: String = try People.fitToShow(String(name.trimmed.drop { $0 == "#" }))
        guard try !context.transaction.exists("SELECT 1 FROM channel WHERE name_key = \(ChannelLookup.key(name))")
        else {
            throw Problem(.alreadyExists, "The name '\(name)' is taken.", hint: "Choose another.")
        }
        try context.channelTable.add(named: name, isPrivate: isPrivate == true)
        return try context.channels.requireVisible(name).record
    }
}

/// Lists public channels, and private ones that the caller is in or invited to. Theirs come first, and then it goes by name.
public struct ListChannels: PagedRequest {
    public typealias Item = Channel
    public typealias Response = Page<Channel>

    public var limit: Int?
    public var after: String?

    public init(limit: Int? = nil) { self.limit = limit }
}

extension ListChannels: ReadOperation {
    func run(in context: Context) throws -> Page<Channel> {
        let key: SQL =
            """
            CASE WHEN ch.seq IN (SELECT channel FROM membership WHERE person = \(context.access.caller)) \
            THEN '0' ELSE '1' END || ch.name_key
            """
        return try Keyset(name: "name", key: key, tiebreak: "ch.seq", isDescending: false).page(
            for: self, columns: context.channels.columns, from: "channel ch", where: [context.access.mayKnowChannel],
            in: context
        ) { try context.channels.read($0).record }
    }
}

/// Gets a channel that the caller may know of.
public struct GetChannel: Request {
    public typealias Response = Channel

    public let name: String

    public init(_ name: String) { self.name = name }
}

extension GetChannel: ReadOperation {
    func run(in context: Context) throws -> Channel { try context.channels.requireVisible(name).record }
}

/// Deletes a channel with its messages and memberships. Its whistles become private to their owners.
/// For its owner, or if it is public, a moderator.
public struct DeleteChannel: Request {
    /// What went with the channel, or would.
    public struct Response: Codable, Hashable, Sendable {
        public let channel: Channel
        /// Text messages, and in a private channel, the comments on other people's whistles.
        public let messages: Int
        /// Invitations included.
        public let memberships: Int
        public let whistles: Int
    }

    public let name: String
    /// Says what would go, and deletes nothing.
    public var dryRun: Bool?

    /// A dry run only says what would go.
    public init(_ name: String, dryRun: Bool = false) {
        self.name = name
        self.dryRun = dryRun
    }
}

extension DeleteChannel: Operation {
    var writes: Bool { dryRun != true }

    func run(in context: Context) throws -> Response {
        try context.access.requireAccount()
        let channel: StoredChannel = try context.channels.requireVisible(name)
        let isModeration: Bool =
            context.access.hasModeratorsRole && !channel.record.isPrivate && channel.record.standing != .owner
        if !isModeration { _ = try context.channels.requireOwned(name, to: "delete it") }
        func count(_ rows: SQL) throws -> Int {
            try context.transaction.count("SELECT count(*) FROM \(rows) channel = \(channel.seq)")
        }
        let comments: Int = try context.transaction.count(
            """
            SELECT count(*) FROM message m JOIN whistle w ON w.seq = m.whistle WHERE m.kept_for = \(channel.seq)
            OR (\(ChannelTable.isGuestsComment(in: channel.seq)))
            """)
        let response = try Response(
            channel: channel.record, messages: count("message WHERE whistle IS NULL AND") + comments,
            memberships: count("membership WHERE"),
            whistles: count("whistle WHERE"))
        guard writes else { return response }
        if isModeration { try context.log(.deletedChannel, about: channel.owner, reason: channel.record.name) }
        try context.channelTable.delete(channel.seq)
        return response
    }
}

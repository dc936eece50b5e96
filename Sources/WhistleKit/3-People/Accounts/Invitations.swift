import FoundationEssentials

/// An invitation to sign up that can still be used.
public struct Invitation: Codable, Hashable, Identifiable, Sendable {
    public let id: Int
    public let madeBy: String
    public let createdAt: Date
    public let expiresAt: Date
    /// How many more people it lets in. Nil from an older server.
    public let usesLeft: Int?
    /// The channel that they join.
    public let channel: String?
    /// What follows the server's address in its link. Only `ListInvitations` has it. It is nil for one that an older
    /// version made, and for another administrator's that leads into a channel.
    public private(set) var path: String?

    fileprivate static let columns: SQL =
        "c.*, p.name, (SELECT name FROM channel WHERE seq = c.channel) AS channel_name"
    fileprivate static let tables: SQL = "credential c JOIN person p ON p.seq = c.person"
    static func isOpen(at now: Date) -> SQL { "c.kind = \(Credentials.Kind.invitation) AND c.expires_at > \(now)" }

    fileprivate init(_ row: Row) throws {
        id = try row["seq"]
        madeBy = try row["name"]
        createdAt = try row["created_at"]
        expiresAt = try row["expires_at"]
        usesLeft = try row["uses_left"]
        channel = try row["channel_name"]
    }

    /// With its link, unless that would let an administrator into someone else's channel.
    fileprivate init(_ row: Row, for access: Access) throws {
        try self.init(row)
        guard try channel == nil || access.isHost || access.isPerson(row["person"]) else { return }
        path = try (row["code"] as String?).map(Invitation.path(for:))
    }

    fileprivate static func path(for code: String) -> String { "/signup?invitation=\(code)" }
}

/// Makes an invitation to sign up. For administrators.
public struct Invite: Request {
    public typealias Response = OneTimeCode
    /// How many people it lets in; one when nil.
    public var uses: Int?
    /// How long it lasts; two weeks when nil.
    public var seconds: Double?
    /// One that they join. The caller must be able to invite people to it.
    public var channel: String?

    /// Asks for an invitation with the default number of uses and lifetime.
    public init() {}

    package func requireWithinLimits() throws {
        guard (1...10_000).contains(uses ?? 1), (1...366 * 86400).contains(seconds ?? 1) else {
            throw Problem(
                .invalidInput, "An invitation is for 1 to 10,000 people, and lasts up to a year.",
                hint: "Choose within those.")
        }
    }
}

extension Invite: SecretOperation {
    func perform(in library: Library) throws -> OneTimeCode {
        try library.write { context in
            try context.access.requireAdministrator(to: "invite people")
            try requireWithinLimits()
            let place: Int? = try channel?.nonEmpty.map { try context.channels.requireMayInvite($0).seq }
            let (code, expiry) = try context.credentials.issue(
                .invitation, for: context.access.author(), lasting: seconds,
                with: ["uses_left": uses ?? 1, "channel": place])
            return OneTimeCode(code: code, path: Invitation.path(for: code), expiresAt: expiry)
        }
    }
}

/// Says who an invitation is from and what it is to, without using it. It fails for one that is spent.
public struct GetInvitation: Request {
    public typealias Response = Invitation
    public let code: String

    public init(code: String) { self.code = code }
}

extension GetInvitation: SecretOperation {
    func perform(in library: Library) throws -> Invitation { try library.read { try Invitation($0.invitation(code)) } }
}

/// Uses an invitation for its channel alone, as someone who has an account already.
public struct AcceptInvitation: Request {
    /// As it was before.
    public typealias Response = Invitation
    public let code: String

    public init(code: String) { self.code = code }
}

extension AcceptInvitation: SecretOperation {
    func perform(in library: Library) throws -> Invitation {
        try library.write { context in
            let row: Row = try context.invitation(code)
            if try context.joinChannel(of: row, as: context.access.author()) { try context.useUp(row) }
            return try Invitation(row)
        }
    }
}

/// Lists the invitations that can still be used, newest first. For administrators.
public struct ListInvitations: PagedRequest {
    public typealias Item = Invitation
    public typealias Response = Page<Invitation>

    public var limit: Int?
    public var after: String?

    public init(limit: Int? = nil) { self.limit = limit }
}

extension ListInvitations: ReadOperation {
    func run(in context: Context) throws -> Page<Invitation> {
        try context.access.requireAdministrator(to: "list invitations")
        return try Keyset.newestFirst(by: "c.seq").page(
            for: self, columns: Invitation.columns, from: Invitation.tables,
            where: [Invitation.isOpen(at: context.now)],
            in: context
        ) { try Invitation($0, for: context.access) }
    }
}

/// Stops an invitation from working. For administrators.
public struct RevokeInvitation: Request {
    public typealias Response = Invitation

    public let id: Int

    /// Takes an ID from `ListInvitations`.
    public init(_ id: Int) { self.id = id }
}

extension RevokeInvitation: WriteOperation {
    func run(in context: Context) throws -> Invitation {
        try context.access.requireAdministrator(to: "revoke invitations")
        guard let row: Row = try context.openInvitation(where: "c.seq = \(id)") else {
            throw Problem(
                .notFound, "There is no unused invitation \(id).",
                advice: "\(command: "whistle users invitations") lists them.")
        }
        try context.transaction.execute("DELETE FROM credential WHERE seq = \(id)")
        return try Invitation(row)
    }
}

extension Context {
    fileprivate func openInvitation(where condition: SQL) throws -> Row? {
        try transaction.rows(
            "SELECT \(Invitation.columns) FROM \(Invitation.tables) WHERE \(condition) AND \(Invitation.isOpen(at: now))"
        ).first
    }

    func findInvitation(_ code: String) throws -> Row? {
        try openInvitation(where: "c.digest = \(Digest.of(code.trimmed))")
    }

    func invitation(_ code: String) throws -> Row {
        guard let row: Row = try findInvitation(code) else { throw Problem.spent(.invitation) }
        return row
    }

    func useUp(_ invitation: Row) throws {
        let own: SQL = "seq = \(try invitation["seq"] as Int)"
        try transaction.execute("UPDATE credential SET uses_left = uses_left - 1 WHERE \(own)")
        try transaction.execute("DELETE FROM credential WHERE \(own) AND uses_left < 1")
    }

    /// Returns whether they are new to it. A private channel lets nobody in once the invitation's maker has given it up.
    @discardableResult
    func joinChannel(of invitation: Row, as person: Int) throws -> Bool {
        let channel: Int? = try transaction.value(
            """
            SELECT seq FROM channel ch WHERE seq = \(try invitation["channel"] as Int?)
            AND (is_private = 0 OR owner = \(try invitation["person"] as Int))
            AND NOT EXISTS (SELECT 1 FROM membership WHERE channel = ch.seq AND person = \(person) AND is_invited = 0)
            AND NOT EXISTS (SELECT 1 FROM channel_removal WHERE channel = ch.seq AND person = \(person))
            """)
        if let channel { try channelTable.place(person, in: channel, invited: false) }
        return channel != nil
    }
}

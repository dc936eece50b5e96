import FoundationEssentials
import WhistleStorage
import WhistleSystem

/// Makes someone a member, a moderator or an administrator. For administrators.
public struct SetRole: Request {
    public typealias Response = Account

    public let name: String
    public let role: Role

    public init(of name: String, to role: Role) { (self.name, self.role) = (name, role) }
}

extension SetRole: WriteOperation {
    func run(in context: Context) throws -> Account {
        try context.access.requireAdministrator(to: "change roles")
        try role.require(among: Role.all, called: "role")
        let person: Int = try context.people.named(name)
        let account: Account = try context.account(of: person)
        if account.role == role { return account }
        guard !account.isBanned || role == .member else {
            throw Problem(.invalidInput, "\(account.name) is banned.", hint: "Lift the ban first.")
        }
        if account.role == .admin { try context.people.requireAnotherAdministrator(than: person) }
        try context.transaction.execute("UPDATE person SET role = \(role) WHERE seq = \(person)")
        try context.log(.changedRole, about: person, reason: role.rawValue)
        return try context.account(of: person)
    }
}

/// An invitation to sign up that has not been used. Its code is not kept.
public struct Invitation: Codable, Hashable, Identifiable, Sendable {
    public let id: Int
    public let madeBy: String
    public let createdAt: Date
    public let expiresAt: Date

    fileprivate static let tables: SQL = "credential c JOIN person p ON p.seq = c.person"
    static func isOpen(at now: Date) -> SQL { "c.kind = \(Credentials.Kind.invitation) AND c.expires_at > \(now)" }

    fileprivate init(_ row: Row) throws {
        (id, madeBy, createdAt, expiresAt) = try (row["seq"], row["name"], row["created_at"], row["expires_at"])
    }
}

/// Newest first. For administrators.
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
        return try Keyset(name: "newest", key: "c.seq", tiebreak: "c.seq", isDescending: true).page(
            for: self, columns: "c.*, p.name", from: Invitation.tables, where: [Invitation.isOpen(at: context.now)],
            in: context
        ) { try Invitation($0) }
    }
}

/// For administrators.
public struct RevokeInvitation: Request {
    public typealias Response = Invitation

    public let id: Int

    public init(_ id: Int) { self.id = id }
}

extension RevokeInvitation: WriteOperation {
    func run(in context: Context) throws -> Invitation {
        try context.access.requireAdministrator(to: "revoke invitations")
        let find: SQL =
            "SELECT c.*, p.name FROM \(Invitation.tables) WHERE c.seq = \(id) AND \(Invitation.isOpen(at: context.now))"
        guard let row: Row = try context.transaction.rows(find).first else {
            throw Problem(
                .notFound, "There is no unused invitation \(id).", hint: "`whistle users invitations` lists them.")
        }
        try context.transaction.execute("DELETE FROM credential WHERE seq = \(id)")
        return try Invitation(row)
    }
}

/// Frees the room that a person's earlier revisions and saved replies take. For themselves and administrators.
public struct DropHistory: Request {
    public typealias Response = Account
    public let name: String

    public init(of name: String) { self.name = name }
}

extension DropHistory: WriteOperation {
    func run(in context: Context) throws -> Account {
        let person: Int = try context.selfOrAnyoneForAdministrators(name, to: "drop someone else's history")
        try context.quota.dropHistory(of: person)
        return try context.account(of: person)
    }
}

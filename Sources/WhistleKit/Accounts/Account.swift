import FoundationEssentials

public struct Role: OpenSet, ListedSet {
    public let rawValue: String
    public init(rawValue: String) { self.rawValue = rawValue }

    public static let member: Role = Role(rawValue: "member")
    /// Works through reports. It opens nobody's private whistles or channels.
    public static let moderator: Role = Role(rawValue: "moderator")
    /// A moderator who also looks after accounts, genres and tunebooks, and has no quota.
    public static let admin: Role = Role(rawValue: "admin")
    public static let all: [Role] = [.member, .moderator, .admin]
}

extension Role: SQLConvertible {}

/// A person, as they and the administrators see them.
public struct Account: Codable, Hashable, Identifiable, Sendable {
    public var id: String { name }
    public let name: String
    public let role: Role
    public let hasPassword: Bool
    /// How many tokens are valid.
    public let logins: Int
    public let isRemoved: Bool
    public let isBanned: Bool
    /// Whether others may find them by name.
    public let isFindable: Bool
    /// The size of their recordings, each counted once.
    public let storedBytes: Int
    /// The most that they may store through a server; nil for any amount.
    public let quota: Int?
    /// Nil for someone from before the library had accounts.
    public let joinedAt: Date?

    static let columns: SQL = "p.*, (SELECT count(*) FROM credential WHERE person = p.seq AND kind = 'token') AS logins"

    init(_ row: Row, hosting: Hosting) throws {
        (name, role, logins, isRemoved) = try (row["name"], row["role"], row["logins"], row["is_removed"])
        (storedBytes, joinedAt, isBanned, isFindable) = try (
            row["stored_bytes"], row["joined_at"], row["is_banned"], row["is_findable"]
        )
        hasPassword = try (row["password_hash"] as String?) != nil
        quota = role == .admin || hosting.quota == 0 ? nil : hosting.quota
    }
}

/// A new way in. The token is shown only this once.
public struct Login: Codable, Hashable, Sendable {
    public let name: String
    public let role: Role
    public let token: String
}

/// A code that works once: a login link's, or an invitation's.
public struct OneTimeCode: Codable, Hashable, Sendable {
    public let code: String
    /// What follows the server's address in the link.
    public let path: String
    public let expiresAt: Date?
}

/// How many tokens and unused links stopped working.
public struct Revocation: Codable, Hashable, Sendable {
    public let revoked: Int
}

extension Context {
    func account(of person: Int) throws -> Account {
        guard let row: Row = try transaction.rows("SELECT \(Account.columns) FROM person p WHERE seq = \(person)").first
        else { throw Problem(.notFound, "The account is gone.", hint: "Sign up again.") }
        return try Account(row, hosting: hosting)
    }

    func logIn(_ person: Int, token: String? = nil) throws -> Login {
        try transaction.execute("UPDATE person SET is_removed = 0, active_at = \(now) WHERE seq = \(person)")
        let account: Account = try account(of: person)
        return Login(
            name: account.name, role: account.role,
            token: try credentials.issue(.token, for: person, secret: token).secret)
    }

    /// For a way in that works only once. The token is derived from the client's secret, so a repeat can be given the
    /// same one though it was never stored. `goal` keeps one secret from giving two people one token.
    func logIn(attempt: String?, at goal: String, admit: () throws -> Int) throws -> Login {
        guard let attempt else { return try logIn(admit()) }
        guard attempt.count >= 32 else {
            throw Problem(
                .invalidInput, "The attempt is too short to be a secret.", hint: "Use 32 random characters or more.")
        }
        let token: String = "wt_" + (try Digest.of("\(attempt) \(goal)").prefix(40))
        guard let person: Int = try credentials.holder(of: token)?.person else {
            return try logIn(admit(), token: token)
        }
        let account: Account = try account(of: person)
        return Login(name: account.name, role: account.role, token: token)
    }

    /// Refuses bytes that would take the caller over their quota. The host has none.
    func checkQuota(adding bytes: Int) throws {
        guard !access.isHost, case let account = try account(of: access.author()), let quota: Int = account.quota,
            bytes > quota - account.storedBytes
        else { return }
        throw Problem(
            .quotaExceeded,
            "You have used \(ByteCount.text(account.storedBytes)) of your \(ByteCount.text(quota)), "
                + "and this needs \(ByteCount.text(bytes)).",
            hint: "Delete some of your whistles, or ask the host to change the setting server.quota.")
    }
}

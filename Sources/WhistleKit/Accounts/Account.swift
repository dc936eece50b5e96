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

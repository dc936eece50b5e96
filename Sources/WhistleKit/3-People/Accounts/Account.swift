import FoundationEssentials

/// A person, as they and the administrators see them.
public struct Account: Codable, Hashable, Identifiable, Sendable {
    public var id: String { name }
    public let name: String
    public let role: Role
    public let hasPassword: Bool
    /// How many tokens are valid.
    public let logins: Int
    /// Whether their inbox has a feed. Nil from an older server.
    public let hasFeed: Bool?
    public let isRemoved: Bool
    public let isBanned: Bool
    /// Whether others may find them by name.
    public let isFindable: Bool
    /// Whether they are told of each new public question. Nil from an older server.
    public let followsEverything: Bool?
    /// The size of their recordings, each counted once.
    public let storedBytes: Int
    /// The size of what they have written: details, guesses, votes, messages and reports. Nil from an older server.
    public let textBytes: Int?
    /// The size of their whistles' earlier revisions, and of replies saved for a retry. Nil from an older server.
    public let historyBytes: Int?
    /// The most that they may store through a server; nil for any amount.
    public let quota: Int?
    /// Nil for someone from before the library had accounts.
    public let joinedAt: Date?
    /// Each time that an administrator's link let someone in, latest first. Nil in a list, and from an older server.
    public internal(set) var recoveries: [Recovery]?

    /// All that counts towards the quota.
    public var usedBytes: Int { storedBytes + (textBytes ?? 0) + (historyBytes ?? 0) }

    /// From `Quota.tables`.
    static let columns: SQL =
        """
        \(Quota.columns), (SELECT count(*) FROM credential WHERE person = p.seq AND kind = 'token') AS logins,
        (SELECT count(*) FROM credential WHERE person = p.seq AND kind = 'feed') AS has_feed
        """

    init(_ row: Row, policy: SitePolicy) throws {
        name = try row["name"]
        role = try row["role"]
        logins = try row["logins"]
        isRemoved = try row["is_removed"]
        storedBytes = try row["stored_bytes"]
        joinedAt = try row["joined_at"]
        isBanned = try row["is_banned"]
        isFindable = try row["is_findable"] || (policy.isForAGroup && !(row["has_chosen_findable"] as Bool))
        followsEverything = try row["follows_everything"] as Bool? ?? policy.isForAGroup
        hasFeed = try row["has_feed"] as Bool
        hasPassword = try (row["password_hash"] as String?) != nil
        textBytes = try row["text_bytes"]
        historyBytes = try row["history_bytes"]
        quota = Quota.limit(for: role, under: policy)
    }
}

/// A new token, and whose it is. The token is shown only this once.
public struct Login: Codable, Hashable, Sendable {
    public let name: String
    public let role: Role
    public let token: String
}

/// The code of a login link, which works once, or of an invitation.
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

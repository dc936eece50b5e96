import FoundationEssentials

/// A time that an administrator's link let someone into an account. The record cannot be removed.
public struct Recovery: Codable, Hashable, Sendable {
    /// Nil once that account is deleted.
    public let administrator: String?
    public let usedAt: Date
}

/// Makes a login link for someone who has lost every way in. For administrators.
///
/// Whoever uses it can open that person's private whistles, so it leaves a mark: it ends their other logins
/// and their password, and stays on their account and in the moderators' log.
public struct IssueRecoveryLink: Request {
    public typealias Response = OneTimeCode
    public let name: String

    public init(for name: String) { self.name = name }
}

extension IssueRecoveryLink: SecretOperation {
    func perform(in library: Library) throws -> OneTimeCode {
        try library.write { context in
            try context.access.requireAdministrator(to: "recover an account")
            let person: Int = try context.people.require(name)
            let maker: Int = try context.access.author()
            if maker == person { try context.requireHostToRemovePassword(of: person) }
            try context.transaction.execute("DELETE FROM credential WHERE person = \(person) AND made_by IS NOT NULL")
            let (code, expiry) = try context.credentials.issue(.link, for: person, with: ["made_by": maker])
            return OneTimeCode(code: code, path: "/login?code=\(code)", expiresAt: expiry)
        }
    }
}

extension Context {
    /// Otherwise whoever found a browser logged in could change its password without knowing it.
    func requireHostToRemovePassword(of person: Int) throws {
        guard !access.isHost, try account(of: person).hasPassword else { return }
        throw Problem(
            .forbidden, "You cannot remove your own password.",
            hint: "Change it by giving the current one, or ask the host or another administrator for a link.")
    }

    func recover(_ person: Int, by administrator: Int) throws {
        try credentials.endEveryWayIn(for: person)
        try transaction.execute(
            .insert(
                into: "moderation",
                [
                    "action": ModerationEntry.Action.recovered, "moderator": administrator, "person": person,
                    "created_at": now,
                ]))
    }

    func recoveries(of person: Int) throws -> [Recovery] {
        try transaction.rows(
            """
            SELECT created_at, (SELECT name FROM person WHERE seq = e.moderator) AS name FROM moderation e
            WHERE person = \(person) AND action = \(ModerationEntry.Action.recovered) ORDER BY seq DESC LIMIT 100
            """
        ).map { try Recovery(administrator: $0["name"], usedAt: $0["created_at"]) }
    }

    /// Otherwise an administrator could use the link, stay logged in, and pass its owner a fresh one as if it were the first.
    func requireNoRecentRecovery() throws {
        guard !access.isHost, let latest: Recovery = try recoveries(of: access.author()).first,
            latest.usedAt > now - 3 * 86400
        else { return }
        throw Problem(
            .forbidden, "For three days after a recovery, an account cannot make links or tokens.",
            hint: "Set a password, and log in with that.")
    }
}

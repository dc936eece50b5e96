import FoundationEssentials

/// Tokens, login links, invitations, guest links and the addresses of feeds.
/// Each is looked up by its SHA-256. With 160 random bits, no slower hash is needed.
struct Credentials {
    enum Kind: String, SQLConvertible {
        case token, link, invitation, feed, guest
        /// Opens nothing. It holds the device of someone whom a proxy logs in, who has no token.
        case device

        fileprivate var days: Double? { [.link: 3, .invitation: 14, .guest: 14][self] }

        /// Whether the secret itself is kept too, to be shown again. These two expire, and let nobody in as someone else.
        fileprivate var isShownAgain: Bool { self == .invitation || self == .guest }
    }

    let transaction: any Transaction

    /// `person` is whom it lets in, or for an invitation or a guest link, who made it.
    func issue(
        _ kind: Kind, for person: Int, secret: String? = nil, lasting seconds: Double? = nil,
        with more: KeyValuePairs<SQL, Int?> = [:]
    ) throws -> (secret: String, expiresAt: Date?) {
        let secret: String = secret ?? "w\(kind.rawValue.prefix(1))_" + [UInt8].random(count: 20).hex
        let now: Date = .timestamp
        let digest: String = try Digest.of(secret)
        let expiry: Date? = (seconds ?? kind.days.map { $0 * 86400 }).map { now + $0 }
        try transaction.execute(
            .insert(
                into: "credential",
                [
                    "digest": digest, "kind": kind, "person": person, "created_at": now, "expires_at": expiry,
                    "code": kind.isShownAgain ? secret : nil,
                ]))
        for case (let column, let value?) in more {
            try transaction.execute("UPDATE credential SET \(column) = \(value) WHERE digest = \(digest)")
        }
        return (secret, expiry)
    }

    func access(for token: String) throws -> Access {
        guard let access: Access = try holder(of: token) else {
            throw Problem(
                .unauthenticated, "This login is not valid here. It may have been revoked.",
                advice:
                    "Log in again with \(command: "whistle login"), or carry on without one after \(command: "whistle logout")."
            )
        }
        return access
    }

    func holder(of token: String) throws -> Access? {
        try transaction.rows(
            """
            SELECT c.seq, c.person, p.role, p.is_banned FROM credential c JOIN person p ON p.seq = c.person
            WHERE c.digest = \(Digest.of(token)) AND c.kind = \(Kind.token)
            """
        ).first.map { try Access(person: $0["person"], role: $0["role"], isBanned: $0["is_banned"], token: $0["seq"]) }
    }

    /// Uses up a login link. `maker` is the administrator who made it for someone else.
    func redeem(link secret: String) throws -> (person: Int, maker: Int?) {
        let rows: [Row] = try transaction.rows(
            """
            DELETE FROM credential WHERE digest = \(Digest.of(secret.trimmed)) AND kind = \(Kind.link)
            AND expires_at > \(Date()) RETURNING person, made_by
            """)
        guard let row: Row = rows.first else { throw Problem.spent(.link) }
        return try (row["person"], row["made_by"])
    }

    /// Revokes all of theirs, and removes their password.
    func endEveryWayIn(for person: Int, except kept: Int? = nil) throws {
        try revokeAll(of: person, except: kept)
        try transaction.execute("UPDATE person SET password_hash = NULL WHERE seq = \(person)")
    }

    /// Revokes a person's tokens, unused links, guest links and feed, and returns how many.
    @discardableResult
    func revokeAll(of person: Int, except kept: Int? = nil) throws -> Int {
        try transaction.execute(
            "DELETE FROM credential WHERE person = \(person) AND kind <> \(Kind.invitation) AND seq <> \(kept ?? -1)")
    }
}

extension Context {
    var credentials: Credentials { Credentials(transaction: transaction) }
}

extension Problem {
    static func spent(_ kind: Credentials.Kind) -> Problem {
        Problem(
            .unauthenticated, "This \(kind.rawValue) has been used, has expired, or is not for this server.",
            hint: "Ask the host for a new one.")
    }
}

extension Credentials {
    @discardableResult
    func endGuestLink(to whistle: Int) throws -> Int {
        try transaction.execute("DELETE FROM credential WHERE whistle = \(whistle)")
    }

    /// An invitation is only as good as its maker's standing.
    func endInvitations(by person: Int) throws {
        try transaction.execute("DELETE FROM credential WHERE person = \(person) AND kind = \(Kind.invitation)")
    }
}

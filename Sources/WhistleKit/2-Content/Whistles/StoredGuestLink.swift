import FoundationEssentials

/// A guest link that works, and the whistle that it opens.
struct StoredGuestLink {
    let seq: Int
    let code: String
    let expiresAt: Date
    let whistle: StoredWhistle
}

extension Context {
    /// In the condition, `c` is the link. One stops working with its maker's standing, or if the site forbids them.
    func guestLink(where condition: SQL) throws -> StoredGuestLink? {
        let found: [Row] = try transaction.rows(
            """
            SELECT c.seq, c.code, c.expires_at, c.whistle FROM credential c JOIN person p ON p.seq = c.person
            WHERE \(condition) AND c.kind = \(Credentials.Kind.guest) AND c.expires_at > \(now) AND p.is_banned = 0
            """)
        guard let row: Row = found.first, try policy().guestLinks == true else { return nil }
        return try whistles.all(where: "w.seq = \(try row["whistle"] as Int) AND w.is_hidden = 0").first.map {
            try StoredGuestLink(seq: row["seq"], code: row["code"], expiresAt: row["expires_at"], whistle: $0)
        }
    }

    func requireGuestLink(_ code: String) throws -> StoredGuestLink {
        guard let link: StoredGuestLink = try guestLink(where: "c.digest = \(Digest.of(code.trimmed))") else {
            throw Problem(
                .notFound, "This guest link has ended, or is cut short.", hint: "Ask whoever sent it for a new one.")
        }
        return link
    }
}

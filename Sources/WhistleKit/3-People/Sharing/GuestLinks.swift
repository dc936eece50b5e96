import FoundationEssentials

/// A link with which anyone can hear one whistle and guess its song, with no account.
public struct GuestLink: Codable, Hashable, Sendable {
    public let code: String
    /// What follows the server's address in the link.
    public let path: String
    public let expiresAt: Date

    init(code: String, expiresAt: Date) {
        self.code = code
        path = "/g/\(code)"
        self.expiresAt = expiresAt
    }
}

/// Makes a guest link for the caller's whistle, in place of any that it has.
public struct MakeGuestLink: Request {
    public typealias Response = GuestLink

    public let whistle: Whistle.ID
    /// How long it lasts; two weeks when nil.
    public var seconds: Double?

    public init(for whistle: Whistle.ID) { self.whistle = whistle }
}

extension MakeGuestLink: SecretOperation {
    private static let mostEach: Int = 100

    func perform(in library: Library) throws -> GuestLink {
        try library.write { context in
            let own: StoredWhistle = try context.whistles.requireOwned([whistle], to: "make a guest link")[0]
            try own.requireUnsealed(to: "have a guest link")
            try check(own, in: context)
            try context.credentials.endGuestLink(to: own.seq)
            try requireRoom(in: context)
            let (code, expiry): (String, Date?) = try context.credentials.issue(
                .guest, for: own.owner, lasting: seconds, with: ["whistle": own.seq])
            return GuestLink(code: code, expiresAt: expiry ?? context.now)
        }
    }

    private func check(_ own: StoredWhistle, in context: Context) throws {
        guard try context.policy().guestLinks == true else {
            throw Problem(
                .forbidden, "This site allows no guest links.", hint: "Download it as a video, and send that instead.")
        }
        guard !own.record.hidden else {
            throw Problem(.forbidden, "A moderator has hidden this whistle.", hint: "Ask them to restore it first.")
        }
        guard (1...366 * 86400).contains(seconds ?? 1) else {
            throw Problem(.invalidInput, "A guest link lasts from a second to a year.", hint: "Choose within that.")
        }
    }

    private func requireRoom(in context: Context) throws {
        let count: Int = try context.transaction.count(
            """
            SELECT count(*) FROM credential
            WHERE person = \(context.access.caller) AND kind = \(Credentials.Kind.guest) AND expires_at > \(context.now)
            """)
        guard count >= MakeGuestLink.mostEach else { return }
        throw Problem(
            .limitExceeded, "You have \(count) guest links, which is the limit.",
            hint: "End one, or wait until one expires.")
    }
}

/// Stops the guest link of the caller's whistle from working. Its guesses stay.
public struct EndGuestLink: Request {
    public typealias Response = Revocation

    public let whistle: Whistle.ID

    public init(of whistle: Whistle.ID) { self.whistle = whistle }
}

extension EndGuestLink: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> Revocation {
        let own: StoredWhistle = try context.whistles.requireOwned([whistle], to: "end its guest link")[0]
        return Revocation(revoked: try context.credentials.endGuestLink(to: own.seq))
    }
}

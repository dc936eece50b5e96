/// Who may make an account.
public struct SignUpPolicy: OpenSet, ListedSet {
    public let rawValue: String
    public init(rawValue: String) { self.rawValue = rawValue }

    public static let open: SignUpPolicy = SignUpPolicy(rawValue: "open")
    /// Whoever has an invitation.
    public static let invite: SignUpPolicy = SignUpPolicy(rawValue: "invite")
    public static let closed: SignUpPolicy = SignUpPolicy(rawValue: "closed")
    public static let all: [SignUpPolicy] = [.open, .invite, .closed]
}

/// The rules of a library for people who reach it through a server.
package struct Hosting: Sendable {
    /// Where people reach it, with no slash at the end.
    package var url: String?
    package var signUp: SignUpPolicy = .open
    /// The bytes of recordings that a member may keep; 0 for any amount.
    package var quota: Int = 1_000_000_000
    /// How long an asker must have been away before a moderator may accept an answer for them.
    package var absenceSeconds: Double = 30 * 86400

    package init() {}
}

extension Library {
    /// This library as a server offers it to a passer-by. The host is made known first, so that nobody else can
    /// sign up under the name by which the host's own commands act.
    package func served(limits: Limits, hosting: Hosting, decoder: any RecordingDecoder) throws -> Library {
        try write(evenIfBanned: true) { _ in }
        var served: Library = acting(withToken: nil)
        (served.options.limits, served.options.hosting) = (limits, hosting)
        served.options.limits.isServed = true
        served.decoder = decoder
        return served
    }

    /// The same library, as whoever holds the token, or as a passer-by.
    package func acting(withToken token: String?) -> Library {
        var other: Library = self
        other.caller = token.map(Caller.token) ?? .visitor
        return other
    }

    /// The caller's name and number; nil for a passer-by. It throws for a token that is not valid.
    package func identifyCaller() throws -> (number: Int, name: String, role: Role)? {
        try read { context in
            try context.access.person.map { ($0, try context.people.name(of: $0), context.access.role) }
        }
    }

    package func census() throws -> [Visibility: Int] { try read { try $0.whistles.census() } }
}

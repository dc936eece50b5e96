import WhistleHTTP

/// The rules of a library for people who reach it through a server.
package struct Hosting: Sendable {
    /// Where people reach it.
    package var url: ServerURL?

    /// How long an asker must have been away before a moderator may accept an answer for them.
    package var absenceSeconds: Double = 30 * 86400

    /// How long a guess waits before its asker is reminded; 0 for never.
    package var reminderSeconds: Double = 3 * 86400
    package var searchLinks: [SearchLink] = SearchLink.usual
    /// The hosts to which pushes may be sent, with any port but 443. A first `*.` stands for any subdomain.
    package var pushHosts: [String] = [
        "fcm.googleapis.com", "jmt17.google.com", "*.push.services.mozilla.com", "*.push.apple.com",
        "*.notify.windows.com",
    ]

    package init() {}
}

extension Library {
    /// The same library, as whoever holds the token, or as a passer-by.
    package func acting(withToken token: String?) -> Library { acting(for: token.map(Caller.token) ?? .visitor) }

    /// For a server's own work on the host's files, which is not held to the limits on an upload.
    package func actingAsHost(limits: Limits) -> Library {
        var host: Library = self
        host.caller = .host
        host.options.limits = limits
        host.options.limits.isServed = true
        return host
    }

    /// The site's policy, and the caller's account; nil for a passer-by. It throws for a token that is not valid.
    package func identifyCaller() throws -> (account: (number: Int, name: String, role: Role)?, policy: SitePolicy) {
        try read { context in
            let account: (number: Int, name: String, role: Role)? = try context.access.person.map {
                ($0, try context.people.name(of: $0), context.access.role)
            }
            return (account: account, policy: try context.policy())
        }
    }
}

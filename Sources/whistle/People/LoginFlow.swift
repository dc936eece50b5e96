import WhistleClient

/// The server that someone is logging in to or out of, and what they gave with it.
struct LoginFlow {
    let server: ServerURL
    /// From a link.
    let query: Parameters
    let name: String?
    private let session: Session

    init(_ session: Session) throws {
        let words: [String] = session.input.operands.map(\.text)
        let addresses = words.filter { $0.includes("://") }
        let names = words.filter { !$0.includes("://") }
        let link: (server: ServerURL, rest: String)? = try addresses.first.map {
            try ServerURL.split($0, atLastOf: ["/login", "/signup", "/w/"])
        }
        guard let server: ServerURL = try link?.server ?? session.place().server, addresses.count <= 1, names.count <= 1
        else {
            throw Problem(
                .usage, "\(session.input.command.name) needs a server's address, starting with https:// or http://.",
                hint: "A folder has no logins. Usage: \(session.input.command.usage)")
        }
        self.session = session
        self.server = server
        name = names.first
        query = Parameters(urlEncoded: Array((link?.rest.splitOnce(at: "?")?.after ?? "").utf8))
    }

    var asVisitor: RemoteLibrary { get throws { try session.remote(server, token: nil) } }

    /// Saved before it is sent, so that running the command again after a lost reply gets the same login.
    func attempt() throws -> String {
        let attempt: String = try Logins().attempts?[server.description] ?? [UInt8].random(count: 20).hex
        try Logins.change { $0.attempts = ($0.attempts ?? [:]).merging([server.description: attempt]) { $1 } }
        return attempt
    }

    /// An account with no password and no other login would be shut for good, and its whistles with it.
    func checkNothingIsLost() async throws {
        guard !session.input.has(.anyway), let saved: Logins.Saved = try Logins()[server] else { return }
        do {
            let account: Account = try await session.remote(server, token: saved.token).perform(WhoAmI())
            guard !account.hasPassword, account.logins <= 1 || session.input.has(.everywhere) else { return }
            throw Problem(
                .invalidInput,
                "You are logged in to \(server) as \(account.name), who has no password to get back in with.",
                advice: "Set one first with \(command: "whistle password"), or add --force.")
        } catch let problem as Problem where problem.code == .unauthenticated {
            return
        }
    }

    func enter(token: String) async throws {
        let account: Account = try await session.remote(server, token: token).perform(WhoAmI())
        try await save(name: account.name, role: account.role, token: token)
    }

    func enter(_ login: Login) async throws { try await save(name: login.name, role: login.role, token: login.token) }

    private func save(name: String, role: Role, token: String) async throws {
        try Logins.change { logins in
            logins[server] = Logins.Saved(name: name, token: token)
            logins.current = server
            logins.attempts?[server.description] = nil
        }
        if let linked: ServerURL = try await session.publicURL(of: asVisitor), linked != server {
            try Logins.change { $0[server]?.publicURL = linked }
        }
        let place: Place = try session.usualPlace()
        let use: Text =
            place.server == server
            ? "Commands now use \(server, .bold), until you log out."
            : "Commands still use \(place, .bold), because WHISTLE_LIBRARY is set."
        try session.console.show(
            ["name": name, "role": role.rawValue, "server": server.description, "library": place.description],
            ["You are logged in to \(server) as \(name, .bold).", use])
        if case .folder = try session.usualPlace(forHost: true), place.server != nil {
            let folder: String = try session.usualPlace(forHost: true).description
            if try LocalPath(folder).exists() {
                session.console.note("For your own library, add --library \(folder.quotedForShell).")
            }
        }
        if try session.tokenFromEnvironment(for: server) != nil {
            session.console.warn("WHISTLE_TOKEN is set, and is used instead.")
        }
        if !server.isSecure, !server.isLoopback {
            session.console.warn("This is not HTTPS, so others on the network can read your login.")
        }
    }
}

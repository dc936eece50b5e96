import WhistleClient

extension Option {
    fileprivate static let withPassword: Option = Option("password", "Choose a password now.")
    fileprivate static let withToken: Option = Option("token", "Log in with a token, which it asks for.")
    fileprivate static let everywhere: Option = Option("everywhere", "End your logins on every device.")
    fileprivate static let anyway: Option = Option("force", "Give up the saved login even if it is your only way in.")
}

extension Command {
    static let signup: Command = Command(
        name: "signup", summary: "Make an account on a server, and log in.",
        details: "A name is enough. Where sign-up needs an invitation, give its link as the URL.",
        operands: [Operand("URL", .optional), Operand("NAME")], options: [.withPassword, .anyway],
        examples: ["signup https://whistle.example.org ada"]
    ) { session in
        let door: Door = try Door(session)
        guard let name: String = door.name else {
            throw Problem(.usage, "signup needs NAME.", hint: "Usage: \(signup.usage)")
        }
        try await door.checkNothingIsLost()
        let password: String? = session.input.has(.withPassword) ? try await session.askForNewPassword() : nil
        var request: SignUp = SignUp(name, password: password, invitation: door.query["invitation"])
        request.attempt = try door.attempt()
        try await door.enter(door.asVisitor.perform(request))
        if password == nil {
            session.console.note("This machine holds your only way in. Add another with `whistle password`.")
        }
    }

    static let login: Command = Command(
        name: "login", summary: "Log in to a server, and use it from now on.",
        details: """
            With a name, it asks for the password, or reads it from standard input. With a one-time link, it needs \
            neither. With only the address of a server that you have logged in to before, it goes back to that login.
            """, operands: [Operand("URL", .optional), Operand("NAME", .optional)], options: [.withToken, .anyway],
        examples: ["login https://whistle.example.org ada", "login 'https://whistle.example.org/login?code=CODE'"]
    ) { session in
        let door: Door = try Door(session)
        if let code: String = door.query["code"] {
            try await door.checkNothingIsLost()
            var request: UseLoginLink = UseLoginLink(code: code)
            request.attempt = try door.attempt()
            try await door.enter(door.asVisitor.perform(request))
        } else if session.input.has(.withToken) {
            try await door.checkNothingIsLost()
            try await door.enter(token: session.askForSecret("Token:").trimmed)
        } else if let name: String = door.name {
            try await door.checkNothingIsLost()
            try await door.enter(door.asVisitor.perform(LogIn(name, password: session.askForSecret("Password:"))))
        } else if let saved: Logins.Saved = try Logins()[door.server] {
            try await door.enter(token: saved.token)
        } else {
            throw Problem(
                .usage, "login needs your name, a login link or --token.",
                hint: "Usage: \(login.usage). If you are new there, use `whistle signup`.")
        }
    }

    static let logout: Command = Command(
        name: "logout", summary: "Log out of a server, and go back to your own library.",
        operands: [Operand("URL", .optional)], options: [.everywhere, .anyway], examples: ["logout"]
    ) { session in
        let door: Door = try Door(session)
        guard let token: String = try Logins()[door.server]?.token ?? session.token(for: door.server) else {
            throw Problem(
                .notFound, "You are not logged in to \(door.server).", hint: "`whistle whoami` says where you are.")
        }
        do {
            try await door.checkNothingIsLost()
            try await session.remote(door.server, token: token).perform(
                LogOut(everywhere: session.input.has(.everywhere)))
        } catch let problem as Problem where problem.code == .unauthenticated {
            session.console.note("The server had already ended this login.")
        } catch let problem as Problem where problem.code == .unreachable {
            guard session.input.has(.anyway) else {
                throw Problem(
                    .unreachable, problem.message, hint: "To forget the login without revoking it, add --force.")
            }
            session.console.warn("\(problem.message) The token is forgotten here, but not revoked.")
        }
        try session.remote(door.server, token: token).forgetWhatWasHeard()
        try Logins.forget(door.server)
        if case let waiting = try Outbox().items().count(where: { $0.server == door.server }), waiting > 0 {
            session.console.warn(
                "The outbox has \(counted(waiting, "item")) for that server, to sync when you log in again.")
        }
        let place: Place = try session.usualPlace()
        try session.console.show(
            ["server": door.server.description, "library": place.description],
            ["Logged out of \(door.server). Commands now use \(place, .bold)."])
    }
}

/// The server that someone is logging in to or out of, and what they gave with it.
private struct Door {
    let server: ServerURL
    /// From a link.
    let query: Parameters
    let name: String?
    private let session: Session

    init(_ session: Session) throws {
        let words: [String] = session.input.operands.map(\.text)
        let (addresses, names) = (words.filter { $0.includes("://") }, words.filter { !$0.includes("://") })
        let link: (server: ServerURL, rest: String)? = try addresses.first.map(ServerURL.split)
        guard let server: ServerURL = try link?.server ?? session.place().server, addresses.count <= 1, names.count <= 1
        else {
            throw Problem(
                .usage, "\(session.input.command.name) needs a server's address, starting with https:// or http://.",
                hint: "A folder has no logins. Usage: \(session.input.command.usage)")
        }
        (self.session, self.server, name) = (session, server, names.first)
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
                hint: "Set one first with `whistle password`, or add --force.")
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
            (logins[server], logins.current) = (Logins.Saved(name: name, token: token), server)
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

import WhistleClient

extension Option {
    fileprivate static let withPassword: Option = Option("password", "Choose a password now.")
    fileprivate static let withToken: Option = Option("token", "Log in with a token, which it asks for.")
    static let everywhere: Option = Option("everywhere", "End your logins on every device.")
    static let anyway: Option = Option("force", "Give up the saved login even if it is your only way in.")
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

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
        let flow = try LoginFlow(session)
        guard let name: String = flow.name else {
            throw Problem(.usage, "signup needs NAME.", hint: "Usage: \(signup.usage)")
        }
        try await flow.checkNothingIsLost()
        let password: String? = session.input.has(.withPassword) ? try await session.askForNewPassword() : nil
        var request = SignUp(name, password: password, invitation: flow.query["invitation"])
        request.attempt = try flow.attempt()
        try await flow.enter(flow.asVisitor.perform(request))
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
        let flow = try LoginFlow(session)
        if let code: String = flow.query["code"] {
            try await flow.checkNothingIsLost()
            var request = UseLoginLink(code: code)
            request.attempt = try flow.attempt()
            try await flow.enter(flow.asVisitor.perform(request))
        } else if session.input.has(.withToken) {
            try await flow.checkNothingIsLost()
            try await flow.enter(token: session.askForSecret("Token:").trimmed)
        } else if let name: String = flow.name {
            try await flow.checkNothingIsLost()
            try await flow.enter(flow.asVisitor.perform(LogIn(name, password: session.askForSecret("Password:"))))
        } else if let saved: Logins.Saved = try Logins()[flow.server] {
            try await flow.enter(token: saved.token)
        } else {
            throw Problem(
                .usage, "login needs your name, a login link or --token.",
                advice: "Usage: \(login.usage). If you are new there, use \(command: "whistle signup").")
        }
    }

    static let logout: Command = Command(
        name: "logout", summary: "Log out of a server, and go back to your own library.",
        operands: [Operand("URL", .optional)], options: [.everywhere, .anyway], examples: ["logout"]
    ) { session in
        let flow = try LoginFlow(session)
        guard let token: String = try Logins()[flow.server]?.token ?? session.token(for: flow.server) else {
            throw Problem(
                .notFound, "You are not logged in to \(flow.server).",
                advice: "\(command: "whistle whoami") says where you are.")
        }
        do {
            try await flow.checkNothingIsLost()
            try await session.remote(flow.server, token: token).perform(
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
        try session.remote(flow.server, token: token).forgetWhatWasHeard()
        try Logins.forget(flow.server)
        if case let waiting = try Outbox().items().count(where: { $0.server == flow.server }), waiting > 0 {
            session.console.warn(
                "The outbox has \(counted(waiting, "item")) for that server, to sync when you log in again.")
        }
        let place: Place = try session.usualPlace()
        try session.console.show(
            ["server": flow.server.description, "library": place.description],
            ["Logged out of \(flow.server). Commands now use \(place, .bold)."])
    }
}

import WhistleHTTP
import WhistleKit
import WhistleServer

extension Option {
    fileprivate static let listen: Option = Option(
        "listen", value: "HOST:PORT", "Where to listen, instead of the setting server.listen. Port 0 picks a free one.")
    fileprivate static let keepPublic: Option = Option(
        "keep-public", "The first time that others can reach it, leave the earlier uploads public.")
    fileprivate static let welcome: Option = Option(
        "welcome", "Make a new library members-only, and log a login link until its administrator has used one.")
}

extension Command {
    static let serve: Command = Command(
        name: "serve", summary: "Share a library: a web page, and an API for the other commands.",
        details: """
            Only this machine can reach it unless you say otherwise. Every command still works on the folder meanwhile. \
            It logs a line for each request to standard error. Ctrl-C or SIGTERM lets requests finish, then stops it.
            """, options: [.listen, .keepPublic, .welcome], examples: ["serve", "serve --listen 0.0.0.0:8737"]
    ) { session in
        let settings: Settings = try session.settings()
        let console: Console = session.console
        let address: ListenAddress =
            try session.input.value(.listen, expected: ListenAddress.form, ListenAddress.init) ?? settings.listen
        guard settings.server.userHeader == nil || !settings.server.proxies.isEmpty else {
            throw Problem(
                .invalidInput, "server.user-header is set, but server.proxy does not say whom to believe.",
                advice: "Run \(command: "whistle config set server.proxy ADDRESS") with the proxy's own address.")
        }
        let socket = try ListeningSocket(host: address.host, port: address.port)
        SQLiteDatabase.prepareForManyThreads()
        let library: Library = try await session.hostsLibrary(ifMissing: .create)
        if session.input.has(.welcome), try await library.perform(ListUsers(limit: 1)).items.isEmpty {
            var closed = ChangeSitePolicy()
            closed.access = .members
            try await library.perform(closed.updated(by: settings.policy))
        }
        try await session.carryOverPolicy(to: library)
        if !socket.address.isLoopback || settings.server.hosting.url != nil {
            try await session.meetNetwork(with: library)
        }
        let unfinished: Int = try await Interruption.cancelling {
            try await offload { cancellation in
                let server = try Server(
                    library, on: socket, options: settings.server,
                    decoder: WorkerDecoder(program: "/proc/self/exe", options: settings.server), log: console.log)
                let announcement = Announcement(
                    library: library, socket: socket, options: settings.server, welcomes: session.input.has(.welcome))
                let address: ServerAddress? = try ServerAddress(announcing: announcement.publicURL, in: library.folder)
                defer { address?.withdraw() }
                try announcement.show(on: console)
                while !cancellation.isCancelled { try? cancellation.sleep(seconds: 3600) }
                return server.stop()
            }
        }
        // Being asked to stop is how a server ends well.
        Interruption.forget()
        if unfinished > 0 { console.warn("Stopped with \(counted(unfinished, "request")) unfinished.") }
    }
}

extension Session {
    fileprivate func meetNetwork(with library: Library) async throws {
        guard let count: Int = try library.whistlesAwaitingNetwork() else { return }
        let whistles: String = counted(count, "public whistle")
        var keeps: Bool = count == 0 || input.has(.keepPublic)
        if try !input.has(.listen) || settings().server.hosting.url != nil,
            try library.wasServed(underSettingsFrom: SettingsFile.usualPath)
        {
            keeps = true
        }
        if !keeps, try mustAsk, let keyboard: Keyboard = try console.keyboard {
            keeps = try await keyboard.agrees(
                to: "Until now only this machine could reach the \(whistles) here. Let others hear what is public?",
                on: console)
        }
        try library.meetNetwork(keepingPublic: keeps)
        if keeps { return }
        console.log(
            """
            Made \(whistles) private, since this library is new to the network. \
            Each owner can publish theirs again with: \(suggested("edit --undo"))\n
            """
        )
    }
}

/// What a host should know before anyone connects.
private struct Announcement {
    let library: Library
    let socket: ListeningSocket
    let options: ServerOptions
    let welcomes: Bool

    var publicURL: String { options.hosting.url?.description ?? urls[0] }

    /// A link in a log lets in whoever reads it, so it is put there only while the administrator has no other way in.
    private var needsLoginLinkInLog: Bool {
        get throws {
            guard welcomes, options.userHeader == nil else { return false }
            let host: Account = try library.run(WhoAmI())
            return host.role == .admin && host.logins == 0 && !host.hasPassword
        }
    }

    private var urls: [String] {
        let hosts: [String] =
            socket.address.isWildcard ? IPAddress.ofThisMachine.map(\.host) + ["127.0.0.1"] : [socket.address.host]
        return hosts.map { "http://\($0):\(socket.port)" }
    }

    func show(on console: Console) throws {
        let census: [Visibility: Int] = try library.census()
        let policy: SitePolicy = try library.run(GetSitePolicy())
        let audience: String = policy.access == .everyone ? visitors : "its members only"
        let counts: [String] =
            Visibility.all.dropFirst().map { "\(census[$0] ?? 0) \($0)" }
            + [census[.channel].map { "\($0) in private channels" }].compactMap { $0 }
        let signUp: [SignUpPolicy: String] = [
            .open: policy.access == .everyone
                ? "Any of them can sign up and post" : "Anyone can sign up, and so become one",
            .invite: "Signing up needs an invitation",
            .closed: "Sign-up is closed",
        ]
        var lines: [Text] = [
            "Serving \(library.name) at \(urls[0], .bold)",
            """
            \(counted(census[.public] ?? 0, "whistle is", "whistles are"), .bold) \("public", .bold) \
            (\(counts.joined(separator: ", "))), and can be heard by \(audience).
            """,
            "\(signUp[policy.signUp] ?? "") (`whistle site --signup` changes that).",
        ]
        if urls.count > 1 { lines.append("It is also at \(urls.dropFirst().joined(separator: " and "))") }
        if try console.terminalWidth != nil || needsLoginLinkInLog, !console.printsJSON {
            let code: OneTimeCode = try library.run(IssueLoginLink(for: library.user))
            let base: String = options.hosting.url?.description ?? urls[urls.count - 1]
            lines.append("To open it as \(library.user), with your private whistles: \(base + code.path, .cyan)")
        }
        try console.show(
            JSONWithExtraKeys(
                nil,
                [
                    "url": urls[0], "publicURL": options.hosting.url, "library": library.folder.description,
                    "publicWhistles": census[.public] ?? 0, "audience": audience, "signUp": policy.signUp,
                ]), lines)
        if options.hosting.url?.isSecure == true, options.hosting.pushSubject(contact: policy.contact) == nil {
            console.warn(Hosting.adviceOnPushSubject)
        }
        if options.hosting.url?.isSecure == true, options.proxies.isEmpty {
            console.warn("server.proxy is not set, so everyone behind the proxy shares one address's rate limits.")
        }
    }

    private var visitors: String {
        let direct: String =
            socket.address.isLoopback
            ? "people on this machine" : "anyone who can reach this machine's port \(socket.port)"
        return options.hosting.url.map { "\(direct), and anyone who can reach \($0)" } ?? direct
            + (socket.address.isLoopback ? " only" : "")
    }
}

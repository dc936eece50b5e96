import WhistleClient
import WhistleServer

extension Option {
    fileprivate static let role: Option = Option(
        "role", value: "ROLE", "What they may do.", completing: .oneOf(Role.all))
    fileprivate static let revoke: Option = Option("revoke", "End all of their logins instead.")
    static let uses: Option = Option("uses", value: "N", "How many people can join with the invitation.")
    static let expires: Option = Option("expires", value: "TIME", "How long it lasts, such as 2h or 30d.")
    fileprivate static let toChannel: Option = Option("channel", value: "NAME", "A channel of yours that they join.")
    fileprivate static let reset: Option = Option("reset", "Also end their other logins, and remove their password.")
}

extension Command {
    static let users: Command = Command(
        name: "users", summary: "Look after the accounts on a library that you serve.",
        details: "These use your own library's folder, even while you are logged in to a server.",
        examples: ["users", "users add bo"], run: listUsers)

    static let usersList: Command = Command(
        name: "users list", summary: "List everyone whom the library knows.", examples: ["users list"], run: listUsers)

    static let usersAdd: Command = Command(
        name: "users add", summary: "Make an account, and print its token.", operands: [Operand("NAME")],
        options: [.role], examples: ["users add bo", "users add cy --role admin"]
    ) { session in
        let request = AddUser(session.operand(0), role: try session.input.choice(.role))
        let login: Login = try await session.library(ifMissing: .create, forHost: true).perform(request)
        session.console.note("Added \(login.name, .bold) to the library \(try session.placeName(forHost: true)).")
        try session.show(login)
    }

    static let usersRemove: Command = Command(
        name: "users remove", summary: "Close an account. Its whistles, guesses and name stay.",
        details: "Its logins, password, follows and inbox go. `users link` or `users token` opens it again.",
        operands: [Operand("NAME")], options: [.yes], examples: ["users remove bo"]
    ) { session in
        try await session.confirm(
            "Close the account of \(session.operand(0)), with its logins, password, follows and inbox?")
        let account: Account = try await session.library(forHost: true).perform(
            RemoveUser(session.operand(0)))
        try session.console.show(
            account, ["\(account.name, .bold) can no longer log in. Their whistles and guesses stay."])
        if account.storedBytes > 0, try session.place(forHost: true).server == nil {
            let library: String = try session.place(forHost: true).description.quotedForShell
            session.console.note(
                "To delete all of it: whistle delete-account --library \(library) --as=\(account.name.quotedForShell)")
        }
    }

    static let usersToken: Command = Command(
        name: "users token", summary: "Make another token for someone, or revoke all of theirs.",
        operands: [Operand("NAME")], options: [.revoke], examples: ["users token bo", "users token bo --revoke"]
    ) { session in
        let service: any WhistleService = try await session.library(forHost: true)
        let name: String = session.operand(0)
        guard session.input.has(.revoke) else { return try session.show(await service.perform(IssueToken(for: name))) }
        let result: Revocation = try await service.perform(RevokeTokens(of: name))
        try session.console.show(result, ["Revoked \(counted(result.revoked, "login")) of \(name, .bold)."])
    }

    static let usersLink: Command = Command(
        name: "users link", summary: "Make a link that logs someone in as themselves, once.",
        details: "It is for you as the host, or for someone who has lost their login. It lasts three days.",
        operands: [Operand("NAME")], options: [.reset], examples: ["users link bo", "users link bo --reset"]
    ) { session in
        let service: any WhistleService = try await session.library(forHost: true)
        var request = IssueLoginLink(for: session.operand(0))
        request.reset = session.input.has(.reset) ? true : nil
        try await session.show(service.perform(request), from: service, use: "login LINK")
    }

    static let usersDropHistory: Command = Command(
        name: "users drop-history", summary: "Free the room that someone's earlier revisions and saved replies take.",
        details: "Their whistles stay as they are, but their past edits can no longer be undone.",
        operands: [Operand("NAME")], options: [.yes], examples: ["users drop-history bo"]
    ) { session in
        try await session.confirm(
            "Drop the history of \(session.operand(0))? Their edits can then no longer be undone.")
        let account: Account = try await session.library(forHost: true).perform(
            DropHistory(of: session.operand(0)))
        try session.console.show(account, ["\(account.name, .bold) now has \(account.usageText)."])
    }

    static let usersInvite: Command = Command(
        name: "users invite", summary: "Make a link that people can sign up with.",
        details:
            "Unless you say otherwise, it is for one person and lasts two weeks. A terminal also shows it as a QR code.",
        options: [.uses, .expires, .toChannel],
        examples: ["users invite", "users invite --uses 40 --expires 7d --channel choir"]
    ) { session in
        var request = Invite()
        request.uses = try session.input.count(.uses)
        request.seconds = try session.input.lifetime()
        request.channel = session.input.text(.toChannel)
        let service: any WhistleService = try await session.library(ifMissing: .create, forHost: true)
        try await session.show(
            service.perform(request), from: service, use: "signup LINK NAME", times: request.uses ?? 1)
        if try await service.perform(DescribeLibrary()).signUp == .closed {
            session.console.warn("Sign-up is closed, so nobody can join with it until `whistle site --signup invite`.")
        }
    }

    static let usersRecover: Command = Command(
        name: "users recover", summary: "As an administrator, make a link for someone who is locked out.",
        details:
            "Using it ends their other logins and their password, and their account always shows that you made it.",
        operands: [Operand("NAME")], examples: ["users recover bo --library https://whistle.example.org"]
    ) { session in
        let service: any WhistleService = try await session.library(forHost: true)
        try await session.show(
            service.perform(IssueRecoveryLink(for: session.operand(0))), from: service, use: "login LINK")
    }

    static let usersInvitations: Command = Command(
        name: "users invitations", summary: "List the invitations that can still be used, with their links.",
        examples: ["users invitations"]
    ) { session in
        let service: any WhistleService = try await session.library(forHost: true)
        let address: String = try await session.address(of: service)
        for invitation in try await service.all(ListInvitations()) {
            let link: String? = invitation.path.map { address + $0 }
            let places: String = counted(invitation.usesLeft ?? 1, "place")
            let channel: String = invitation.channel.map { ", in " + $0 } ?? ""
            let facts: String =
                "from \(invitation.madeBy), until \(invitation.expiresAt.localText): \(places) left\(channel)"
            try session.console.show(
                JSONWithExtraKeys(invitation, ["link": link]),
                ["\(invitation.id, .cyan)  \(facts)\(link.map { "  " + $0 } ?? "")"])
        }
    }

    static let usersUninvite: Command = Command(
        name: "users uninvite", summary: "Revoke an invitation.", operands: [Operand("NUMBER")],
        examples: ["users uninvite 12"]
    ) { session in
        guard let number: Int = Int(session.operand(0)) else {
            throw Problem(
                .usage, "'\(session.operand(0))' is not an invitation's number.",
                advice: "\(command: "whistle users invitations") lists them.")
        }
        try session.console.show(
            await session.library(forHost: true).perform(RevokeInvitation(number)), ["Revoked invitation \(number)."])
    }

    static let usersRole: Command = Command(
        name: "users role", summary: "Make someone a member, a moderator or an admin.",
        operands: [Operand("NAME"), Operand("ROLE")], examples: ["users role bo moderator"]
    ) { session in
        let request = SetRole(
            of: session.operand(0), to: Role(rawValue: session.operand(1).lowercased()))
        let account: Account = try await session.library(forHost: true).perform(request)
        try session.console.show(account, ["\(account.name, .bold) has the role \(account.role)."])
    }

    @Sendable private static func listUsers(_ session: Session) async throws {
        let accounts: [Account] = try await session.library(forHost: true).all(ListUsers())
        let columns: [Table.Column] = [
            .init(title: "NAME", leastWidth: 16), .init(title: "ROLE"), .init(title: "LOGINS", alignsRight: true),
            .init(title: "PASSWORD", dropOrder: 2), .init(title: "STORED", alignsRight: true, dropOrder: 1),
        ]
        try session.console.show(accounts, in: columns) {
            [
                "\($0.name, .bold)", "\($0.standing)", "\($0.logins)", "\($0.hasPassword ? "yes" : "no")",
                "\(ByteCount.text($0.usedBytes))",
            ]
        }
    }
}

extension Session {
    fileprivate func show(_ login: Login) throws {
        try console.show(login, ["\(login.token)"])
        console.note("This token is shown only now. It is for `whistle login URL --token`, or WHISTLE_TOKEN.")
    }

    fileprivate func show(_ code: OneTimeCode, from service: any WhistleService, use: String, times: Int = 1)
        async throws
    {
        try await showLink(code, path: code.path, from: service)
        let uses: String = times == 1 ? "once" : "\(times) times"
        console.note(
            "It works \(uses), until \(code.expiresAt?.localText ?? "used"): in a browser, or as `whistle \(use)`.")
    }

    /// Prints a link into the site, with its QR code.
    func showLink(_ record: some Encodable, path: String, from service: any WhistleService) async throws {
        let link: String = try await address(of: service) + path
        try console.show(JSONWithExtraKeys(record, ["link": link]), ["\(link)"])
        try console.showQRCode(of: link)
        if try await publicURL(of: service) == nil {
            console.note("If people reach the server at another address, put that in the setting server.url.")
        }
    }

    /// What the links into the site start with.
    func address(of service: any WhistleService) async throws -> String {
        try await (publicURL(of: service) ?? runningURL(of: service)).description
    }

    /// Where a folder is being served, or failing that, where it would be.
    func runningURL(of service: any WhistleService) throws -> ServerURL {
        try (service as? Library).flatMap { try ServerAddress.ofRunningServer(in: $0.folder) } ?? settings().listen.url
    }
}

extension Input {
    /// In seconds, from `--expires`.
    func lifetime() throws -> Double? {
        try value(.expires, expected: "a time with its unit, such as 2h or 30d") {
            $0.last?.isLetter == true ? TimeSpan.parse($0) : nil
        }
    }
}

extension Console {
    /// Only on a terminal with room for it. Each line holds two rows.
    func showQRCode(of link: String) throws {
        guard let width: Int = terminalWidth, !printsJSON, case let rows = try QRCode(link).rows, rows.count <= width
        else { return }
        try print(
            rows.split(intoRunsOf: 2).map { pair in
                let halves: String = pair[0].indices.map {
                    [" ", "▀", "▄", "█"][(pair[0][$0] ? 1 : 0) + (pair[pair.count - 1][$0] ? 2 : 0)]
                }.joined()
                return "\(halves, .blackOnWhite)"
            })
    }
}

extension Account {
    fileprivate var standing: String {
        if isRemoved { return "removed" }
        return isBanned ? "banned" : role.rawValue
    }
}

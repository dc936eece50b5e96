import WhistleClient

extension Command {
    static let whoami: Command = Command(
        name: "whoami", summary: "Say which library commands use, and as whom.", examples: ["whoami"]
    ) { session in
        let place: Place = try session.place()
        let service: any WhistleService = try await session.library()
        var account: Account? = nil
        var name: String? = (service as? Library)?.user
        do {
            if try place.server.map(session.token) != .some(nil) { account = try await service.perform(WhoAmI()) }
        } catch let problem as Problem where problem.code == .unreachable {
            name = try place.server.flatMap(session.accountName)
            session.console.warn(problem.message)
        } catch let problem as Problem where problem.code == .notFound {
            // On a folder, someone is known by their first write.
        }
        let who: Text = (account?.name ?? name).map { "as \($0, .bold)" } ?? "without logging in"
        try session.console.show(
            JSONWithExtraKeys(
                account ?? JSONWithExtraKeys(nil, ["name": name]) as any Encodable, ["library": place.description]),
            ["Commands use \(place, .bold), \(who)."]
                + Text.labelled(account?.entries(isRemote: place.server != nil) ?? [], width: session.console.textWidth)
        )
        for recovery in account?.recoveries ?? [] {
            session.console.warn(
                """
                A recovery link from \(recovery.administrator ?? "an administrator") was used to log in as you at \
                \(recovery.usedAt.localText). If you did not open it yourself, \
                someone else may have heard your private whistles.
                """
            )
        }
    }

    static let password: Command = Command(
        name: "password", summary: "Set your password, so that you can log in from anywhere.",
        details: """
            It asks for one, or reads it from standard input. On a server, replacing a password takes the current one first, \
            and ends your other logins.
            """,
        examples: ["password"]
    ) { session in
        let service: any WhistleService = try await session.library()
        let before: Account = try await service.perform(WhoAmI())
        let current: String? =
            before.hasPassword && service is RemoteLibrary ? try await session.askForSecret("Current password:") : nil
        let account: Account = try await service.perform(SetPassword(session.askForNewPassword(), replacing: current))
        try session.console.show(
            account,
            [
                "The password of \(account.name, .bold) is set.\(before.hasPassword ? " Your other logins have ended." : "")"
            ])
    }

    static let rename: Command = Command(
        name: "rename", summary: "Change your name.", details: "Nobody else can take the old one.",
        operands: [Operand("NAME")], examples: ["rename 'Ada L'"]
    ) { session in
        let account: Account = try await session.library().perform(Rename(to: session.operand(0)))
        if let server: ServerURL = try session.place().server, try session.accountName(on: server) != nil {
            try Logins.change { $0[server]?.name = account.name }
        }
        try session.console.show(account, ["You are now \(account.name, .bold)."])
    }

    static let deleteAccount: Command = Command(
        name: "delete-account", summary: "Delete your account and your whistles, for good.",
        details: """
            It says what will go and asks first. Your guesses, votes and messages go too, but accepted answers stay without a name, \
            and your channels pass to another member. `whistle export` saves a copy beforehand.
            """, options: [.yes], examples: ["delete-account"]
    ) { session in
        let service: any WhistleService = try await session.library()
        let name: String = try await service.perform(WhoAmI()).name
        let place: Place = try session.place()
        func losses(_ doomed: DeleteAccount.Response) -> String {
            """
            the account \(doomed.name) at \(place), with \(counted(doomed.whistles, "whistle")) \
            (\(ByteCount.text(doomed.bytes))) and \(counted(doomed.messages, "message"))
            """
        }
        if !session.input.has(.yes) {
            try await session.console.confirmDeleting(losses(service.perform(DeleteAccount(name, dryRun: true))))
        }
        let deleted: DeleteAccount.Response = try await service.perform(DeleteAccount(name))
        if let server: ServerURL = place.server {
            try session.remote(server).forgetWhatWasHeard()
            if try session.accountName(on: server) != nil { try Logins.forget(server) }
        }
        try session.console.show(deleted, ["Deleted \(losses(deleted))."])
    }

    static let profile: Command = Command(
        name: "profile", summary: "Show someone's latest whistles and accepted answers.",
        details: "For all of them, use `list --user` and `list --solved-by`.", operands: [Operand("NAME", .optional)],
        examples: ["profile", "profile bo"]
    ) { session in
        let service: any WhistleService = try await session.library()
        let name: String =
            if let typed: String = session.input.operands.first?.text { typed } else {
                try await service.perform(WhoAmI()).name
            }
        let profile: Profile = try await service.perform(GetProfile(of: name))
        var solvedBy = ListWhistles(limit: 10)
        solvedBy.solvedBy = name
        let asked: [Whistle] = try await service.perform(ListWhistles(user: name, limit: 10)).items
        let solved: [Whistle] = try await service.perform(solvedBy).items
        let since: String = profile.joinedAt.map { ", here since \($0.localText.prefix(10))" } ?? ""
        try session.console.show(
            JSONWithExtraKeys(profile, ["latestWhistles": asked, "latestAnswers": solved]),
            [
                "\(profile.name, .bold)\(since)\(profile.followed ? " (followed)" : "")", "",
                "\(counted(profile.answers, "accepted answer"), .bold)",
            ]
                + solved.map { "  \($0.id, .cyan)  \($0.answer?.title ?? ""), for \($0.owner)" }
                + ["", "\(counted(profile.whistles, "whistle"), .bold)"]
                + asked.map {
                    "  \($0.id, .cyan)  \($0.displayName)\($0.answer.map { "  ✓ " + $0.title } ?? "", .green)"
                })
    }
}

extension Account {
    fileprivate func entries(isRemote: Bool) -> [(String, String)] {
        let stored: String =
            ByteCount.text(usedBytes) + (isRemote ? quota.map { " of " + ByteCount.text($0) } ?? "" : "")
        return [("Role", isBanned ? "banned" : role.rawValue), ("Stored", stored)]
            + (isRemote ? [("Password", hasPassword ? "set" : "none; add one with `whistle password`")] : [])
    }
}

extension Session {
    /// Unseen on a terminal, and otherwise the first line of standard input. Never an argument, which others can see.
    func askForSecret(_ question: Text) async throws -> String {
        let reply: String? = try await Interruption.cancelling { [console] in
            try await Keyboard.standardInput().askUnseen(question, on: console)
        }
        guard let reply, !reply.isEmpty else {
            throw Problem(.invalidInput, "Nothing was typed.", hint: "Type it when asked, or pipe it in.")
        }
        return reply
    }

    func askForNewPassword() async throws -> String {
        let password: String = try await askForSecret("New password:")
        guard try Keyboard.standardInput().isTerminal, try await askForSecret("Again:") != password else {
            return password
        }
        throw Problem(.invalidInput, "The two passwords differ.", hint: "Nothing was changed. Try again.")
    }
}

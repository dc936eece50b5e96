import Glibc
import WhistleHTTP
import WhistleKit

extension Option {
    fileprivate static let address: Option = Option(
        "address", value: "HOST", "The name or the address at which people will reach this machine.")
    fileprivate static let administrator: Option = Option("admin", value: "NAME", "Your own nickname on the site.")
    fileprivate static let backupFolder: Option = Option(
        "backup", value: "FOLDER", "Where the daily backups go.", completing: .folders)
    fileprivate static let libraryFolder: Option = Option(
        "store", value: "FOLDER", "Where a new site keeps its library, if not in /var/lib/whistle.",
        completing: .folders)
    fileprivate static let musicFolder: Option = Option(
        "music", value: "FOLDER", "Your music, which the site learns and follows.", completing: .folders)
    fileprivate static let goAhead: Option = Option("yes", letter: "y", "Ask nothing, and go ahead.")
    static let systemRoot: Option = Option(
        "root", value: "FOLDER", "Use the system whose files are under this folder, and start no service.",
        completing: .folders)
}

extension Command {
    static let setup: Command = Command(
        name: "setup", summary: "Turn the installed package into a running HTTPS site.",
        details: """
            Run it as root, with Caddy installed. On a terminal it asks for what the options leave out, shows what it will \
            change, and asks before it does. It can be run again, and leaves alone any file that someone has edited.
            """,
        options: Setting.policy.map(\.option) + [
            .address, .administrator, .backupFolder, .libraryFolder, .musicFolder, .uses, .dryRun, .goAhead,
            .systemRoot,
        ],
        examples: ["setup", "setup --name 'Tuesday Choir' --address choir.example.org --admin ada --yes"]
    ) { session in
        let input: Input = session.input
        let console: Console = session.console
        let service = try ServiceHome(root: input.path(.systemRoot)?.absolute() ?? "/")
        for obstacle in try service.obstaclesToSetup() {
            guard input.has(.dryRun) else { throw obstacle }
            console.warn(obstacle.description)
        }
        guard !input.has(.library) else {
            throw Problem(
                .usage, "setup uses the service's own library.",
                hint: "To choose where that is kept, give --store FOLDER instead.")
        }
        var invite = Invite()
        invite.uses = try input.count(.uses) ?? 30
        try invite.requireWithinLimits()
        let keyboard: Keyboard? =
            input.has(.goAhead) || console.printsJSON || isatty(0) != 1 ? nil : try Keyboard.standardInput()
        let library: Library = try await service.library(creating: false)
        let answers: SetupPlan.Answers = try await SetupInterview(session: session, keyboard: keyboard).answers(
            for: service, library)
        let plan = try await SetupPlan(answers, for: service, library: library)
        for step in plan.steps where !console.printsJSON {
            try console.print(
                ["- \(step.summary)"]
                    + (input.has(.dryRun) ? step.text ?? "" : "").lines.dropLast().map { "    \($0, .dim)" })
        }
        plan.warnings.forEach(console.warn)
        let changes: [String] = plan.steps.map(\.summary)
        if input.has(.dryRun) {
            return try console.show(JSONWithExtraKeys(nil, ["changes": changes]), ["Nothing was changed."])
        }
        if let keyboard, try await keyboard.ask("Go ahead? [y/N]", on: console)?.lowercased().hasPrefix("y") != true {
            return console.note("Nothing was changed.")
        }
        for step in plan.steps { try await step.run() }

        let host: Library = try await service.library(as: answers.administrator, creating: true)
        defer { host.settle() }
        let login: String = try await answers.url.description + host.perform(IssueLoginLink(for: host.user)).path
        // A second run leaves an open invitation to do its work.
        let isWanted: Bool = try await host.all(ListInvitations()).isEmpty || input.has(.uses)
        let needsInvitation: Bool = try await host.perform(GetSitePolicy()).signUp != .closed && isWanted
        let invitation: String? = needsInvitation ? try await answers.url.description + host.perform(invite).path : nil
        let trust: String? = answers.url.isPublic ? nil : "http://\(answers.url.host)\(answers.url.path)/trust"
        var lines: [Text] = ["", "The site is at \(answers.url, .bold). `sudo whistle doctor` checks it."]
        if let trust { lines.append("It has no public name, so each device must first open \(trust, .cyan)") }
        lines.append("Log in as \(host.user), once, within three days: \(login, .cyan)")
        if let invitation {
            lines.append("Invite up to \(invite.uses ?? 1) people, within two weeks: \(invitation, .cyan)")
        }
        try console.show(
            JSONWithExtraKeys(
                nil, ["changes": changes, "url": answers.url, "login": login, "invitation": invitation, "trust": trust]),
            lines)
        try invitation.map(console.showQRCode)
    }
}

extension ServiceHome {
    fileprivate func obstaclesToSetup() throws -> [Problem] {
        let isInstalled: Bool = try home.exists() && (root != "/" || LocalPath("/run/systemd/system").exists())
        let needsRoot = Problem(
            .forbidden, "Only root can set up the service, or see what it has already.",
            advice: "Run \(command: "sudo whistle setup").")
        let needsPackage = Problem(
            .notFound, "This needs systemd, and Whistle's Debian package, which makes \(home).",
            advice: "Install the package that scripts/package builds, or run \(command: "whistle serve") yourself.")
        let needsCaddy = Problem(
            .missingProgram, "HTTPS needs Caddy, which is not installed.",
            advice: "Run \(command: "sudo apt install caddy") first.")
        let obstacles: [Problem?] = [
            root == "/" && geteuid() != 0 ? needsRoot : nil, isInstalled ? nil : needsPackage,
            ChildProcess.find("caddy") == nil ? needsCaddy : nil,
        ]
        return obstacles.compactMap { $0 }
    }
}

/// Takes each answer from an option, or else from the keyboard, or else from how things are now.
private struct SetupInterview {
    let session: Session
    let keyboard: Keyboard?

    func answers(for service: ServiceHome, _ library: Library) async throws -> SetupPlan.Answers {
        let now: SitePolicy = try library.policy(afterCarryingOver: service.settings().policy)
        let people: [Account] = try await library.all(ListUsers())
        var policy: ChangeSitePolicy = try session.input.policyChanges()
        policy.name = try await answer(Option("name", ""), "What is the site called?", usually: now.name) { $0 }
        // A library that is in use stays as open as it is, unless its host says otherwise.
        let usualAccess: SiteAccess =
            try people.isEmpty && service.settings().policy.access == nil && now == SitePolicy() ? .members : now.access
        policy.access = try await answer(
            Option("access", ""), "Who can listen, members or everyone?", usually: usualAccess.rawValue
        ) { text in
            SiteAccess.all.first { $0.rawValue == text.lowercased() }
        }
        let usualHost: String? =
            try service.settings().server.hosting.url?.description ?? IPAddress.ofThisMachine.first?.host
        let url: ServerURL = try await answer(
            .address, "At what name or address will people reach it? A public name must point here.", usually: usualHost
        ) { text in
            let rest: Substring = text.trimmingPrefix("http://").trimmingPrefix("https://")
            // It goes into Caddy's file, where other characters have meanings.
            return rest.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || ".-_~:[]/".contains($0)) }
                ? try? ServerURL("https://" + rest) : nil
        }
        let usualName: String? =
            people.first { $0.role == .admin && $0.name != ServiceHome.user }?.name ?? environmentVariable("SUDO_USER")
        let administrator: String = try await answer(
            .administrator, "What is your own nickname?", usually: usualName ?? "host"
        ) { $0.count <= 40 ? $0.nonEmpty : nil }
        let earlier: Substring? = try SetupFile.backupUnit(for: "", under: service.root).path.textIfPresent()?.lines
            .last { $0.hasPrefix(SetupFile.backupVariable) }?.dropFirst(SetupFile.backupVariable.count)
        let folder: String = try await answer(
            .backupFolder, "Where do backups go? Give a full path with no spaces, best on another disk.",
            usually: earlier.map(String.init) ?? "/var/backups/whistle"
        ) { text in
            text.hasPrefix("/") && text.allSatisfy { $0.isLetter || $0.isNumber || "/._-".contains($0) } ? text : nil
        }
        return try SetupPlan.Answers(
            policy: policy, url: url, administrator: administrator, backupFolder: folder,
            libraryFolder: libraryFolder(for: service, isInUse: !people.isEmpty), musicFolder: musicFolder(for: service)
        )
    }

    private func libraryFolder(for service: ServiceHome, isInUse: Bool) throws -> String? {
        guard let folder: String = try session.input.path(.libraryFolder)?.absolute().description else { return nil }
        if try folder == service.libraryPath() { return folder }
        guard !isInUse else {
            throw Problem(
                .alreadyExists, "The site already has its library in \(try service.libraryPath()).",
                hint:
                    "To move it, stop the service, move that folder, set library in \(service.settingsPath), and run this again."
            )
        }
        // The nightly backup and the host's own commands run as the service's user, who cannot enter a home folder.
        guard !ServiceFolders.isHidden(folder), try service.place(of: folder).status() == nil else {
            throw Problem(
                .invalidInput, "A new library cannot be made in \(folder).",
                hint:
                    "Name a folder that is not there yet, outside the home and temporary folders, such as /srv/whistle."
            )
        }
        return folder
    }

    private func musicFolder(for service: ServiceHome) throws -> String? {
        guard let typed: LocalPath = session.input.path(.musicFolder) else { return nil }
        // A dry run without root cannot look into someone's home.
        if typed.isAbsolute, access(typed.cString, F_OK) != 0, errno == EACCES { return typed.description }
        let folder: String = try typed.absolute().description
        guard try service.place(of: folder).status()?.kind == .folder else {
            throw Problem(
                .notFound, "There is no folder \(folder).", hint: "Check its name, and that its disk is mounted.")
        }
        return folder
    }

    private func answer<Value>(_ option: Option, _ question: String, usually usual: String?, _ read: (String) -> Value?)
        async throws -> Value
    {
        var text: String? = session.input.text(option)
        while let keyboard, text.flatMap(read) == nil {
            if let text { session.console.warn("'\(text)' will not do.") }
            guard
                let reply: String = try await keyboard.ask(
                    "\(question) \(usual.map { "[\($0)]" } ?? "", .dim)", on: session.console)
            else {
                throw Problem.cancelled
            }
            text = reply.nonEmpty ?? usual
        }
        guard let value: Value = (text ?? usual).flatMap(read) else {
            throw Problem(
                .usage, "--\(option.name) \(text.map { "cannot be '\($0)'" } ?? "is needed").", hint: question)
        }
        return value
    }
}

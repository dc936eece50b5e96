import WhistleHTTP
import WhistleKit

/// What `setup` has to change to make a site, found by looking at what is there.
struct SetupPlan {
    struct Answers {
        var policy: ChangeSitePolicy
        var url: ServerURL
        var administrator: String
        var backupFolder: String
        /// Nil leaves each of these as it is.
        var libraryFolder: String?
        var musicFolder: String?
    }

    struct Step {
        let summary: String
        /// What it writes.
        var text: String?
        let run: () async throws -> Void
    }

    private(set) var steps: [Step] = []
    /// What is left as someone else made it.
    private(set) var warnings: [String] = []
    private let service: ServiceHome

    private var isThisSystem: Bool { service.root == "/" }

    init(_ answers: Answers, for service: ServiceHome, library: Library) async throws {
        self.service = service
        try planCaddy(for: answers.url)
        try planDefaultName(for: answers.url)
        let stepsForCaddy: Int = steps.count
        try await planFolders(answers, library)
        try planSettings(answers)
        let needsRestart: Bool = steps.count > stepsForCaddy
        try await planLibrary(answers, library)
        try planBackup(to: answers.backupFolder, of: answers.libraryFolder ?? service.libraryPath())
        guard isThisSystem else { return }
        let commands: [String] = [
            "daemon-reload", "enable whistle caddy whistle-backup.timer",
            "\(needsRestart ? "restart" : "start") whistle",
            "reload-or-restart caddy", "start whistle-backup.timer", "start --no-block whistle-backup",
        ]
        steps += commands.map { command in
            Step(summary: "Run systemctl \(command)") {
                try runSystemProgram(["systemctl"] + command.split(separator: " ").map(String.init))
            }
        }
    }

    private mutating func planCaddy(for url: ServerURL) throws {
        let listen: ListenAddress = try service.settings().listen
        let upstream: String =
            IPAddress(listen.host)?.isWildcard == true ? "127.0.0.1:\(listen.port)" : listen.description
        let site: SetupFile = SetupFile.caddySite(for: url, upstream: upstream, under: service.root)
        let caddyfile: LocalPath = service.caddyfile.path
        let line: String = "import \(site.path.name)"
        let before: String = try caddyfile.textIfPresent() ?? ""
        let isImported: Bool = before.lines.contains { $0.trimmed == line }
        if try site.state() == .current, isImported { return }
        let written: String? = try site.path.textIfPresent()
        if try site.state() == .someoneElses {
            guard written?.includes(url.authority) == true else {
                throw Problem(
                    .alreadyExists, "\(site.path) has been edited, and does not serve \(url).",
                    hint: "Put the address in it, or delete it, and run this again.")
            }
            return warnings.append("\(site.path) has been edited, so it is left as it is.")
        }
        // Caddy cannot read a file that imports a missing one.
        let isReadable: Bool = !before.isEmpty && (written != nil || !isImported)
        let isOursAlready: Bool = written?.includes("//\(url.host)") == true
        if isReadable, !isOursAlready, ChildProcess.find("caddy") != nil,
            try runSystemProgram(["caddy", "adapt", "--adapter", "caddyfile", "--config", caddyfile.description])
                .lowercased().includes("\"\(url.host)\"")
        {
            throw Problem(
                .alreadyExists, "Caddy already has a site at \(url.host).",
                hint: "Choose another name, or take that site out of \(caddyfile).")
        }
        let summary: String = "Write \(site.path)" + (isImported ? "" : ", and add '\(line)' to \(caddyfile)")
        steps.append(
            Step(summary: summary, text: site.body) {
                try site.write()
                if !isImported { try caddyfile.replaceTextInPlace(with: "\(before)\n\(line)\n") }
            })
    }

    private mutating func planDefaultName(for url: ServerURL) throws {
        let caddyfile: Caddyfile = service.caddyfile
        guard let wanted: String = Caddyfile.defaultName(for: url) else { return }
        let found: String? = try caddyfile.defaultName()
        if found == wanted { return }
        // One that names the site's last address is from an earlier run.
        if let found, try found != service.settings().server.hosting.url.flatMap(Caddyfile.defaultName) {
            return warnings.append(
                "\(caddyfile.path) has 'default_sni \(found)'. Behind NAT, change that to \(wanted).")
        }
        let summary: String =
            "Put 'default_sni \(wanted)' in the options of \(caddyfile.path), so that it works behind NAT"
        steps.append(Step(summary: summary) { try caddyfile.setDefaultName(wanted) })
    }

    private mutating func planFolders(_ answers: Answers, _ library: Library) async throws {
        let music: String? = try answers.musicFolder ?? service.settings().server.musicFolder?.description
        let folders = try await ServiceFolders(
            library: answers.libraryFolder ?? service.libraryPath(), music: music, followedIn: library)
        if let path: String = folders.library, try !service.place(of: path).exists() {
            planFolder(service.place(of: path))
        }
        try folders.unit(for: service).map { try plan($0, "so that the service can use its folders") }
    }

    private mutating func planFolder(_ place: LocalPath) {
        let owner: [String] = isThisSystem ? ["-o", ServiceHome.user, "-g", ServiceHome.user] : []
        steps.append(
            Step(summary: "Make the folder \(place), for the service") {
                try runSystemProgram(["install", "-d", "-m", "700"] + owner + [place.description])
            })
    }

    private mutating func plan(_ file: SetupFile, _ purpose: String) throws {
        switch try file.state() {
        case .current: break
        case .someoneElses: warnings.append("\(file.path) has been edited, so it is left as it is.")
        case .outdated: steps.append(Step(summary: "Write \(file.path), \(purpose)", text: file.body, run: file.write))
        }
    }

    private mutating func planSettings(_ answers: Answers) throws {
        let file: SettingsFile = try service.settingsFile()
        let path: LocalPath = service.settingsPath
        let wanted: KeyValuePairs<String, String?> = [
            "server.url": answers.url.description,
            "server.proxy": try file.value(of: Setting.named("server.proxy")) ?? "127.0.0.1, ::1",
            "library": answers.libraryFolder, "server.music": answers.musicFolder,
        ]
        for case (let key, let value?) in wanted {
            let setting: Setting = try Setting.named(key)
            if file.value(of: setting) == value { continue }
            if file.override(of: setting) != nil {
                warnings.append("\(setting.variable) in /etc/default/whistle overrides \(key).")
            }
            steps.append(
                Step(summary: "Set \(key) to \(value) in \(path)") {
                    try SettingsFile.set(setting, to: value, at: path)
                })
        }
    }

    private mutating func planLibrary(_ answers: Answers, _ library: Library) async throws {
        let now: SitePolicy = try await library.perform(GetSitePolicy())
        let name: String = answers.administrator
        let people: [Account] = try await library.all(ListUsers())
        if !people.contains(where: { $0.name.folded == name.folded && $0.role == .admin }) {
            steps.append(
                Step(summary: "Make \(name) an administrator of \(answers.libraryFolder ?? library.folder.description)")
                { [service] in
                    try await service.library(as: name, creating: true).perform(SetRole(of: name, to: .admin))
                })
        }
        let lines: ChangeSitePolicy = try service.settings().policy
        let then = try SitePolicy(library.policy(afterCarryingOver: lines).asChanges.updated(by: answers.policy))
        var hosting: Hosting = library.options.hosting
        hosting.url = answers.url
        if hosting.pushSubject(contact: then.contact) == nil { warnings.append(Hosting.adviceOnPushSubject) }
        guard then != now else { return }
        let summary: String = """
            Call the site '\(then.name)', and let \(then.access == .everyone ? "everyone" : "only its members") listen, \
            with sign-up '\(then.signUp)' and a quota of \(ByteCount.text(then.quota))
            """
        steps.append(
            Step(summary: summary) { [service] in
                let host: Library = try await service.library(as: name, creating: true)
                try host.carryOver(lines)
                try await host.perform(answers.policy)
            })
    }

    private mutating func planBackup(to folder: String, of library: String) throws {
        let place: LocalPath = service.root / String(folder.dropFirst())
        // The unit has temporary folders of its own, and a backup inside the service's home would go with it.
        let unfit: [String] = ["/tmp/", "/var/tmp/", "/var/lib/whistle/", library + "/"]
        guard !unfit.contains(where: (folder + "/").hasPrefix) else {
            throw Problem(
                .invalidInput, "A backup in \(folder) would not last.",
                hint: "Name another, such as /var/backups/whistle.")
        }
        if try !place.exists() || (service.isReadable && BackupFolder(place).isUnused() && isThisSystem) {
            planFolder(place)
        }
        try plan(SetupFile.backupUnit(for: folder, under: service.root), "for a backup each day")
    }
}

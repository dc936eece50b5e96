import WhistleHTTP
import WhistleKit

/// What `setup` has to change to make a site, found by looking at what is there.
struct SetupPlan {
    struct Wishes {
        var policy: ChangeSitePolicy
        var url: ServerURL
        var administrator: String
        var backupFolder: String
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

    init(_ wishes: Wishes, for service: ServiceHome, library: Library) async throws {
        self.service = service
        try planCaddy(for: wishes.url)
        let needsRestart: Bool = try planSettings(for: wishes.url)
        try await planLibrary(wishes, library)
        try planBackup(to: wishes.backupFolder)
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

    /// First, since it is the step that another program may refuse.
    private mutating func planCaddy(for url: ServerURL) throws {
        let listen: ListenAddress = try service.settings().listen
        let upstream: String =
            IPAddress(listen.host)?.isWildcard == true ? "127.0.0.1:\(listen.port)" : listen.description
        let site: SetupFile = SetupFile.caddySite(for: url, upstream: upstream, under: service.root)
        let (caddyfile, line): (LocalPath, String) = (site.path.parent / "Caddyfile", "import \(site.path.name)")
        let before: String = try caddyfile.textIfPresent() ?? ""
        let isImported: Bool = before.lines.contains { $0.trimmed == line }
        if try site.state() == .current, isImported { return }
        if try site.state() == .someoneElses {
            return warnings.append("\(site.path) has been edited, so it is left as it is.")
        }
        let summary: String = "Write \(site.path)" + (isImported ? "" : ", and add '\(line)' to \(caddyfile)")
        steps.append(
            Step(summary: summary, text: site.body) {
                // Beside the real one, so that its own imports are found.
                let trial: LocalPath = caddyfile.parent / ".whistle-trial"
                let others: String = before.lines.filter { $0.trimmed != line }.joined(separator: "\n")
                try site.path.parent.createReadableFolder()
                try OutputFile(trial, overwriting: true).write(mode: 0o600) {
                    try $0.write(Array((others + "\n" + site.body).utf8))
                }
                let verdict: Result<Void, any Error> = Result {
                    try runSystemProgram(["caddy", "adapt", "--adapter", "caddyfile", "--config", trial.description])
                }
                try trial.remove()
                try verdict.get()
                try site.write()
                if !isImported { try caddyfile.append("\n\(line)\n") }
            })
    }

    /// Returns whether any changes.
    private mutating func planSettings(for url: ServerURL) throws -> Bool {
        let (file, path): (SettingsFile, LocalPath) = (try SettingsFile(service.settingsPath), service.settingsPath)
        let (address, proxy): (Setting, Setting) = try (Setting.named("server.url"), Setting.named("server.proxy"))
        let wanted: [(setting: Setting, value: String)] = [
            (address, url.description), (proxy, file.value(of: proxy) ?? "127.0.0.1, ::1"),
        ]
        let changes: [(setting: Setting, value: String)] = wanted.filter { file.value(of: $0.setting) != $0.value }
        steps += changes.map { setting, value in
            Step(summary: "Set \(setting.key) to \(value) in \(path)") {
                try SettingsFile.set(setting, to: value, at: path)
            }
        }
        return !changes.isEmpty
    }

    private mutating func planLibrary(_ wishes: Wishes, _ library: Library) async throws {
        let now: SitePolicy = try await library.perform(GetSitePolicy())
        let name: String = wishes.administrator
        warnings += now.overridden.map { "server.\($0.lowercased()) is set in \(service.settingsPath), which wins." }
        let people: [Account] = try await library.all(ListUsers())
        if !people.contains(where: { $0.name.folded == name.folded && $0.role == .admin }) {
            steps.append(
                Step(summary: "Make \(name) an administrator of \(library.folder)") { [service] in
                    try await service.library(as: name, creating: true).perform(SetRole(of: name, to: .admin))
                })
        }
        let then: SitePolicy = SitePolicy(now.asChanges, overriddenBy: wishes.policy)
        guard then.asChanges != now.asChanges else { return }
        steps.append(
            Step(
                summary:
                    "Call the site '\(then.name)', and let \(then.access == .everyone ? "everyone" : "only its members") listen"
            ) { [service] in
                try await service.library(as: name, creating: true).perform(wishes.policy)
            })
    }

    private mutating func planBackup(to folder: String) throws {
        let place: LocalPath = service.root / String(folder.dropFirst())
        if try !place.exists() {
            let owner: [String] = isThisSystem ? ["-o", ServiceHome.user, "-g", ServiceHome.user] : []
            steps.append(
                Step(summary: "Make the folder \(place)") {
                    try runSystemProgram(["install", "-d", "-m", "700"] + owner + [place.description])
                })
        }
        let unit: SetupFile = SetupFile.backupUnit(for: folder, under: service.root)
        switch try unit.state() {
        case .current: break
        case .someoneElses: warnings.append("\(unit.path) has been edited, so it is left as it is.")
        case .outdated:
            steps.append(Step(summary: "Write \(unit.path), for a backup each day", text: unit.body, run: unit.write))
        }
    }
}

extension SitePolicy {
    fileprivate var asChanges: ChangeSitePolicy {
        var changes: ChangeSitePolicy = ChangeSitePolicy()
        (changes.name, changes.description, changes.contact) = (name, description, contact)
        (changes.access, changes.signUp, changes.quota) = (access, signUp, quota)
        return changes
    }
}

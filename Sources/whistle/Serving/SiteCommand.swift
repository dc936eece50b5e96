import WhistleKit

extension Setting {
    static let policy: [Setting] = [
        part("server.name", \.name, "What the site is called.", default: SitePolicy().name, expected: "a name") { $0 },
        part("server.description", \.description, "A few words about it.", expected: "one line of text") { $0 },
        part("server.contact", \.contact, "How to reach whoever runs it.", expected: "one line of text") { $0 },
        choice(
            "server.access", \.access, "Who may see it: everyone or members.", default: SitePolicy().access,
            among: SiteAccess.all),
        choice(
            "server.signup", \.signUp, "Who may make an account: open, invite or closed.", default: SitePolicy().signUp,
            among: SignUpPolicy.all),
        part(
            "server.quota", \.quota, "The most that a member may store; 0 for no limit.",
            default: ByteCount.text(SitePolicy().quota),
            expected: "a size, such as 200MB or 1.5GB", read: ByteCount.parse),
        part(
            "server.guest-links", \.guestLinks, "Whether askers may make links for people with no account: yes or no.",
            default: "yes", expected: "yes or no", read: Bool.init(yesOrNo:)),
    ]

    private static func choice<Value: OpenSet>(
        _ key: String, _ place: any WritableKeyPath<ChangeSitePolicy, Value?> & Sendable, _ summary: String,
        default usual: Value,
        among all: [Value]
    ) -> Setting {
        part(key, place, summary, default: usual.rawValue, expected: Spelling.list(all.map(\.rawValue))) { text in
            all.first { $0.rawValue == text.lowercased() }
        }
    }

    private static func part<Value: Sendable>(
        _ key: String, _ place: any WritableKeyPath<ChangeSitePolicy, Value?> & Sendable, _ summary: String,
        default text: String = "",
        expected: String, read: @escaping @Sendable (String) -> Value?
    ) -> Setting {
        Setting(key: key, summary: summary, defaultText: text, expected: expected) { text, settings in
            settings.policy[keyPath: place] = read(text)
            return read(text) != nil
        }
    }

    var isPolicy: Bool { Setting.policy.contains { $0.key == key } }

    /// For one that is part of a site's policy.
    func value(in policy: SitePolicy) -> String {
        let values: [String: String?] = [
            "name": policy.name, "description": policy.description, "contact": policy.contact,
            "access": policy.access.rawValue,
            "signup": policy.signUp.rawValue, "quota": ByteCount.text(policy.quota),
            "guest-links": policy.guestLinks == true ? "yes" : "no",
        ]
        return values[option.name]?.flatMap { $0 } ?? ""
    }

    /// The option of `site` that sets it.
    var option: Option { Option(String(key.trimmingPrefix("server.")), value: "VALUE", summary) }
}

extension Input {
    /// From the options of `Setting.policy`.
    func policyChanges() throws -> ChangeSitePolicy {
        var settings = Settings()
        for setting in Setting.policy { try text(setting.option).map { try setting.apply($0, to: &settings) } }
        return settings.policy
    }
}

extension Command {
    static let site: Command = Command(
        name: "site", summary: "Show or change a site's name and rules.",
        details: """
            They are kept in the library, so they apply at once on every server, and come back from a backup.
            """, options: Setting.policy.map(\.option),
        examples: ["site", "site --name 'Tuesday Choir' --access members"]
    ) { session in
        let changes: ChangeSitePolicy = try session.input.policyChanges()
        let isChange: Bool = changes != ChangeSitePolicy()
        let library: any WhistleService = try await session.library(
            ifMissing: isChange ? .create : .failUnlessDefault, forHost: true)
        try await session.carryOverPolicy(to: library)
        let policy: SitePolicy = try await isChange ? library.perform(changes) : library.perform(GetSitePolicy())
        try session.console.show(
            policy,
            Setting.policy.map { "\(("\($0.option.name, .dim)" as Text).padded(to: 12))\($0.value(in: policy))" })
    }
}

extension Session {
    /// The settings file held a site's policy before its library did. Its lines are taken in once, and after that do nothing.
    func carryOverPolicy(to service: any WhistleService) async throws {
        guard let library: Library = service as? Library else { return }
        let lines: ChangeSitePolicy = try settings().policy
        try library.carryOver(lines)
        let now: SitePolicy = try await library.perform(GetSitePolicy())
        let asWritten = SitePolicy(now.asChanges.updated(by: lines))
        let file = try SettingsFile()
        for setting in Setting.policy
        where file.value(of: setting) != nil && setting.value(in: asWritten) != setting.value(in: now) {
            let source: String =
                file.override(of: setting) == nil ? "\(setting.key) in \(SettingsFile.usualPath)" : setting.variable
            console.warn(
                "\(source) is not in force, since the library says '\(setting.value(in: now))'. "
                    + "Remove it, or run: whistle config set \(setting.key) \(setting.value(in: asWritten).quotedForShell)"
            )
        }
    }
}

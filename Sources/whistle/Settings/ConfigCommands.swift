import WhistleKit

extension Command {
    static let config: Command = Command(
        name: "config", summary: "Show or change the settings.",
        details: """
            Settings are kept in ~/.config/whistle/config, as KEY = VALUE lines that you can also edit. \
            Those that `whistle site` shows are kept in the library instead. \
            A variable such as WHISTLE_SERVER_URL overrides the file.
            """,
        examples: ["config", "config set cache.limit 200MB"]
    ) { session in
        _ = try session.settings()
        var policy: SitePolicy?
        // A library that will not open must not hide the setting that names it.
        do { policy = try await session.policy() } catch { session.console.warn(Problem(error).description) }
        let settings: [Setting] = Setting.all.filter { !$0.isPolicy || policy != nil }
        let values: [SettingValue] = try settings.map { SettingValue($0, in: try SettingsFile(), policy) }
        if session.console.printsJSON { return try session.console.print(json: values) }
        var table = Table([
            .init(title: "SETTING"), .init(title: "VALUE", leastWidth: 32),
            .init(title: "MEANING", leastWidth: 20, dropOrder: 1),
        ])
        try table.print(
            zip(settings, values).map {
                ["\($0.key)", "\($1.value, $1.isDefault ? .plain : .bold)", "\($0.summary, .dim)"]
            },
            on: session.console)
    }

    static let configGet: Command = Command(
        name: "config get", summary: "Print one setting.", operands: [.settingKey], examples: ["config get cache.limit"]
    ) { session in
        let setting: Setting = try Setting.named(session.operand(0))
        let current = try await SettingValue(setting, in: SettingsFile(), setting.isPolicy ? session.policy() : nil)
        try session.console.show(current, ["\(current.value)"])

    }

    static let configSet: Command = Command(
        name: "config set", summary: "Change one setting.", operands: [.settingKey, Operand("VALUE")],
        examples: ["config set cache.limit 200MB", "config set library ~/Music/whistles"]
    ) { session in
        let setting: Setting = try Setting.named(session.operand(0))
        var value: String = session.operand(1).trimmed
        // A relative path would mean another library in every folder.
        if setting.key == Setting.library.key, !value.isEmpty, !value.includes("://") {
            value = try Settings.path(value).absolute().description
        }
        try await change(setting, to: value, session)
    }

    static let configUnset: Command = Command(
        name: "config unset", summary: "Return one setting to its default.", operands: [.settingKey],
        examples: ["config unset library"]
    ) { session in
        let setting: Setting = try Setting.named(session.operand(0))
        try await change(setting, to: nil, session)
    }

    private static func change(_ setting: Setting, to value: String?, _ session: Session) async throws {
        var trial = Settings()
        if let value { try setting.apply(value, to: &trial) }
        if let library: String = trial.library { _ = try Place(Settings.path(library)) }
        let policy: SitePolicy? = setting.isPolicy ? try await changePolicy(setting, to: value, session) : nil
        if try !setting.isPolicy || SettingsFile().value(of: setting) != nil {
            try SettingsFile.set(setting, to: setting.isPolicy ? nil : value, at: SettingsFile.usualPath)
        }
        if setting.key == Setting.library.key, let server = try Logins().current {
            try Logins.change { $0.current = nil }
            session.console.note("Commands no longer use \(server). To go back: whistle login \(server)")
        }
        if setting.key == Setting.cacheLimit.key { try DownloadCache(limit: trial.cacheLimit).trim() }
        if try !setting.isPolicy && SettingsFile().override(of: setting) != nil {
            session.console.warn("It is saved, but the variable \(setting.variable) overrides it.")
        }
        let current = SettingValue(setting, in: try SettingsFile(), policy)
        try session.console.show(current, ["\(setting.key) = \(current.value)"])
    }

    private static func changePolicy(_ setting: Setting, to value: String?, _ session: Session) async throws
        -> SitePolicy
    {
        let library: any WhistleService = try await session.library(
            ifMissing: value == nil ? .treatAsEmpty : .create, forHost: true)
        try (library as? Library)?.carryOver(session.settings().policy)
        // Who may sign up by default depends on who may see the site.
        var usual = ChangeSitePolicy()
        usual.access = setting.option.name == "access" ? nil : try await library.perform(GetSitePolicy()).access
        var wanted = Settings()
        try setting.apply(value ?? setting.value(in: SitePolicy(usual)), to: &wanted)
        return try await library.perform(wanted.policy)
    }
}

extension Session {
    fileprivate func policy() async throws -> SitePolicy {
        try await library(ifMissing: .treatAsEmpty, forHost: true).perform(GetSitePolicy())
    }
}

extension Operand {
    fileprivate static let settingKey: Operand = Operand("KEY", completing: .words(Setting.all.map(\.key)))
}

private struct SettingValue: Encodable {
    let key: String
    let value: String
    let isDefault: Bool

    init(_ setting: Setting, in file: SettingsFile, _ policy: SitePolicy?) {
        key = setting.key
        let inLibrary: String? = setting.isPolicy ? policy.map(setting.value) : nil
        value = inLibrary ?? file.value(of: setting) ?? setting.defaultText
        isDefault = inLibrary.map { $0 == setting.defaultText } ?? (file.value(of: setting) == nil)
    }
}

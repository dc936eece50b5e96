import WhistleKit

extension Command {
    static let config: Command = Command(
        name: "config", summary: "Show or change the settings.",
        details: "Settings are kept in ~/.config/whistle/config, as KEY = VALUE lines that you can also edit.",
        examples: ["config", "config set cache.limit 200MB"]
    ) { session in
        _ = try session.settings()
        let values: [SettingValue] = try Setting.all.map { SettingValue($0, in: try SettingsFile()) }
        if session.console.printsJSON { return try session.console.print(json: values) }
        var table = Table([
            .init(title: "SETTING"), .init(title: "VALUE", leastWidth: 32),
            .init(title: "MEANING", leastWidth: 20, dropOrder: 1),
        ])
        try table.print(
            zip(Setting.all, values).map {
                ["\($0.key)", "\($1.value, $1.isDefault ? .plain : .bold)", "\($0.summary, .dim)"]
            },
            on: session.console)
        session.console.note(policyNote)
    }

    private static let policyNote: Text =
        "A site's name and rules come from its library unless they are set here. `whistle site` shows those in force."

    static let configGet: Command = Command(
        name: "config get", summary: "Print one setting.", operands: [.settingKey], examples: ["config get cache.limit"]
    ) { session in
        let current = try SettingValue(Setting.named(session.input.operands[0].text), in: SettingsFile())
        try session.console.show(current, ["\(current.value)"])
        if current.isDefault, Setting.policy.contains(where: { $0.key == current.key }) {
            session.console.note(policyNote)
        }
    }

    static let configSet: Command = Command(
        name: "config set", summary: "Change one setting.", operands: [.settingKey, Operand("VALUE")],
        examples: ["config set cache.limit 200MB", "config set library ~/Music/whistles"]
    ) { session in
        let setting: Setting = try Setting.named(session.input.operands[0].text)
        var value: String = session.input.operands[1].text.trimmed
        // A relative path would mean another library in every folder.
        if setting.key == Setting.library.key, !value.isEmpty, !value.includes("://") {
            value = try Settings.path(value).absolute().description
        }
        try change(setting, to: value, session)
    }

    static let configUnset: Command = Command(
        name: "config unset", summary: "Return one setting to its default.", operands: [.settingKey],
        examples: ["config unset library"]
    ) { session in
        let setting: Setting = try Setting.named(session.input.operands[0].text)
        try change(setting, to: nil, session)
        if let forget = setting.forget, try session.place(forHost: true).server == nil {
            try await session.hostsLibrary(ifMissing: .treatAsEmpty).changeStoredPolicy(forget)
        }
    }

    private static func change(_ setting: Setting, to value: String?, _ session: Session) throws {
        var trial = Settings()
        if let value { try setting.apply(value, to: &trial) }
        if let library: String = trial.library { _ = try Place(Settings.path(library)) }
        try SettingsFile.set(setting, to: value, at: SettingsFile.usualPath)
        if setting.key == Setting.library.key, let server = try Logins().current {
            try Logins.change { $0.current = nil }
            session.console.note("Commands no longer use \(server). To go back: whistle login \(server)")
        }
        if setting.key == Setting.cacheLimit.key { try DownloadCache(limit: trial.cacheLimit).trim() }
        let current = SettingValue(setting, in: try SettingsFile())
        try session.console.show(current, ["\(setting.key) = \(current.value)"])
    }
}

extension Operand {
    fileprivate static let settingKey: Operand = Operand("KEY", completing: .words(Setting.all.map(\.key)))
}

private struct SettingValue: Encodable {
    let key: String
    let value: String
    let isDefault: Bool

    init(_ setting: Setting, in file: SettingsFile) {
        key = setting.key
        value = file.value(of: setting) ?? setting.defaultText
        isDefault = file.value(of: setting) == nil
    }
}

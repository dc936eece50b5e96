import WhistleKit

/// The manual page, in roff.
enum Manual {
    static func lines() -> [String] {
        var lines: [String] = [
            ".TH WHISTLE 1 \"\" \"whistle \(Program.version)\" \"User Commands\"", ".nh", ".ad l",
            ".SH NAME", "whistle \\- \(Catalog.summary)",
            ".SH SYNOPSIS", ".B whistle", ".I COMMAND", ".RI [ OPTIONS ]",
            ".SH DESCRIPTION",
            "Upload a clip of yourself whistling or humming, let others suggest the song, and accept the right one.",
            "Any unique start of an ID will do for the whole. Options may follow operands, and \\-\\- ends them.",
        ]
        lines += [".SH OPTIONS"] + entries(Option.global.map { ($0.usage, $0.help) })
        lines += [".SH COMMANDS"] + Catalog.commands.flatMap(section)
        lines += [".SH SETTINGS"] + entries(Setting.all.map { ($0.key, $0.summary) })
        lines += [".SH ENVIRONMENT"] + entries(environment)
        return lines + [".SH EXIT STATUS", "0 is success, 1 a failure (also of one file among several), and 2 misuse."]
    }

    private static let environment: [(String, String)] = [
        ("WHISTLE_LIBRARY", "The library, unless --library names one."),
        ("WHISTLE_PASSPHRASE", "Seals and opens sealed whistles, so that nothing is asked."),
        ("WHISTLE_DATABASE", "Keeps the records in PostgreSQL: postgresql://USER:PASSWORD@HOST/NAME."),
        ("WHISTLE_ASSETS", "Keeps the recordings in S3: s3://BUCKET/PREFIX, with the usual AWS_ variables."),
        ("WHISTLE_S3_ADDRESSING", "Where the bucket's name goes: in the path, or with virtual, in the host's name."),
        ("WHISTLE_S3_VERSIONS", "With keep, a versioned bucket holds on to deleted recordings."),
        ("XDG_DATA_HOME", "Holds the default library, in whistle/."),
        ("XDG_CACHE_HOME", "Holds the download cache, in whistle/."),
        ("XDG_CONFIG_HOME", "Holds the settings, in whistle/config."),
        ("XDG_STATE_HOME", "Holds takes that were recorded but not posted, in whistle/takes/."),
        ("NO_COLOR", "Turns colour off."),
    ]

    private static func section(for command: Command) -> [String] {
        let paragraphs: [String] = ([command.summary] + command.details.lines.map(String.init)).filter { !$0.isEmpty }
        var lines: [String] = [".SS \(escaped(command.usage))"]
        lines += paragraphs.map { [escaped($0)] }.joined(separator: [".PP"])
        lines += entries(command.options.map { ($0.usage, $0.description) })
        let examples: [String] = command.examples.map { escaped("whistle " + $0) }
        return lines + [".PP", ".EX"] + examples + [".EE"]
    }

    private static func entries(_ entries: [(String, String)]) -> [String] {
        entries.flatMap { [".TP", "\\fB\(escaped($0))\\fR", escaped($1)] }
    }

    private static func escaped(_ text: String) -> String {
        let escapes: [Character: String] = [
            "\\": "\\e", "-": "\\-", "'": "\\(aq", "\"": "\\(dq", "`": "\\(ga", "~": "\\(ti",
        ]
        return (text.hasPrefix(".") ? "\\&" : "") + text.map { escapes[$0] ?? String($0) }.joined()
    }
}

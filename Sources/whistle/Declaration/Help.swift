import WhistleKit

enum Help {
    /// One command's page, or with none, the overview.
    static func page(for command: Command?, width: Int) -> [Text] {
        guard let command else { return overview(width: width) }
        var lines: [Text] = Text.wrap(command.summary, to: width) + ["", "\("Usage:", .bold) \(command.usage)"]
        for paragraph in command.details.lines where !paragraph.isEmpty {
            lines += [""] + Text.wrap(String(paragraph), to: width)
        }
        lines += section("Subcommands", command.subcommands.map { ($0.name, $0.summary) }, width: width)
        lines += section("Options", command.options.map { ($0.usage, $0.description) }, width: width)
        lines += ["", "\("Examples", .bold)"] + command.examples.map { "  whistle \($0)" }
        return lines + ["", "\("Also --library, --as and --json: see `whistle help`.", .dim)"]
    }

    private static func overview(width: Int) -> [Text] {
        var lines: [Text] = ["Whistle: \(Catalog.summary).", "", "\("Usage:", .bold) whistle COMMAND [OPTIONS]"]
        for (title, commands) in Catalog.groups {
            let entries: [(String, String)] = commands.filter { $0.name == $0.lastWord }.map { ($0.name, $0.summary) }
            lines += section(title, entries, width: width, labelWidth: 14)
        }
        lines += section("Options for every command", Option.global.map { ($0.usage, $0.help) }, width: width)
        return lines + ["", "Start with `whistle record` or `whistle upload FILE`."]
    }

    private static func section(_ title: String, _ entries: [(String, String)], width: Int, labelWidth: Int = 0)
        -> [Text]
    {
        if entries.isEmpty { return [] }
        let rows: [Text] = Text.labelled(entries, width: width - 2, labelWidth: labelWidth, labelStyle: .plain)
        return ["", "\(title, .bold)"] + rows.map { "  \($0)" }
    }
}

extension Option {
    /// The help, with the choices if there are any.
    var description: String { completion.words.isEmpty ? help : "\(help) One of \(Spelling.list(completion.words))." }
}

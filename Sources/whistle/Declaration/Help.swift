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
        return lines + ["", "\("`whistle help` has the options that every command takes.", .dim)"]
    }

    static func list(_ topics: [Catalog.Topic], width: Int) -> [Text] {
        let sections: [Text] = topics.flatMap { topic in
            section(topic.summary, topic.commands.map { ($0.name, $0.summary) }, width: width)
        }
        return sections.dropFirst() + ["", "`whistle help COMMAND` has a command's options and examples."]
    }

    private static func overview(width: Int) -> [Text] {
        let examples: [(String, String)] = [
            ("whistle identify hum.m4a", "Name the song in a recording."),
            ("whistle tunes add ~/Music", "Teach it the songs that you own."),
            ("whistle serve", "Share your library as a web page."),
        ]
        let everyday: [(String, String)] = Catalog.everyday.map { ($0.name, $0.summary) }
        let topics: [(String, String)] = Catalog.topics.map { ($0.name, $0.summary) } + [("all", "Every command.")]
        var lines: [Text] = ["Whistle is \(Catalog.summary)."]
        lines += section("Examples", examples, width: width)
        lines += section("Everyday commands (whistle help COMMAND)", everyday, width: width, labelWidth: 10)
        lines += section("More commands (whistle help TOPIC)", topics, width: width, labelWidth: 10)
        return lines + section("Options for every command", Option.global.map { ($0.usage, $0.help) }, width: width)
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

import WhistleKit

extension Option {
    fileprivate static let search: Option = Option(
        "search", letter: "s", value: "TEXT",
        "Words that must each start a word of the title, comment, fields or guesses.")
    fileprivate static let user: Option = Option("user", value: "NAME", "Only this person's.")
    fileprivate static let solvedBy: Option = Option("solved-by", value: "NAME", "Only those that this person named.")
    fileprivate static let inGenre: Option = Option("genre", value: "GENRE", "Only this genre.")
    fileprivate static let status: Option = Option(
        "status", value: "STATUS", "Only this status.", completing: .oneOf(Whistle.Status.all))
    fileprivate static let isQuestion: Option = Option(
        "question", value: "yes|no", "Only questions, or only what is just to be heard.",
        completing: .words(["yes", "no"]))
    fileprivate static let withVisibility: Option = Option(
        "visibility", value: "WHO", "Only this visibility.", completing: .oneOf(Visibility.possible))
    fileprivate static let path: Option = Option(
        "path", value: "PATH", "Only what you imported from this folder or file.", completing: .files)
    fileprivate static let fromImport: Option = Option(
        "import", value: "IMPORT", "Only what this import added: its ID, or 'last'.")
    fileprivate static let withField: Option = Option(
        "field", value: "NAME=VALUE",
        "Only with this field; with no value, whatever it is. One name twice finds either value.")
    fileprivate static let since: Option = Option(
        "since", value: "DATE", "Recorded in or after this year, month or day.")
    fileprivate static let until: Option = Option(
        "until", value: "DATE", "Recorded in or before this year, month or day.")
    fileprivate static let sealed: Option = Option("sealed", "Only your sealed whistles. It asks for the passphrase.")
    fileprivate static let inChannel: Option = Option("channel", value: "NAME", "Only this channel's.")
    fileprivate static let shared: Option = Option("shared", "Only what others have shared with you.")
    fileprivate static let order: Option = Option(
        "sort", value: "ORDER", "The order.", completing: .oneOf(WhistleOrder.all))
    fileprivate static let reverse: Option = Option("reverse", "Turn the order round.")
}

extension Command {
    static let list: Command = Command(
        name: "list", summary: "List and search whistles, newest first.",
        details: """
            It shows public whistles, your own, and those in your channels or shared with you. \
            A search ignores case and accents, and in your own whistles it also \
            looks at file names, paths and tags. Sorting by date goes by when each was recorded.
            """,
        options: [
            .search, .inGenre, .user, .solvedBy, .status, .isQuestion, .withVisibility, .inChannel, .shared, .path,
            .fromImport, .withField, .since, .until, .sealed, .order, .reverse,
        ] + Option.paging,
        examples: [
            "list --status open --genre jazz", "list --search 'cafe advert' --sort date",
            "list --field mood=calm --since 2019 --until 2020-06",
            "list --path 'Field trips/2019' --all | whistle edit - --visibility public",
        ]
    ) { session in
        let library: any WhistleService = try await session.library()
        var request: ListWhistles = try listRequest(from: session.input)
        if let typed: String = session.input.text(.fromImport) {
            request.import = try await library.pastImport(typed).id
        }
        let vault: Vault? = try await session.vault(
            for: library, asking: request.sealed == true ? "Passphrase (or Enter to leave them sealed):" : nil)
        guard vault != nil || request.sealed != true || !request.hasWords else {
            throw Problem(
                .sealed, "Searching sealed whistles needs their passphrase.",
                hint: "Type it when asked, or set WHISTLE_PASSPHRASE. Nothing was sent.")
        }
        var failure: Problem?
        let isFiltered: Bool = list.options.contains(where: session.input.has)
        try await session.list(
            request, in: columns(showingRecorded: request.sort == .date),
            ifEmpty: isFiltered ? "No whistles match." : "No whistles yet. Try `whistle record`, `upload` or `import`.",
            fetch: vault.map { vault in { try await vault.list($0) { failure = failure ?? $0 } } },
            row: { row(for: $0, showingRecorded: request.sort == .date) })
        if let failure { throw failure }
    }

    private static func listRequest(from input: Input) throws -> ListWhistles {
        var request = try ListWhistles(
            genre: input.text(.inGenre), user: input.text(.user), status: input.choice(.status),
            visibility: input.choice(.withVisibility), path: input.text(.path), search: input.text(.search),
            sort: input.choice(.order))
        if let path: LocalPath = input.path(.path),
            path.isAbsolute || [".", ".."].contains(path.description.prefix { $0 != "/" })
        {
            request.path = try path.absolute().description
        }
        request.reversed = input.has(.reverse)
        request.question = try input.yesOrNo(.isQuestion)
        request.solvedBy = input.text(.solvedBy)
        let dates: String = "a date such as 2019, 2019-04 or 2019-04-12"
        request.since = try input.value(.since, expected: dates, TypedDate.period)?.lowerBound
        request.until = try input.value(.until, expected: dates, TypedDate.period)?.upperBound
        let fields: [(String, String)] = input.texts(.withField).map { $0.splitOnce(at: "=") ?? ($0, "") }
        let choices: [String: [String]] = Dictionary(grouping: fields, by: \.0.folded).mapValues { $0.map(\.1) }
        if choices.count < fields.count {
            request.fieldChoices = choices
        } else if !fields.isEmpty {
            request.fields = Dictionary(fields) { _, last in last }
        }
        request.sealed = input.has(.sealed) ? true : nil
        request.channel = input.text(.inChannel)
        request.shared = input.has(.shared) ? true : nil
        return request
    }

    private static func columns(showingRecorded: Bool) -> [Table.Column] {
        [
            .init(title: "ID"), .init(title: "TITLE", leastWidth: 20),
            .init(title: "STATUS", leastWidth: 12, dropOrder: 1),
            .init(title: "LENGTH", alignsRight: true, dropOrder: 2),
            .init(title: "GENRE", leastWidth: 10, dropOrder: 5),
            .init(title: "OWNER", leastWidth: 8, dropOrder: 3), .init(title: "VISIBILITY", dropOrder: 6),
            .init(title: showingRecorded ? "RECORDED" : "ADDED", dropOrder: 4),
        ]
    }

    private static func row(for whistle: Whistle, showingRecorded: Bool) -> [Text] {
        let unguessed: String = whistle.question == false ? "to hear" : "open"
        let guesses: String =
            whistle.suggestionCount == 0 ? unguessed : counted(whistle.suggestionCount, "guess", "guesses")
        return [
            "\(whistle.id, .cyan)", "\(whistle.displayName, whistle.title == nil ? .dim : .plain)",
            whistle.answer.map { "\("✓ " + $0.title, .green)" } ?? "\(whistle.sealed ? "sealed" : guesses)",
            "\(whistle.audio.map { TimeSpan.clock($0.seconds) } ?? "")",
            "\(whistle.genre)", "\(whistle.owner)", "\(whistle.hidden ? "hidden" : whistle.visibility.rawValue)",
            "\(((showingRecorded ? whistle.recordedAt : nil) ?? whistle.createdAt).localText.prefix(10))",
        ]
    }
}

import WhistleKit

extension Option {
    fileprivate static let search: Option = Option(
        "search", letter: "s", value: "TEXT",
        "Words that must each start a word of the title, comment, fields or guesses.")
    fileprivate static let user: Option = Option("user", value: "NAME", "Only this person's.")
    fileprivate static let inGenre: Option = Option("genre", value: "GENRE", "Only this genre.")
    fileprivate static let status: Option = Option(
        "status", value: "STATUS", "Only this status.", completing: .oneOf(Whistle.Status.all))
    fileprivate static let withVisibility: Option = Option(
        "visibility", value: "WHO", "Only this visibility.", completing: .oneOf(Visibility.all))
    fileprivate static let path: Option = Option(
        "path", value: "PATH", "Only what you imported from this folder or file.", completing: .files)
    fileprivate static let order: Option = Option(
        "sort", value: "ORDER", "The order.", completing: .oneOf(WhistleOrder.all))
    fileprivate static let reverse: Option = Option("reverse", "Turn the order round.")
    fileprivate static let limit: Option = Option(
        "limit", letter: "n", value: "N", "Show this many. A terminal and --json get 50 otherwise.")
    fileprivate static let all: Option = Option("all", "Show every one.")
    fileprivate static let after: Option = Option(
        "after", value: "CURSOR", "Carry on from where an earlier list stopped.")
    fileprivate static let ids: Option = Option("ids", "Print only the IDs.")
}

extension Command {
    static let list: Command = Command(
        name: "list", summary: "List and search whistles, newest first.",
        details: """
            It shows public whistles and your own. A search ignores case and accents, and in your own whistles it also \
            looks at file names, paths and tags. Sorting by date goes by when each was recorded.
            """,
        options: [
            .search, .inGenre, .user, .status, .withVisibility, .path, .order, .reverse, .limit, .all, .after, .ids,
        ],
        examples: [
            "list --status open --genre jazz", "list --search 'cafe advert' --sort date",
            "list --path 'Field trips/2019' --all | whistle edit - --visibility public",
        ]
    ) { session in
        let (input, console): (Input, Console) = (session.input, session.console)
        try input.forbid(.limit, with: .all)
        try input.forbid(.ids, with: .json)
        var request: ListWhistles = try listRequest(from: input)
        // A pipeline that edits or deletes must not silently get only the first page. JSON says when there is more.
        let showsAll: Bool = input.has(.all) || (console.terminalWidth == nil && !console.printsJSON)
        let wanted: Int = try input.count(.limit) ?? (showsAll ? .max : 50)
        let library: Library = try await session.library()
        var table: Table = whistleTable(showingRecorded: request.sort == .date)
        var shown: Int = 0
        repeat {
            request.limit = min(wanted - shown, try session.settings().limits.pageSize)
            let page: Page<Whistle> = try await library.perform(request)
            shown += page.items.count
            request.after = page.next
            if console.printsJSON {
                // Standard error is for errors alone here, so the last line carries the cursor.
                let last: Whistle.ID? = shown == wanted && page.next != nil ? page.items.last?.id : nil
                try console.print(json: page.items.map { Extended($0, $0.id == last ? ["next": page.next] : [:]) })
            } else if input.has(.ids) {
                try console.print(page.items.map { "\($0.id)" })
            } else {
                try table.print(page.items.map { row(for: $0, showingRecorded: request.sort == .date) }, on: console)
            }
        } while request.after != nil && shown < wanted && !console.isOutputClosed

        if let next: String = request.after, console.terminalWidth != nil {
            console.note("\("There are more. Add --all, or --after \(next)", .dim)")
        } else if shown == 0, console.terminalWidth != nil {
            let isFiltered: Bool = list.options.contains(where: input.has)
            console.note(
                isFiltered ? "No whistles match." : "No whistles yet. Try `whistle record`, `upload` or `import`.")
        }
    }

    private static func listRequest(from input: Input) throws -> ListWhistles {
        var request: ListWhistles = try ListWhistles(
            genre: input.text(.inGenre), user: input.text(.user), status: input.choice(.status),
            visibility: input.choice(.withVisibility), path: input.text(.path), search: input.text(.search),
            sort: input.choice(.order))
        if let path: LocalPath = input.path(.path),
            path.isAbsolute || [".", ".."].contains(path.description.prefix { $0 != "/" })
        {
            request.path = try path.absolute().description
        }
        request.reversed = input.has(.reverse)
        request.after = input.text(.after)
        return request
    }

    private static func whistleTable(showingRecorded: Bool) -> Table {
        Table([
            .init(title: "ID"), .init(title: "TITLE", leastWidth: 20),
            .init(title: "STATUS", leastWidth: 12, dropOrder: 1),
            .init(title: "LENGTH", alignsRight: true, dropOrder: 2),
            .init(title: "GENRE", leastWidth: 10, dropOrder: 5),
            .init(title: "OWNER", leastWidth: 8, dropOrder: 3), .init(title: "VISIBILITY", dropOrder: 6),
            .init(title: showingRecorded ? "RECORDED" : "ADDED", dropOrder: 4),
        ])
    }

    private static func row(for whistle: Whistle, showingRecorded: Bool) -> [Text] {
        let guesses: String =
            whistle.suggestionCount == 0 ? "open" : counted(whistle.suggestionCount, "guess", "guesses")
        return [
            "\(whistle.id, .cyan)", "\(whistle.displayName, whistle.title == nil ? .dim : .plain)",
            whistle.answer.map { "\("✓ " + $0.title, .green)" } ?? "\(guesses)",
            "\(TimeSpan.clock(whistle.audio.seconds))",
            "\(whistle.genre)", "\(whistle.owner)", "\(whistle.visibility)",
            "\(((showingRecorded ? whistle.recordedAt : nil) ?? whistle.createdAt).localText.prefix(10))",
        ]
    }
}

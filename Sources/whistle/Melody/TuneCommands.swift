import WhistleKit

extension Option {
    static let inBook: Option = Option("book", value: "NAME", "Only this book.")
    fileprivate static let missing: Option = Option("missing", "Only those whose files the last scan did not find.")
    fileprivate static let composer: Option = Option("composer", value: "NAME", "Who wrote it.")
    fileprivate static let album: Option = Option("album", value: "TEXT", "The album that it is on.")
    fileprivate static let otherTitle: Option = Option(
        "other-title", value: "TEXT", "What else it is called. Can be repeated.")
    fileprivate static let reset: Option = Option("reset", "Go back to the names that its file gives.")
    fileprivate static let wholeBook: Option = Option("book", value: "NAME", "Remove this whole book.")
    fileprivate static let search: Option = Option(
        "search", letter: "s", value: "TEXT", "Words that must each start a word of a title, a name or the album.")
    fileprivate static let play: Option = Option("play", "Play its record if that can be had, or else its notes.")
}

extension Command {
    static let tunes: Command = Command(
        name: "tunes", summary: "List the tunebooks that melodies are matched against.",
        examples: ["tunes", "tunes add ~/Music --book records"]
    ) { session in
        for book in try await session.library().perform(ListTunebooks()) {
            try session.console.show(book, ["\(book.name, .bold): \(counted(book.tunes, "tune"))"])
        }
    }

    static let tunesList: Command = Command(
        name: "tunes list", summary: "List tunes by title.", options: [.inBook, .search, .missing] + Option.paging,
        examples: ["tunes list --book starter", "tunes list --search 'beethoven joy'"]
    ) { session in
        let columns: [Table.Column] = [
            .init(title: "ID"), .init(title: "TITLE", leastWidth: 24),
            .init(title: "LENGTH", alignsRight: true, dropOrder: 2),
            .init(title: "BOOK", leastWidth: 8, dropOrder: 1), .init(title: "SOURCE", leastWidth: 12, dropOrder: 3),
        ]
        var request = ListTunes(book: session.input.text(.inBook), search: session.input.text(.search))
        request.missing = session.input.has(.missing) ? true : nil
        try await session.list(request, in: columns, ifEmpty: "No tunes match.") {
            [
                "\($0.id, .cyan)", "\(songText($0.title, $0.credit, alsoCalled: $0.otherTitles))",
                "\(TimeSpan.clock($0.seconds))", "\($0.book)",
                "\($0.source + ($0.missing == true ? " (missing)" : ""), .dim)",
            ]
        }
    }

    static let tunesShow: Command = Command(
        name: "tunes show", summary: "Show a tune, or play it to check a guess by ear.", operands: [Operand("TUNE")],
        options: [.play, .partStart], examples: ["tunes show 4hx2", "tunes show 4hx2 --play --from 0:16"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let id: Tune.ID = try await library.perform(ResolveTuneID(session.operand(0)))
        try await session.show(id, in: library, playing: session.input.has(.play))
    }

    static let tunesEdit: Command = Command(
        name: "tunes edit", summary: "Correct the names of tunes.",
        details:
            """
            A scan leaves a correction alone, and the file is never changed. Empty text clears a name. \
            Use - to read IDs from standard input.
            """,
        operands: [Operand("TUNE", .oneOrMore)], options: [.title, .artist, .composer, .album, .otherTitle, .reset],
        examples: ["tunes edit 4hx2 --title 'Harbour Lights' --artist 'The Larks'", "tunes edit 4hx2 --reset"]
    ) { session in
        let input: Input = session.input
        guard input.command.options.contains(where: input.has) else {
            throw Problem(
                .usage, "tunes edit needs something to change.", hint: "Give --title, --artist or another name.")
        }
        let library: any WhistleService = try await session.library()
        let ids: [Tune.ID] = try await session.ids { try await library.perform(ResolveTuneID($0)) }
        try await session.forEach(ids) { id in
            var request = EditTune(id, title: input.text(.title), artist: input.text(.artist))
            request.composer = input.text(.composer)
            request.album = input.text(.album)
            request.otherTitles = input.has(.otherTitle) ? input.texts(.otherTitle) : nil
            request.reset = input.has(.reset)
            let tune: Tune = try await library.perform(request)
            try session.console.show(
                tune, ["\(tune.id, .cyan)  \(songText(tune.title, tune.credit, alsoCalled: tune.otherTitles))"])
        }
    }

    static let tunesRemove: Command = Command(
        name: "tunes remove", summary: "Remove tunes, or a whole book.",
        details:
            """
            On a terminal it asks before it removes more than one. \
            Suggestions that came from them stay, and scans leave them out. Use - to read IDs from standard input.
            """,
        operands: [Operand("TUNE", .any)],
        options: [.wholeBook, .yes], examples: ["tunes remove 4hx2", "tunes remove --book pop"]
    ) { session in
        let book: String? = session.input.text(.wholeBook)
        guard (book == nil) != session.input.operands.isEmpty else {
            throw Problem(
                .usage, "tunes remove needs tunes or a book, and not both.", hint: "Give IDs, or --book NAME.")
        }
        let library: any WhistleService = try await session.library()
        let removed: Int
        if let book {
            if try session.mustAsk,
                let found: Tunebook = try await library.perform(ListTunebooks()).first(where: {
                    $0.name.folded == book.trimmed.folded
                })
            {
                try await session.console.confirmDeleting(
                    "the book \(found.name) and its \(counted(found.tunes, "tune"))")
            }
            removed = try await library.perform(RemoveTunebook(book))
        } else {
            let ids: [Tune.ID] = try await session.ids { try await library.perform(ResolveTuneID($0)) }
            if ids.count > 1, try session.mustAsk {
                try await session.console.confirmDeleting(counted(ids.count, "tune"))
            }
            removed = try await library.perform(RemoveTunes(ids))
        }
        try session.console.show(["removed": removed], ["Removed \(counted(removed, "tune"))."])
    }
}

extension Session {
    func show(_ id: Tune.ID, in library: any WhistleService, playing: Bool) async throws {
        let start: Double = try input.start() ?? 0
        let found: GetTune.Response = try await library.perform(GetTune(id))
        let tune: Tune = found.tune
        try tune.requireLasts(until: start)
        let notes: [Note] = found.notes.filter { Double($0.start + $0.length) > start }
        let entries: [(String, String?)] = [
            ("Also called", tune.otherTitles?.joined(separator: "\n")),
            ("Composer", tune.artist == nil ? nil : tune.composer), ("Album", tune.album), ("Book", tune.book),
            ("Source", tune.source.nonEmpty), ("Record", tune.recordPath),
            ("File", tune.missing == true ? "missing at the last scan" : nil),
            ("Extractor", tune.extractorVersion.map { "version \($0)" }), ("Length", TimeSpan.clock(tune.seconds)),
            ("Notes", notes.names.nonEmpty ?? "none were heard"),
        ]
        if !console.printsJSON {
            try console.print(
                ["\(tune.id, .cyan)  \(songText(tune.title, tune.credit), .bold)"]
                    + Text.labelled(entries, width: console.textWidth))
        }
        let file: LocalPath? = playing ? try await play(found, from: start, in: library) : nil
        try console.show(JSONWithExtraKeys(tune, ["notes": notes, "path": file?.description]), [])
    }
}

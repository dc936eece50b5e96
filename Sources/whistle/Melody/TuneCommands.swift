import WhistleKit

extension Option {
    fileprivate static let inBook: Option = Option("book", value: "NAME", "Only this book.")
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
        name: "tunes list", summary: "List tunes by title.", options: [.inBook, .search] + Option.paging,
        examples: ["tunes list --book starter", "tunes list --search 'beethoven joy'"]
    ) { session in
        let table = Table([
            .init(title: "ID"), .init(title: "TITLE", leastWidth: 24),
            .init(title: "LENGTH", alignsRight: true, dropOrder: 2),
            .init(title: "BOOK", leastWidth: 8, dropOrder: 1), .init(title: "SOURCE", leastWidth: 12, dropOrder: 3),
        ])
        let request = ListTunes(book: session.input.text(.inBook), search: session.input.text(.search))
        try await session.list(request, as: table, ifEmpty: "No tunes match.") {
            [
                "\($0.id, .cyan)", "\(songText($0.title, $0.credit, alsoCalled: $0.otherTitles))",
                "\(TimeSpan.clock($0.seconds))", "\($0.book)",
                "\($0.source, .dim)",
            ]
        }
    }

    static let tunesShow: Command = Command(
        name: "tunes show", summary: "Show a tune, or play it to check a guess by ear.", operands: [Operand("TUNE")],
        options: [.play, .partStart], examples: ["tunes show 4hx2", "tunes show 4hx2 --play --from 0:16"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let id: Tune.ID = try await library.perform(ResolveTuneID(session.input.operands[0].text))
        try await session.show(id, in: library, playing: session.input.has(.play))
    }

    static let tunesRemove: Command = Command(
        name: "tunes remove", summary: "Remove tunes, or a whole book.",
        details:
            "On a terminal it asks before it removes more than one. Suggestions that came from them stay. Use - to read IDs from standard input.",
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
            ("Extractor", tune.extractorVersion.map { "version \($0)" }), ("Length", TimeSpan.clock(tune.seconds)),
            ("Notes", notes.names.nonEmpty ?? "none were heard"),
        ]
        if !console.printsJSON {
            try console.print(
                ["\(tune.id, .cyan)  \(songText(tune.title, tune.credit), .bold)"]
                    + Text.labelled(
                        entries.compactMap { label, text in text.map { (label, $0) } }, width: console.textWidth))
        }
        let file: LocalPath? = playing ? try await play(found, from: start, in: library) : nil
        try console.show(JSONWithExtraKeys(tune, ["notes": notes, "path": file?.description]), [])
    }
}

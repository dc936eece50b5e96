import WhistleKit

extension Option {
    fileprivate static let intoBook: Option = Option("book", value: "NAME", "The book to add to, instead of 'mine'.")
    fileprivate static let inBook: Option = Option("book", value: "NAME", "Only this book.")
    fileprivate static let wholeBook: Option = Option("book", value: "NAME", "Remove this whole book.")
    fileprivate static let search: Option = Option(
        "search", letter: "s", value: "TEXT", "Words that must each start a word of the title or composer.")
    fileprivate static let play: Option = Option("play", "Play it on a synthetic tone.")
    fileprivate static let from: Option = Option("from", value: "TIME", "Start here, such as at 0:42.")
}

extension Command {
    static let tunes: Command = Command(
        name: "tunes", summary: "List the tunebooks that melodies are matched against.",
        examples: ["tunes", "tunes add ~/abc --book folk"]
    ) { session in
        for book in try await session.library().perform(ListTunebooks()) {
            try session.console.show(book, ["\(book.name, .bold): \(counted(book.tunes, "tune"))"])
        }
    }

    static let tunesAdd: Command = Command(
        name: "tunes add", summary: "Add ABC and MIDI files, or folders of them, to a book.",
        details:
            "A tune that cannot be read is reported, and the rest are added. Adding a file again makes no duplicates.",
        operands: [Operand("PATH", .oneOrMore, completing: .files)], options: [.intoBook],
        examples: ["tunes add reels.abc", "tunes add ~/midi --book pop"]
    ) { session in
        let (console, book): (Console, String) = (session.console, session.input.text(.intoBook) ?? "mine")
        let library: any WhistleService = try await session.libraryToFill()
        var (added, known, failed): (Int, Int, Int) = (0, 0, 0)
        try await TuneFile.read(session.input.operands.map(\.path)) { files in
            for problem in files.flatMap(\.problems) {
                console.report(problem)
                failed += 1
            }
            var results: [AddTunes.Added] = []
            // The weight is a generous guess at a tune's JSON.
            let runs: [[NewTune]] = files.flatMap(\.tunes).split(weighing: library is Library ? .max : 900_000) {
                3000 + 64 * $0.notes.count
            }
            for tunes in runs.isEmpty ? [[]] : runs {
                results += try await library.perform(AddTunes(tunes, to: book))
            }
            added += results.count(where: \.isNew)
            known += results.count { !$0.isNew }
            if console.printsJSON { try console.print(json: results.map { Extended($0.tune, ["isNew": $0.isNew]) }) }
            console.status("\(counted(added + known, "tune")) so far…")
        }
        let rest: String =
            (known > 0 ? " It already had \(known), or they were repeats." : "")
            + (failed > 0 ? " \(failed) could not be read." : "")
        if !console.printsJSON {
            try console.print("Added \(counted(added, "tune")) to the book \(book, .bold).\(rest)")
        }
        if failed > 0 { throw AlreadyReported() }
    }

    static let tunesList: Command = Command(
        name: "tunes list", summary: "List tunes by title.", options: [.inBook, .search] + Option.paging,
        examples: ["tunes list --book starter", "tunes list --search 'beethoven joy'"]
    ) { session in
        let table: Table = Table([
            .init(title: "ID"), .init(title: "TITLE", leastWidth: 24),
            .init(title: "LENGTH", alignsRight: true, dropOrder: 2),
            .init(title: "BOOK", leastWidth: 8, dropOrder: 1), .init(title: "SOURCE", leastWidth: 12, dropOrder: 3),
        ])
        let request: ListTunes = ListTunes(book: session.input.text(.inBook), search: session.input.text(.search))
        try await session.list(request, as: table, ifEmpty: "No tunes match.") {
            [
                "\($0.id, .cyan)", "\(songText($0.title, $0.composer))", "\(TimeSpan.clock($0.seconds))", "\($0.book)",
                "\($0.source, .dim)",
            ]
        }
    }

    static let tunesShow: Command = Command(
        name: "tunes show", summary: "Show a tune, or play it to check a guess by ear.", operands: [Operand("TUNE")],
        options: [.play, .from], examples: ["tunes show 4hx2", "tunes show 4hx2 --play --from 0:16"]
    ) { session in
        let console: Console = session.console
        let start: Double = try session.input.value(.from, expected: "a time, such as 0:42", TimeSpan.parse) ?? 0
        let library: any WhistleService = try await session.library()
        let found: GetTune.Response = try await library.perform(
            GetTune(library.perform(ResolveTuneID(session.input.operands[0].text))))
        let (tune, notes): (Tune, [Note]) = (found.tune, found.notes.filter { Double($0.start + $0.length) > start })
        guard !notes.isEmpty else {
            throw Problem(.invalidInput, "The tune ends at \(TimeSpan.clock(tune.seconds)).", hint: "Start earlier.")
        }
        let entries: [(String, String)] = [
            ("Book", tune.book), ("Source", tune.source), ("Length", TimeSpan.clock(tune.seconds)),
            ("Notes", notes.names),
        ]
        if !console.printsJSON {
            try console.print(
                ["\(tune.id, .cyan)  \(songText(tune.title, tune.composer), .bold)"]
                    + Text.labelled(entries, width: console.textWidth))
        }
        let file: LocalPath? =
            session.input.has(.play) ? try await session.cache().audio(playing: notes).playablePath() : nil
        if let file { try await Player(session.settings()).play(file, explainingOn: console) }
        try console.show(Extended(tune, ["notes": notes, "path": file?.description]), [])
    }

    static let tunesRemove: Command = Command(
        name: "tunes remove", summary: "Remove tunes, or a whole book.",
        details: "Suggestions that came from them stay. Use - to read IDs from standard input.",
        operands: [Operand("TUNE", .any)],
        options: [.wholeBook], examples: ["tunes remove 4hx2", "tunes remove --book pop"]
    ) { session in
        let book: String? = session.input.text(.wholeBook)
        guard (book == nil) != session.input.operands.isEmpty else {
            throw Problem(
                .usage, "tunes remove needs tunes or a book, and not both.", hint: "Give IDs, or --book NAME.")
        }
        let library: any WhistleService = try await session.library()
        let removed: Int =
            if let book {
                try await library.perform(RemoveTunebook(book))
            } else {
                try await library.perform(RemoveTunes(session.ids { try await library.perform(ResolveTuneID($0)) }))
            }
        try session.console.show(["removed": removed], ["Removed \(counted(removed, "tune"))."])
    }
}

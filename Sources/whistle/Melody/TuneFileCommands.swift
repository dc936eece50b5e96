import WhistleKit

extension Option {
    fileprivate static let intoBook: Option = Option("book", value: "NAME", "The book to add to, instead of 'mine'.")
    fileprivate static let bookFile: Option = Option(
        "output", letter: "o", value: "FILE", "The file to write, instead of BOOK.tunebook.", completing: .files)
}

extension Command {
    static let tunesAdd: Command = Command(
        name: "tunes add", summary: "Teach the matcher songs from records, scores and charts, or folders of them.",
        details: """
            It reads audio, ABC, MIDI, MusicXML, UltraStar charts and exported tunebooks. Of a record it keeps the \
            melody's notes, the spectrum's peaks, the tags and any words, and never the sound.
            A file that cannot be read is reported, and the rest are added. Run it again at any time: it carries on \
            after an interruption, and listens only to new records.
            """,
        operands: [Operand("PATH", .oneOrMore, completing: .files)], options: [.intoBook],
        examples: ["tunes add ~/Music --book records", "tunes add reels.abc"]
    ) { session in
        let console: Console = session.console
        let book: String = session.input.text(.intoBook) ?? "mine"
        let library: any WhistleService = try await session.libraryToFill()
        let tally: Locked<Tally> = Locked(Tally())
        console.status("Looking for files…")
        do {
            try await Interruption.cancelling {
                var bar = ProgressBar()
                try await library.addTunes(
                    in: session.input.operands.map(\.path), to: book, limits: session.settings().limits
                ) { progress in
                    tally.withLock { $0.count(progress) }
                    for problem in progress.problems { console.report(problem) }
                    if console.printsJSON {
                        try console.print(json: progress.added.map { JSONWithExtraKeys($0.tune, ["isNew": $0.isNew]) })
                    }
                    // The time that it took to find the files says nothing of the time to read them.
                    if progress.filesDone == 0, !progress.added.isEmpty { bar = ProgressBar() }
                    console.status(bar.text(progress.fraction, done: progress.filesDone, of: progress.filesInAll))
                }
            }
        } catch {
            if tally.withLock({ $0.added > 0 }) { console.note(tally.withLock { $0.text(for: book) }) }
            throw error
        }
        console.status(nil)
        if !console.printsJSON { try console.print(tally.withLock { $0.text(for: book) }) }
        if tally.withLock({ $0.failed > 0 }) { throw AlreadyReported() }
    }

    static let tunesExport: Command = Command(
        name: "tunes export", summary: "Write a book to a file that another library can add.",
        details:
            "The file holds titles, notes and peaks. It has no sound or words, and does not say where any record is kept.",
        operands: [Operand("BOOK")], options: [.bookFile, .force],
        examples: ["tunes export records", "tunes export choir -o hymns.tunebook"]
    ) { session in
        let book: String = session.input.operands[0].text
        let path: LocalPath = session.input.path(.bookFile) ?? LocalPath("\(book.safeFileName ?? "tunes").tunebook")
        let count: Int = try await session.library().exportTunebook(
            book, to: path, overwriting: session.input.has(.force))
        try session.console.show(
            JSONWithExtraKeys(nil, ["path": path.description, "tunes": count]),
            ["Wrote \(counted(count, "tune")) to \(path)"])
    }
}

private struct Tally {
    private(set) var added: Int = 0
    private var known: Int = 0
    private(set) var failed: Int = 0

    mutating func count(_ progress: TuneProgress) {
        added += progress.added.count(where: \.isNew)
        known += progress.added.count { !$0.isNew }
        failed += progress.problems.count
    }

    func text(for book: String) -> Text {
        let repeats: String = known > 0 ? " It already had \(known), or they were repeats." : ""
        let failures: String = failed > 0 ? " \(failed) could not be read." : ""
        return "Added \(counted(added, "tune")) to the book \(book, .bold).\(repeats)\(failures)"
    }
}

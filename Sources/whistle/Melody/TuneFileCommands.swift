import WhistleKit

extension Option {
    fileprivate static let intoBook: Option = Option("book", value: "NAME", "The book to add to, instead of 'mine'.")
    fileprivate static let exclude: Option = Option(
        "exclude", value: "PATTERN", "Leave out a folder, or names such as '*.m4b', from now on. Can be repeated.",
        completing: .files)
    fileprivate static let include: Option = Option(
        "include", value: "PATTERN", "Take back an earlier --exclude. Can be repeated.")
    fileprivate static let again: Option = Option("again", "Bring back the tunes that you have removed.")
    fileprivate static let scanning: [Option] = [.exclude, .include, .dryRun, .again, .encoding]
    fileprivate static let bookFile: Option = Option(
        "output", letter: "o", value: "FILE", "The file to write, instead of BOOK.tunebook.", completing: .files)
}

extension Command {
    static let tunesAdd: Command = Command(
        name: "tunes add", summary: "Teach the matcher songs from records, scores and charts.",
        details: """
            It reads audio, cue sheets, playlists, ABC, MIDI, MusicXML, UltraStar charts and exported tunebooks. Of a record \
            it keeps the melody's notes, the spectrum's peaks, the tags and any words, and never the sound.
            A file that cannot be read is reported, and the rest are added. Run it again at any time: it carries on \
            after an interruption, and listens only to new records. The book remembers the paths, for `whistle tunes scan`.
            """,
        operands: [Operand("PATH", .oneOrMore, completing: .files)], options: [.intoBook] + Option.scanning,
        examples: ["tunes add ~/Music --book records --exclude Podcasts", "tunes add reels.abc"]
    ) { session in
        let scan = TuneScan(book: session.input.text(.intoBook) ?? "mine", adding: session.input.operands.map(\.path))
        if try await !session.run(scan, in: session.libraryToFill()) { throw AlreadyReported() }
    }

    static let tunesScan: Command = Command(
        name: "tunes scan", summary: "Bring books up to date with the folders that they were added from.",
        details: """
            It learns new files, and follows those that have been renamed, moved or retagged. A tune whose file has gone is \
            marked missing and still matches. What you have removed or corrected stays so. A server scans by itself.
            """,
        options: [.inBook] + Option.scanning,
        examples: ["tunes scan", "tunes scan --book records --exclude '*.m4b' --dry-run"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let including: Set<String> = Set(try session.input.texts(.include).map(Session.pattern))
        let following: [BookScan] = try await library.followingBooks()
        let concerned: [BookScan] = following.filter { including.isSubset(of: $0.excluded) }
        let books: [String] =
            session.input.text(.inBook).map { [$0] } ?? (concerned.isEmpty ? following : concerned).map(\.book)
        guard !books.isEmpty else {
            throw Problem(
                .notFound, "No book follows a folder on this machine.",
                advice: "Add one with \(command: "whistle tunes add FOLDER").")
        }
        var isWhole: Bool = true
        for book in books { isWhole = try await session.run(TuneScan(book: book), in: library) && isWhole }
        if !isWhole { throw AlreadyReported() }
    }

    static let tunesExport: Command = Command(
        name: "tunes export", summary: "Write a book to a file that another library can add.",
        details:
            "The file holds titles, notes and peaks. It has no sound or words, and does not say where any record is kept.",
        operands: [Operand("BOOK")], options: [.bookFile, .force],
        examples: ["tunes export records", "tunes export choir -o hymns.tunebook"]
    ) { session in
        let book: String = session.operand(0)
        let path: LocalPath = session.input.path(.bookFile) ?? LocalPath("\(book.safeFileName ?? "tunes").tunebook")
        let count: Int = try await session.library().exportTunebook(
            book, to: path, overwriting: session.input.has(.force))
        try session.console.show(
            JSONWithExtraKeys(nil, ["path": path.description, "tunes": count]),
            ["Wrote \(counted(count, "tune")) to \(path)"])
    }
}

extension Session {
    /// Returns whether every file could be read.
    fileprivate func run(_ plain: TuneScan, in library: any WhistleService) async throws -> Bool {
        var scan: TuneScan = plain
        scan.excluding = try input.texts(.exclude).map(Session.pattern)
        scan.including = try input.texts(.include).map(Session.pattern)
        scan.isDryRun = input.has(.dryRun)
        scan.again = input.has(.again)
        scan.encoding = try input.encoding()
        scan.limits = try settings().limits
        let reporter = ScanReporter(session: self, scan: scan)
        console.status("Looking for files…")
        do {
            try reporter.finish(
                await Interruption.cancelling { [scan] in try await library.scanTunes(scan, progress: reporter.show) })
        } catch {
            reporter.noteWhatWasAdded()
            throw error
        }
        return !reporter.hasFailed
    }

    /// A path to something that is there means that very thing, from whichever folder a later scan is run.
    fileprivate static func pattern(_ typed: String) throws -> String {
        let bare = String(typed.dropLast(typed.count > 1 && typed.hasSuffix("/") ? 1 : 0))
        guard !bare.trimmed.isEmpty else {
            throw Problem(.usage, "A pattern cannot be empty.", hint: "Give a folder, or a name such as '*.m4b'.")
        }
        let path = LocalPath(bare)
        return try bare.contains("/") && path.exists() ? (path.parent.absolute() / path.lastPart).description : bare
    }
}

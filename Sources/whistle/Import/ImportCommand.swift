import WhistleKit

extension Option {
    static let dryRun: Option = Option("dry-run", "Say what would happen, and change nothing.")
    fileprivate static let identify: Option = Option(
        "identify", "Suggest the song of each recording that is recognised.")
    fileprivate static let again: Option = Option(
        "again", "Bring back files that you imported before and then deleted.")
}

extension Command {
    static let importFiles: Command = Command(
        name: "import", summary: "Bring in folders of recordings.",
        details: """
            It reads every file in the folders and below, and never changes them. New whistles are private unless you \
            say otherwise, and take their genre and date from the files' tags.
            Run it again at any time: it carries on after an interruption, and adds only what is new.
            """,
        operands: [Operand("FOLDER", .oneOrMore, completing: .files)],
        options: [.dryRun, .again, .identify, .visibility, .genre, .field],
        examples: [
            "import ~/Memos", "import /media/recorder --dry-run", "import demos --visibility public --field trip=Skye",
        ]
    ) { session in
        let (input, console): (Input, Console) = (session.input, session.console)
        var request: Import = Import(
            input.operands.map(\.path), details: try input.details(), isDryRun: input.has(.dryRun),
            again: input.has(.again))
        request.identifies = input.has(.identify)
        let library: any WhistleService = try await session.libraryToFill()
        let reporter: ImportReporter = ImportReporter(console: console, isDryRun: request.isDryRun)
        console.status("Looking for files…")
        do {
            _ = try await Interruption.cancelling { [request] in
                try await library.importFiles(request, progress: reporter.show)
            }
        } catch {
            if reporter.summary != ImportSummary() { console.note(reporter.tally) }
            throw error
        }
        console.status(nil)
        if !console.printsJSON { try console.print(reporter.tally) }
        if reporter.summary.imported > 0, !request.isDryRun {
            let visibility: Visibility = request.details.visibility ?? .private
            console.note("Saved in the library \(try session.place()). Each is \(visibility): \(visibility.audience).")
        }
        if reporter.summary.failed > 0 { throw AlreadyReported() }
    }
}

import WhistleClient
import WhistleKit

extension Option {
    static let dryRun: Option = Option("dry-run", "Say what would happen, and change nothing.")
    fileprivate static let identify: Option = Option(
        "identify", "Suggest the song of each recording that is recognised.")
    static let encoding: Option = Option(
        "encoding", value: "NAME", "The encoding of text that is not UTF-8, such as windows-1252.")
    fileprivate static let notes: Option = Option(
        "notes", value: "SHEET", "A CSV or TSV file with a row of details for each recording.", completing: .files)
    fileprivate static let column: Option = Option(
        "column", value: "HEADING=NAME",
        "What a column of the sheet stands for; nothing leaves it out. Can be repeated.")
    fileprivate static let dateOrder: Option = Option(
        "date-order", value: "ORDER", "How the sheet writes dates such as 01/02/2024.",
        completing: .oneOf(DateOrder.all))
    fileprivate static let everything: Option = Option(
        "everything", "Also bring in bins, old versions and unfinished copies.")
    fileprivate static let rehash: Option = Option("rehash", "Read every file again, even one that looks unchanged.")
    fileprivate static let again: Option = Option(
        "again", "Bring back files that you imported before and then deleted.")
}

extension Command {
    static let importFiles: Command = Command(
        name: "import", summary: "Bring in folders of recordings.",
        details: """
            It reads every file in the folders and below, and never changes them. New whistles are private unless you \
            say otherwise, and take their genre and date from the files' tags and names.
            Run it again at any time: it carries on after an interruption, and adds only what is new.
            A notes sheet needs a file column. Its title, genre, comment, date, visibility and answer columns fill the \
            details, and any others become fields. From a corrected sheet, only the cells that changed are applied.
            A folder that `whistle export` wrote comes back with all its details.
            """,
        operands: [Operand("FOLDER", .oneOrMore, completing: .files)],
        options: [
            .notes, .column, .dateOrder, .encoding, .dryRun, .again, .rehash, .everything, .identify, .visibility,
            .genre, .field,
            .yes,
        ],
        examples: [
            "import ~/Memos", "import ~/Memos --notes memos.csv --column Song=answer --date-order dmy",
            "import /media/recorder --dry-run", "import demos --visibility public --field trip=Skye",
        ]
    ) { session in
        let input: Input = session.input
        let console: Console = session.console
        var request = Import(
            input.operands.map(\.path), details: try input.details(), isDryRun: input.has(.dryRun),
            again: input.has(.again))
        request.identifies = input.has(.identify)
        request.includesLeftovers = input.has(.everything)
        request.rehashes = input.has(.rehash)
        request.notes = try input.notesSheet()
        let library: any WhistleService = try await session.libraryToFill()
        if let remote: RemoteLibrary = library as? RemoteLibrary, !request.isDryRun {
            try await session.announceKeeper(remote)
        }
        let reporter = ImportReporter(console: console, isDryRun: request.isDryRun)
        openFileLimit(raising: true)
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
            let audience: String =
                if request.notes != nil {
                    "Each is as its row says, or else"
                } else if reporter.summary.fromExports > 0 {
                    "Each is as it was exported, or else"
                } else {
                    "Each is"
                }
            let visibility: Visibility = request.details.visibility ?? .private
            console.note(
                "Saved in the library \(try session.placeName()). \(audience) \(visibility): \(visibility.audience).")
            console.note(
                "To see them: \(session.suggested("list --import last")). To take them back: \(session.suggested("imports undo last"))"
            )
        }
        if reporter.summary.imported == 0, reporter.summary.updated > 0, !request.isDryRun {
            console.note("To take back what the sheet changed: \(session.suggested("imports undo last"))")
        }
        if reporter.summary.failed > 0 { throw AlreadyReported() }
    }
}

extension Session {
    /// Someone who logged in weeks ago may have forgotten that commands now go to a server.
    fileprivate func announceKeeper(_ remote: RemoteLibrary) async throws {
        let site: SitePolicy = try await remote.perform(GetSitePolicy())
        let keeper: String = site.contact.map { "its host (\($0))" } ?? "its host"
        console.explain(
            "These recordings will be kept by \(site.name) at \(remote.url), where \(keeper) can reach even the private ones."
        )
        guard !input.has(.library), environmentVariable("WHISTLE_LIBRARY") == nil else { return }
        try await confirm("Send them there? To keep them on this machine, say no and add --library FOLDER.")
    }
}

extension Input {
    func encoding() throws -> TextEncoding? {
        try value(
            .encoding, expected: "a name that `iconv --list` prints, such as windows-1252", TextEncoding.init(name:))
    }

    fileprivate func notesSheet() throws -> NotesSheet? {
        let columns: [(String, String)] = try texts(.column).map { text in
            guard let (heading, name) = text.splitOnce(at: "="), !heading.isEmpty else {
                throw Problem(
                    .usage, "--column cannot be '\(text)'.",
                    hint: "It needs a heading and its meaning, such as Song=answer.")
            }
            return (heading, name)
        }
        guard has(.notes) || !(has(.column) || has(.dateOrder) || has(.encoding)) else {
            throw Problem(
                .usage, "--column, --date-order and --encoding are for a notes sheet.", hint: "Name one with --notes.")
        }
        return try path(.notes).map {
            var sheet = NotesSheet(
                $0, columns: Dictionary(columns) { _, last in last }, dateOrder: try choice(.dateOrder))
            sheet.encoding = try encoding()
            return sheet
        }
    }
}

import WhistleKit

/// Prints each file's outcome, over a progress bar.
final class ImportReporter: Sendable {
    private let console: Console
    private let isDryRun: Bool
    private let bar: ProgressBar = ProgressBar()
    private let counts: Locked<ImportSummary> = Locked(ImportSummary())

    init(console: Console, isDryRun: Bool) {
        self.console = console
        self.isDryRun = isDryRun
    }

    var summary: ImportSummary { counts.withLock { $0 } }

    var tally: Text {
        let summary: ImportSummary = summary
        let imported: String = "\(summary.imported) \(isDryRun ? "would be imported" : "imported")"
        let failed: Text = "\("\(summary.failed) failed", summary.failed > 0 ? .red : .plain)"
        let notes: [String?] = [
            summary.updated > 0
                ? " \(counted(summary.updated, "whistle")) \(isDryRun ? "would be updated" : "updated") from the sheet."
                : nil,
            summary.followed > 0
                ? " \(counted(summary.followed, "whistle")) \(isDryRun ? "would take" : "took") a new file name or new tags."
                : nil,
            summary.outOfReach > 0
                ? " \(counted(summary.outOfReach, "placeholder or archive", "placeholders or archives")) to download or unpack first."
                : nil,
            summary.rowsWithoutFile > 0 ? " \(counted(summary.rowsWithoutFile, "row")) with no recording." : nil,
            summary.filesWithoutRow > 0 ? " \(counted(summary.filesWithoutRow, "recording")) with no row." : nil,
        ]
        let passedOver: String = "\(counted(summary.duplicates, "duplicate")), \(summary.skipped) skipped"
        return "\(imported, .bold), \(passedOver), \(failed).\(notes.compactMap { $0 }.joined())"
    }

    @Sendable func show(_ progress: ImportProgress) throws {
        counts.withLock { for file in progress.files { $0.count(file) } }
        if console.printsJSON { return try console.print(json: progress.files) }
        // On a terminal, thousands of routine lines would scroll away the few that need attention.
        let listsAll: Bool = (console.terminalWidth == nil && !console.isQuiet) || isDryRun
        try console.print(
            progress.files.filter {
                listsAll || $0.id == nil || !$0.warnings.isEmpty || !$0.changed.isEmpty || $0.formerPath != nil
            }.map(line))
        console.status(bar.text(progress.fraction, done: progress.filesDone, of: progress.filesInAll))
    }

    private func line(for file: ImportedFile) -> Text {
        let styles: [ImportedFile.Outcome: Text.Style] = [.imported: .green, .failed: .red]
        let label: String = isDryRun && file.outcome == .imported ? "new" : file.outcome.rawValue
        let outcome: Text = "\(label, styles[file.outcome] ?? .dim)"
        let changes: String? = file.changed.joined(separator: ", ").nonEmpty.map {
            "Row \(file.row ?? 0) changes: \($0)."
        }
        let remarks: [String] = [file.id.map { "(\($0))" }, file.reason, changes].compactMap { $0 } + file.warnings
        return "\(outcome.padded(to: 9))  \(file.path)  \(remarks.joined(separator: " "), .dim)"
    }
}

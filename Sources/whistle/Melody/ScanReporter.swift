import WhistleKit

/// Prints what a scan finds, over a progress bar. `tunes add` lists tunes, and `tunes scan` lists files.
final class ScanReporter: Sendable {
    private struct Tally {
        var added: Int = 0
        var known: Int = 0
        var failed: Int = 0
        var bar: ProgressBar = ProgressBar()
    }

    private let session: Session
    private let scan: TuneScan
    private let tally: Locked<Tally> = Locked(Tally())
    private var isAdding: Bool { !scan.paths.isEmpty && !scan.isDryRun }

    private var console: Console { session.console }

    init(session: Session, scan: TuneScan) {
        self.session = session
        self.scan = scan
    }

    var hasFailed: Bool { tally.withLock { $0.failed > 0 } }

    @Sendable func show(_ progress: TuneProgress) throws {
        let bar: ProgressBar = tally.withLock { tally in
            tally.added += progress.added.count(where: \.isNew)
            tally.known += progress.added.count { !$0.isNew }
            tally.failed += progress.problems.count
            // The time that it took to find the files says nothing of the time to read them.
            if progress.filesDone == 0, !progress.added.isEmpty { tally.bar = ProgressBar() }
            return tally.bar
        }
        for warning in progress.warnings { console.warn(warning.description.trimmed) }
        for problem in progress.problems { console.report(problem) }
        if console.printsJSON, isAdding {
            try console.print(json: progress.added.map { JSONWithExtraKeys($0.tune, ["isNew": $0.isNew]) })
        }
        console.status(bar.text(progress.fraction, done: progress.filesDone, of: progress.filesInAll))
    }

    func finish(_ report: ScanReport) throws {
        console.status(nil)
        if isAdding {
            if !console.printsJSON { try console.print(additions) }
        } else {
            let styles: [ScanReport.File.Change: Text.Style] = [.new: .green, .gone: .red]
            let files: [Text] = report.files.map {
                "\(("\($0.change, styles[$0.change] ?? .dim)" as Text).padded(to: 7))  \($0.path)"
            }
            try console.show(report, files + [summary(of: report)])
        }
        if report.removedBefore > 0 {
            console.note(
                "Left out \(counted(report.removedBefore, "tune")) that you had removed. Add --again to bring back what you removed."
            )
        }
        if let missing: Int = report.scan?.missing, missing > 0 {
            console.explain(
                """
                \(counted(missing, "tune has lost its file", "tunes have lost their files")) and still \
                \(missing == 1 ? "matches" : "match"). To see which: \(session.suggested("tunes list --missing"))
                """
            )
        }
    }

    /// For a scan that was cut short.
    func noteWhatWasAdded() {
        if tally.withLock({ $0.added > 0 }) { console.note(additions) }
    }

    private var additions: Text {
        let tally: Tally = tally.withLock { $0 }
        let repeats: String = tally.known > 0 ? " It already had \(tally.known), or they were repeats." : ""
        let failures: String = tally.failed > 0 ? " \(tally.failed) could not be read." : ""
        return "Added \(counted(tally.added, "tune")) to the book \(scan.book, .bold).\(repeats)\(failures)"
    }

    private func summary(of report: ScanReport) -> Text {
        guard let after: BookScan = report.scan, let outcome: BookScan.Outcome = after.lastScan else {
            return
                """
                \(report.book, .bold): \(counted(report.files.count, "file differs", "files differ")) from the last \
                scan. Nothing was changed.
                """
        }
        let problems: String = after.problemCount > 0 ? ", \(counted(after.problemCount, "problem"))" : ""
        let excluded: String = after.excluded.isEmpty ? "" : " It leaves out \(after.excluded.joined(separator: ", "))."
        return
            "\(after.book, .bold): \(outcome.learnt) learnt, \(outcome.updated) updated, \(after.missing) missing\(problems).\(excluded)"
    }
}

/// One import's account of its files, which it keeps for whichever kind of library stores them.
package final class ImportRun: Sendable {
    package let request: Import
    package let occasion: String = Occasion.new()
    package let hashes: RememberedHashes
    private let progress: @Sendable (ImportProgress) throws -> Void
    private let tally: Locked<ImportTally>
    /// The row that each whistle has been given. Files with the same bytes are one whistle, which takes the first.
    private let notedRows: Locked<[Whistle.ID: Int]> = Locked([:])

    fileprivate init(
        _ request: Import, files: [FoundFile], hashes: RememberedHashes,
        progress: @escaping @Sendable (ImportProgress) throws -> Void
    ) {
        self.hashes = hashes
        self.request = request
        self.progress = progress
        tally = Locked(ImportTally(files))
    }

    /// Takes the outcomes of the next files. A new whistle came with its notes, and `apply` gives an old one its own.
    package func report(
        _ results: [ImportedFile], for files: [FoundFile], apply: (ApplyNotes) throws -> [ApplyNotes.Outcome]
    ) throws {
        var results: [ImportedFile] = results
        var waiting: [(index: Int, row: ApplyNotes.Row)] = []
        for (index, file) in files.enumerated() where request.notes != nil {
            guard let notes: FileNotes = file.notes else {
                if results[index].isHeld { results[index].warnings.append(ImportedFile.noRowWarning) }
                continue
            }
            results[index].row = notes.row
            guard results[index].isHeld else { continue }
            results[index].warnings += notes.warnings
            guard let id: Whistle.ID = results[index].id else { continue }
            if let first: Int = notedRows.withLock({ $0[id] }) {
                results[index].warnings.append("Row \(notes.row) was not used: row \(first) is for the same recording.")
                continue
            }
            notedRows.withLock { $0[id] = notes.row }
            if results[index].outcome == .duplicate { waiting.append((index, ApplyNotes.Row(id, cells: notes.cells))) }
        }
        let runs: [[(index: Int, row: ApplyNotes.Row)]] = waiting.split(intoRunsOf: 100, weighing: 500_000) {
            $0.row.cells.reduce(0) { $0 + $1.key.utf8.count + $1.value.utf8.count + 8 }
        }
        for run in runs {
            var notes = ApplyNotes(run.map(\.row), dryRun: request.isDryRun)
            notes.occasion = occasion
            notes.source = files.first?.folder.description
            for ((index, _), outcome) in zip(run, try apply(notes)) {
                results[index].changed = outcome.changed
                results[index].warnings += outcome.replacedEdits.map {
                    "The sheet's new \(Cell.field(in: $0) ?? $0) replaces your edit."
                }
            }
        }
        try report(results)
    }

    func report(_ results: [ImportedFile]) throws { try progress(tally.withLock { $0.count(results) }) }

    fileprivate var summary: ImportSummary { tally.withLock { $0.summary } }
}

extension WhistleService {
    /// Finds the files, reads the sheet, and brings back any exports among them. `store` imports the rest.
    package func runImport(
        _ request: Import, cache: DownloadCache, excluding: [LocalPath], onWarning: @Sendable (Problem) -> Void,
        progress: @escaping @Sendable (ImportProgress) throws -> Void,
        store: @escaping @Sendable ([FoundFile], ImportRun, Cancellation) throws -> Void
    ) async throws -> ImportSummary {
        let plan: NotesPlan? =
            if let sheet: NotesSheet = request.notes {
                try await NotesPlan(
                    sheet: sheet, genres: perform(ListGenres()), limits: perform(DescribeLibrary()).limits)
            } else { nil }
        let (files, exported, strays): ([FoundFile], [ExportedFile], [FoundFile]) = try await offload { cancellation in
            var files: [FoundFile] = try FolderWalk.files(
                under: request.paths, excluding: excluding + [cache.folder], skipsLeftovers: !request.includesLeftovers,
                cancellation: cancellation)
            for index in files.indices where files[index].verdict == nil {
                files[index].verdict = OutOfReach.advice(for: files[index].path).map {
                    files[index].outOfReach(.skipped, $0)
                }
            }
            let exported: [ExportedFile] = plan == nil ? try ExportedFile.take(from: &files) : []
            let strays: [FoundFile] = try plan?.annotate(&files) ?? []
            return (files, exported, strays)
        }
        let hashes: RememberedHashes = try await offload { _ in try RememberedHashes(for: request, in: cache) }
        let run = ImportRun(
            request, files: exported.map(\.found) + files + strays, hashes: hashes, progress: progress)
        try await bringBack(exported, in: run)
        try await offload { try store(files, run, $0) }
        if !strays.isEmpty { try run.report(strays.compactMap(\.verdict)) }
        do {
            if !request.isDryRun { try await offload { _ in try hashes.save() } }
        } catch let problem as Problem where problem.code != .cancelled {
            onWarning(problem)
        }
        return run.summary
    }
}

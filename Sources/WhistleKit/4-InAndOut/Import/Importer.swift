import FoundationEssentials

extension Library {
    @discardableResult public func importFiles(
        _ request: Import, progress: @escaping @Sendable (ImportProgress) throws -> Void = { _ in }
    ) async throws -> ImportSummary {
        let details: WhistleDetails = try await offload { _ in
            try read { try WhistleDetails(visibility: .private).applying(request.details, in: $0) }
        }
        return try await runImport(
            request, cache: options.cache, excluding: [folder], onWarning: options.onWarning, progress: progress
        ) {
            files, run, cancellation in
            try Importer(self, run, details).store(files, cancellation)
        }
    }
}

/// Examines files on all cores and saves them in batches, in order. It keeps no state of its own between runs:
/// the hashes in the library say what is left to do.
private final class Importer {
    private let library: Library
    private let run: ImportRun
    private let details: WhistleDetails
    private var request: Import { run.request }
    private var seenInDryRun: Set<AssetID> = []

    /// A batch shares its syncs among its files. The time limit bounds what a crash makes us do again.
    private static let runsInBatch: Int = 24
    private static let batchSeconds: Double = 0.25

    init(_ library: Library, _ run: ImportRun, _ details: WhistleDetails) {
        self.library = library
        self.run = run
        self.details = details
    }

    func store(_ files: [FoundFile], _ cancellation: Cancellation) throws {
        if !request.isDryRun { try library.sweepStaging() }
        let area: StagingArea? = request.isDryRun ? nil : try StagingArea(in: library.stagingFolder)
        let examiner = FileExaminer(
            library: library, again: request.again, hashes: run.hashes,
            follower: MemoFollower(in: library, run: run, cancellation), area: area, cancellation: cancellation)

        let work: ParallelMap<Result<[ExaminedFile], any Error>> = ParallelMap(
            FileExaminer.runs(of: files), width: FileExaminer.workers,
            lookahead: 2 * Importer.runsInBatch + FileExaminer.workers
        ) { run in
            Result { try examiner.examine(run) }
        }
        defer {
            cancellation.cancel()
            work.stop()
        }

        while !work.isFinished {
            try cancellation.check()
            let batch: [ExaminedFile] = try work.take(most: Importer.runsInBatch, within: Importer.batchSeconds).flatMap
            {
                try $0.get()
            }
            let results: [ImportedFile] = try save(batch, from: area)

            try identifyDuplicates(among: results)
            try run.report(results, for: batch.map(\.found)) { try library.run($0) }
        }
    }

    /// So that a folder imported earlier can be identified by importing it again.
    private func identifyDuplicates(among results: [ImportedFile]) throws {
        let ids: [Whistle.ID] = results.filter { $0.outcome == .duplicate }.compactMap(\.id)
        guard request.identifies, !request.isDryRun, !ids.isEmpty else { return }
        try library.write { context in for id in ids { try context.jobs.schedule(.suggestSong, id.rawValue) } }
    }

    private func save(_ batch: [ExaminedFile], from area: StagingArea?) throws -> [ImportedFile] {
        let staged: [StagedAsset] = batch.compactMap(\.staged)
        guard let area, !staged.isEmpty else { return try batch.map { try result(for: $0, in: nil) } }
        return try library.admit(staged, from: area) { context in try batch.map { try result(for: $0, in: context) } }
    }

    /// Adds the file's whistle if it is still new. With no context, it only says what would happen.
    private func result(for file: ExaminedFile, in context: Context?) throws -> ImportedFile {
        switch file.finding {
        case .settled(let result): return result
        case .new(let asset, let analysis, let modified):

            var result: ImportedFile = file.found.result(.imported)
            result.warnings = analysis.audio.warnings
            guard let context, let staged: StagedAsset = file.staged else {
                return seenInDryRun.insert(asset).inserted
                    ? result : file.found.repeated
            }
            // An earlier file of this run, or another process, may have brought the same bytes meanwhile.
            if let own: Whistle.ID = try context.whistles.ownWhistle(using: asset) {
                return file.found.result(.duplicate, id: own)
            }
            result.id = try file.found.submission(in: run, modified: modified).insert(
                details, staged, analysis, in: context)
            return result
        }
    }
}

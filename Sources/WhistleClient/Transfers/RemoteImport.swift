extension RemoteLibrary: BlockingService {
    @discardableResult public func importFiles(
        _ request: Import, progress: @escaping @Sendable (ImportProgress) throws -> Void = { _ in }
    ) async throws -> ImportSummary {
        // A mistyped genre is one error, and not one for each file.
        try await perform(ListWhistles(genre: request.details.genre?.trimmed.nonEmpty, limit: 1))
        let own: [LocalPath] = [Library.defaultFolder, Outbox().folder]
        return try await runImport(
            request, cache: options.cache, excluding: own, onWarning: options.onWarning, progress: progress
        ) {
            try RemoteImporter(self, $1, $2).store($0)
        }
    }
}

/// Hashes files, asks which the caller has, and sends the rest. Each is decoded here first, so that a photo or a
/// document in the folder never leaves this machine.
private final class RemoteImporter {
    private let remote: RemoteLibrary
    private let run: ImportRun
    private let cancellation: Cancellation
    private let follower: MemoFollower
    private let limits: Limits
    private let batchSize: Int
    private var request: Import { run.request }
    /// This run's files by hash, with their whistles unless it is a dry run.
    private var sent: [String: Whistle.ID?] = [:]
    private var waiting: [(file: FoundFile, result: ImportedFile)] = []

    init(_ remote: RemoteLibrary, _ run: ImportRun, _ cancellation: Cancellation) throws {
        self.remote = remote
        self.run = run
        self.cancellation = cancellation
        follower = MemoFollower(in: remote, run: run, cancellation)
        let server: DescribeLibrary.Response = try remote.run(DescribeLibrary(), cancellation)
        limits = server.limits
        batchSize = max(1, min(100, server.limits.pageSize))
    }

    func store(_ files: [FoundFile]) throws {
        for batch in files.split(intoRunsOf: batchSize) {
            // One that cannot be read has no hash. Opening it again, below, gives the reason.
            let hashes: [String?] = batch.parallelMap { [cancellation, limits, run] file in
                guard file.verdict == nil, file.size <= limits.maximumBytes else { return nil }
                return try? run.hashes.hash(of: File.recording(at: file.path), cancellation).rawValue
            }
            let asked: [String] = hashes.compactMap { $0 }
            let known: [String: FindRecordings.Found] = Dictionary(
                zip(asked, try remote.run(FindRecordings(hashes: asked), cancellation))
            ) { first, _ in first }
            for (file, hash) in zip(batch, hashes) {
                try cancellation.check()
                let result: ImportedFile =
                    try file.verdict ?? settle(file, hash: hash, known: hash.flatMap { known[$0] })
                waiting.append((file, result))
                // Old whistles take their notes together, which saves a request for each.
                if result.outcome != .duplicate { try report() }
            }
            try report()
        }
    }

    private func report() throws {
        if waiting.isEmpty { return }
        try run.report(waiting.map(\.result), for: waiting.map(\.file)) { try remote.run($0, cancellation) }
        waiting = []
    }

    private func settle(_ found: FoundFile, hash: String?, known: FindRecordings.Found?) throws -> ImportedFile {
        if let hash, let earlier: Whistle.ID? = sent[hash] {
            return earlier.map { found.result(.duplicate, id: $0) } ?? found.repeated
        }
        if let hash, let known, let own: Whistle.ID = known.whistle, !known.isDamaged || request.isDryRun {
            if request.identifies, !request.isDryRun { _ = try remote.run(SuggestSong(for: own), cancellation) }
            return try follower.settle(found, hash: hash, known: known)
        }
        if known?.whistle == nil, known?.wasDeleted == true, !request.again { return found.deletedBefore }
        var signature: FileSignature = .unknown
        do {
            let file: File = try File.recording(at: found.path)
            signature = try FileSignature(file)
            let result: ImportedFile = try send(found, file, signature, hash: hash, isMending: known?.isDamaged == true)
            if let hash, [.imported, .duplicate].contains(result.outcome) { sent.updateValue(result.id, forKey: hash) }
            return result
        } catch let problem as Problem where !problem.endsImport {
            return found.refused(problem, signature)
        }
    }

    private func send(_ found: FoundFile, _ file: File, _ signature: FileSignature, hash: String?, isMending: Bool)
        throws -> ImportedFile
    {
        let status: FileStatus = try file.status()
        try limits.checkSize(status.size, of: file.name)
        var result: ImportedFile = found.result(.imported)
        do {
            let audio: AudioMeasurement = try InProcessDecoder().inspect(
                file, limits: limits, cancellation: cancellation
            ).audio
            if !isMending, let hash, let known: ImportedFile = try follower.settle(found, hash: hash, audio: audio) {
                return known
            }
            result.warnings = audio.warnings
        } catch let problem as Problem
            where problem.code == .missingProgram && signature.claimsMedia(fileExtension: found.path.fileExtension)
        {
            // The server may have the ffmpeg that this machine lacks.
        }
        if request.isDryRun { return result }
        let stored: UploadResult
        do {
            stored = try remote.post(
                file, as: found.submission(in: run, modified: status.modified),
                key: Occasion.new(), cancellation)
        } catch let problem as Problem where !problem.endsImport {
            return found.result(.failed, reason: problem.description)
        }
        result = found.result(stored.isDuplicate ? .duplicate : .imported, id: stored.whistle.id)
        result.warnings = isMending ? [FoundFile.mendedWarning] : stored.warnings
        return result
    }
}

import FoundationEssentials

/// A file whose slow work is done, waiting for its batch to be saved.
struct ExaminedFile: Sendable {
    enum Finding: Sendable {
        case settled(ImportedFile)
        case new(AssetID, Analysis, modified: Date)
    }

    let found: FoundFile
    let finding: Finding
    /// The bytes to store: a new recording's, or a sound copy of one that is damaged in the library.
    var staged: StagedAsset?
}

/// The part of an import that runs on every core: hashing, decoding and copying files.
struct FileExaminer: Sendable {
    let library: Library
    let again: Bool
    let hashes: RememberedHashes
    let follower: MemoFollower
    /// Nil in a dry run.
    let area: StagingArea?
    let cancellation: Cancellation

    /// A file that the library does not have, and that is still to be decoded.
    private struct UndecodedFile {
        let file: File
        let signature: FileSignature
        let id: AssetID
        let modified: Date
    }

    /// Twice the cores, since a worker spends some of its time waiting for a sync; fewer if descriptors are short.
    static var workers: Int { max(1, min(2 * processorCount, openFileLimit() / 64)) }

    /// The files that one worker takes at a time: enough to share a start of ffmpeg, and few enough to keep every core busy.
    static func runs(of files: [FoundFile]) -> [[FoundFile]] {
        // Each file takes eight descriptors while ffmpeg starts.
        let most: Int = min(
            FFmpegBatch.mostFiles, (openFileLimit() / workers - 32) / 8, files.count / processorCount + 1)
        return files.split(intoRunsOf: max(1, most), weighing: FFmpegBatch.mostBytes, by: \.size)
    }

    /// Throws only what should stop the whole import.
    func examine(_ run: [FoundFile]) throws -> [ExaminedFile] {
        var results: [ExaminedFile?] = run.map { found in
            found.verdict.map { ExaminedFile(found: found, finding: .settled($0)) }
        }
        var unheard: [(index: Int, file: UndecodedFile)] = []
        for (index, found) in run.enumerated() where results[index] == nil {
            var signature: FileSignature = .unknown
            results[index] = try refusing(found, signature) {
                let file: File = try File.recording(at: found.path)
                signature = try FileSignature(file)
                return try recognise(found, file, signature) { unheard.append((index, $0)) }
            }
        }
        let analyses: [Result<Analysis, any Error>] = library.decoder.inspect(
            unheard.map(\.file.file), limits: library.options.limits, cancellation: cancellation)
        for ((index, new), analysis) in zip(unheard, analyses) {
            results[index] = try refusing(run[index], new.signature) {
                if let known: ImportedFile = try follower.settle(
                    run[index], hash: new.id.rawValue, audio: analysis.get().audio)
                {
                    return ExaminedFile(found: run[index], finding: .settled(known))
                }
                return try ExaminedFile(
                    found: run[index], finding: .new(new.id, analysis.get(), modified: new.modified),
                    staged: stage(new.file, expecting: new.id))
            }
        }
        return results.compactMap { $0 }
    }

    private func refusing(
        _ found: FoundFile, _ signature: @autoclosure () -> FileSignature, _ work: () throws -> ExaminedFile?
    ) throws -> ExaminedFile? {
        do { return try work() } catch let problem as Problem where !problem.endsImport {
            return ExaminedFile(found: found, finding: .settled(found.refused(problem, signature())))
        }
    }

    /// Settles a file by its hash, or else passes it to `decodeLater` and returns nil.
    private func recognise(
        _ found: FoundFile, _ file: File, _ signature: FileSignature, decodeLater: (UndecodedFile) -> Void
    ) throws -> ExaminedFile? {
        let limits: Limits = library.options.limits
        let status: FileStatus = try file.status()
        try limits.checkSize(status.size, of: file.name)
        // A photo is turned away by its first bytes, so it is not read through for a hash.
        if signature.isSomethingElse {
            _ = try library.decoder.inspect(file, limits: limits, cancellation: cancellation)
        }
        let id: AssetID = try hashes.hash(of: file, cancellation)
        let (known, isOriginal): (FindRecordings.Found, Bool) = try library.read {
            try (FindRecordings.find(id, in: $0), $0.assets.contains(id))
        }
        if known.whistle != nil {
            let isDamaged: Bool = try known.isDamaged || (isOriginal && library.assets.size(of: id) != status.size)
            let staged: StagedAsset? = isDamaged ? try stage(file, expecting: id) : nil
            var verdict: ImportedFile = try follower.settle(found, hash: id.rawValue, known: known)
            if staged != nil { verdict.warnings = [FoundFile.mendedWarning] }
            return ExaminedFile(found: found, finding: .settled(verdict), staged: staged)
        }
        if known.wasDeleted, !again { return ExaminedFile(found: found, finding: .settled(found.deletedBefore)) }
        decodeLater(UndecodedFile(file: file, signature: signature, id: id, modified: status.modified))
        return nil
    }

    /// The same hash before and after decoding shows that the bytes kept are the bytes that were judged.
    private func stage(_ file: File, expecting id: AssetID) throws -> StagedAsset? {
        guard let staged: StagedAsset = try area?.stage(file, checkpoint: { _ in try cancellation.check() }) else {
            return nil
        }
        guard staged.id == id else {
            hashes.forget(id)
            throw Problem(
                .system, "'\(file.name)' changed while it was being read.", hint: "Import it again once it is complete."
            )
        }
        return staged
    }
}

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

/// The part of an import that runs on every core: hashing, decoding and copying one file.
struct FileExaminer: Sendable {
    let library: Library
    let again: Bool
    /// Nil in a dry run.
    let area: StagingArea?
    let cancellation: Cancellation

    /// Throws only what should stop the whole import.
    func examine(_ found: FoundFile) throws -> ExaminedFile {
        if let verdict: ImportedFile = found.verdict { return ExaminedFile(found: found, finding: .settled(verdict)) }
        var signature: FileSignature = .unknown
        do {
            let file: File = try File.recording(at: found.path)
            signature = try FileSignature(file)
            return try examine(found, file, signature)
        } catch let problem as Problem where !problem.endsImport {
            return ExaminedFile(found: found, finding: .settled(found.refused(problem, signature)))
        }
    }

    private func examine(_ found: FoundFile, _ file: File, _ signature: FileSignature) throws -> ExaminedFile {
        let limits: Limits = library.options.limits
        let status: FileStatus = try file.status()
        try limits.checkSize(status.size, of: file.name)
        // A photo is turned away by its first bytes, so it is not read through for a hash.
        let early: Analysis? =
            signature.isSomethingElse
            ? try library.decoder.inspect(file, limits: limits, cancellation: cancellation) : nil

        let id: AssetID = try AssetID(of: file, cancellation: cancellation)
        let (own, wasDeleted, isMarkedDamaged): (Whistle.ID?, Bool, Bool) = try library.read { context in
            try (
                context.whistles.ownWhistle(using: id), context.imports.wasDeleted(id),
                context.assets.isMarkedDamaged(id)
            )
        }
        if let own {
            let isDamaged: Bool = try isMarkedDamaged || library.assets.size(of: id) != status.size
            let staged: StagedAsset? = isDamaged ? try stage(file, expecting: id) : nil
            var verdict: ImportedFile = found.result(.duplicate, id: own)
            if staged != nil {
                verdict.warnings = [FoundFile.mendedWarning]
            }
            return ExaminedFile(found: found, finding: .settled(verdict), staged: staged)
        }
        if wasDeleted, !again {
            return ExaminedFile(found: found, finding: .settled(found.deletedBefore))
        }
        let analysis: Analysis =
            try early ?? library.decoder.inspect(file, limits: limits, cancellation: cancellation)
        return ExaminedFile(
            found: found, finding: .new(id, analysis, modified: status.modified),
            staged: try stage(file, expecting: id))
    }

    /// The same hash before and after decoding shows that the bytes kept are the bytes that were judged.
    private func stage(_ file: File, expecting id: AssetID) throws -> StagedAsset? {
        guard let staged: StagedAsset = try area?.stage(file, checkpoint: { _ in try cancellation.check() }) else {
            return nil
        }
        guard staged.id == id else {
            throw Problem(
                .system, "'\(file.name)' changed while it was being read.", hint: "Import it again once it is complete."
            )
        }
        return staged
    }
}

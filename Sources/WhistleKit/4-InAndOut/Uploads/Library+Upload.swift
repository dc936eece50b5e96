extension Library {
    /// Refuses, before its bytes are read, an upload that would be refused after. Returns where to put them.
    package func prepareToReceive(bytes: Int?, key: String?, isKept: Bool) throws -> IncomingAsset {
        try read { context in
            if isKept { try context.access.requireGoodStanding() }
            guard let bytes else { return }
            try context.limits.checkSize(bytes, of: "the upload")
            // A repeat adds nothing, though the first may have used up the quota.
            if isKept, try key.flatMap(context.receiptRow) == nil { try context.quota.check(adding: bytes) }
        }
        try stagingFolder.createFolder()
        guard try folder.freeSpace() > bytes ?? 0 else {
            throw Problem(.diskFull, "The library's disk is full.", hint: "Free some space on it, then try again.")
        }
        return try IncomingAsset(in: StagingArea(in: stagingFolder))
    }

    /// Judges staged bytes and stores them as a whistle. `name` is what messages call them.
    package func accept(
        _ staged: StagedAsset, as submission: Submission, name: String, key: String? = nil, _ cancellation: Cancellation
    ) throws -> UploadResult {
        // A repeat is the same upload, though the sender's clock may have changed since.
        var asked: Submission = submission
        asked.utcOffset = nil
        let idempotency: IdempotencyRecord? = try key.map {
            try IdempotencyRecord(key: $0, for: asked, bytes: staged.id)
        }
        if let earlier: UploadResult = try read({ try idempotency.flatMap($0.response) }) {
            return try refreshed(earlier)
        }
        let details: WhistleDetails = try read(submission.checkedDetails)
        // The copy is what gets decoded, so the verdict is on exactly the bytes that are kept.
        let analysis: Analysis? = try judge(
            File(staged.path).named(name), isSealed: submission.details.envelope != nil, cancellation)
        let result: UploadResult = try admit([staged], from: staged.area) { context in
            let result: UploadResult = try context.once(idempotency) {
                let own: Whistle.ID? = try context.whistles.ownWhistle(using: staged.id)
                let duplicate: Whistle.ID? =
                    try submission.history?.twin(using: staged.id, in: context)
                    ?? (submission.skipDuplicate == true ? own : nil)
                var details: WhistleDetails = details
                var warnings: [String] = analysis?.audio.warnings ?? []
                if duplicate == nil, details.visibility != .private,
                    let memo: Whistle.ID = try context.privateTwin(of: staged.id)
                {
                    if submission.details.visibility == nil, details.channel == nil { details.visibility = .private }
                    warnings.append(
                        details.visibility == .private
                            ? """
                            It is the same recording as your private whistle \(memo), so it is private too. \
                            Change its visibility to ask people.
                            """
                            : "It is the same recording as your private whistle \(memo), and others can now hear it.")
                }
                let id: Whistle.ID = try duplicate ?? submission.insert(details, staged, analysis, in: context)
                return UploadResult(
                    whistle: try context.whistles.requireVisible(id).record, warnings: warnings, suggestions: [],
                    isDuplicate: duplicate != nil)
            }
            // A repeat that raced with the first, and with its deletion, has stored bytes that nothing uses.
            if try !context.assets.contains(staged.id) { try context.jobs.schedule(.freeAsset, staged.id.rawValue) }
            return result
        }
        return try refreshed(result)
    }

    /// Sealed bytes are known by their start, so the same bytes are never both someone's audio and another's secret.
    private func judge(_ file: File, isSealed: Bool, _ cancellation: Cancellation) throws -> Analysis? {
        guard try SealHeader.begins(file.bytes(at: 0, count: SealHeader.length)) == isSealed else {
            throw isSealed
                ? Problem(
                    .invalidInput, "'\(file.name)' came with an envelope, but is not sealed.",
                    advice: "Seal it with \(command: "whistle upload --seal").")
                : Problem(
                    .sealed, "'\(file.name)' is a sealed recording.",
                    hint: "Import the whole export that it is part of.")
        }
        return isSealed ? nil : try decoder.inspect(file, limits: options.limits, cancellation: cancellation)
    }

    /// With what the matcher has added since.
    private func refreshed(_ result: UploadResult) throws -> UploadResult {
        try read { context in
            // Another process may have deleted it already, which does not undo the upload.
            let now: StoredWhistle? = try context.whistles.all(where: "w.id = \(result.whistle.id)").first
            return UploadResult(
                whistle: now?.record ?? result.whistle, warnings: result.warnings,
                suggestions: try context.suggestions.all(where: "w.id = \(result.whistle.id) AND s.is_automatic = 1")
                    .map(\.record), isDuplicate: result.isDuplicate)
        }
    }
}

extension Context {
    /// The caller's first whistle with these bytes, if all that they have with them are private.
    fileprivate func privateTwin(of asset: AssetID) throws -> Whistle.ID? {
        let twins: [Whistle] = try whistles.all(where: "w.asset = \(asset) AND \(access.owns)").map(\.record)
        return twins.allSatisfy { $0.visibility == .private } ? twins.first?.id : nil
    }
}

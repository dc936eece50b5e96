import FoundationEssentials

/// All that comes with a recording's bytes. It is flat, so that a form or a query can carry it.
package struct Submission: Codable, Hashable, Sendable {
    package var title: String?
    package var comment: String?
    package var genre: String?
    package var visibility: Visibility?
    package var fields: [String: String]?
    package var recordedAt: Date?
    /// Whether a confident match becomes an automatic suggestion. It does when nil.
    package var identify: Bool?
    package var fileName: String?
    /// Makes it an import, which is private and takes its genre from its tags unless it says otherwise.
    package var importPath: String?
    package var importFolder: String?
    /// Stands in for the date of an import whose tags have none.
    package var modifiedAt: Date?
    /// Returns the caller's whistle with the same bytes, if there is one, instead of adding another.
    package var skipDuplicate: Bool?
    /// Uploads that share one make one notice.
    package var occasion: String?

    package init(_ details: WhistleChanges = WhistleChanges()) {
        (title, comment, genre) = (details.title, details.comment, details.genre)
        (visibility, fields, recordedAt) = (details.visibility, details.fields, details.recordedAt)
    }

    package var details: WhistleChanges {
        WhistleChanges(
            title: title, comment: comment, genre: genre, visibility: visibility, fields: fields, recordedAt: recordedAt
        )
    }

    func checkedDetails(in context: Context) throws -> WhistleDetails {
        for (text, name) in [(fileName, "file's name"), (importPath, "file's path"), (importFolder, "folder's path")] {
            // No file system's paths are longer, so this is not a setting.
            guard text?.utf8.count ?? 0 <= 12_288, text?.utf8.contains(0) != true else {
                throw Problem(.invalidInput, "The \(name) is too long, or has a NUL in it.", hint: "Leave it out.")
            }
        }
        _ = try context.limits.title(occasion, called: "occasion")
        return try WhistleDetails(visibility: importPath == nil ? .public : .private).applying(details, in: context)
    }

    /// Adds the whistle, and returns its ID. `details` are this submission's, checked.
    func insert(_ details: WhistleDetails, _ staged: StagedAsset, _ analysis: Analysis, in context: Context) throws
        -> Whistle.ID
    {
        var details: WhistleDetails = details
        details.recordedAt = details.recordedAt ?? analysis.audio.taggedDate ?? modifiedAt
        if importPath != nil {
            if genre == nil, let tag: String = analysis.audio.tags["genre"] {
                details.genre = GenreTable.nearest(to: tag, among: try context.genres.all())
            }
            try ImportMemory(context: context).forget(staged.id)
        }
        if let occasion { context.occasion = occasion }
        let origin: Origin = Origin(
            fileName: fileName?.composed.nonEmpty, folder: importFolder?.composed, path: importPath?.composed,
            tags: analysis.audio.tags)
        let id: Whistle.ID = try context.whistles.insert(details, staged, analysis, origin: origin)
        if identify != false { try context.schedule(.suggestSong, id.rawValue) }
        return id
    }
}

extension Library {
    /// Refuses, before its bytes are read, an upload that would be refused after. Returns where to put them.
    package func prepareToReceive(bytes: Int?, key: String?, isKept: Bool) throws -> IncomingAsset {
        try read { context in
            if isKept { try context.access.requireAccount() }
            guard let bytes else { return }
            try context.limits.checkSize(bytes, of: "the upload")
            // A repeat adds nothing, though the first may have used up the quota.
            if isKept, try key.flatMap(context.receiptRow) == nil { try context.checkQuota(adding: bytes) }
        }
        guard try folder.freeSpace() > bytes ?? 0 else {
            throw Problem(.diskFull, "The library's disk is full.", hint: "Free some space on it, then try again.")
        }
        return try IncomingAsset(in: StagingArea(in: stagingFolder))
    }

    /// The melody of a recording that is only to be searched for.
    package func notes(in staged: StagedAsset, name: String) throws -> [Note] {
        try decoder.inspect(File(staged.path).named(name), limits: options.limits, cancellation: Cancellation()).melody
            .notes
    }

    /// Judges staged bytes and stores them as a whistle. `name` is what messages call them.
    package func accept(
        _ staged: StagedAsset, as submission: Submission, name: String, key: String? = nil, _ cancellation: Cancellation
    ) throws -> UploadResult {
        let receipt: Receipt? = try key.map { try Receipt(key: $0, for: submission, bytes: staged.id) }
        if let earlier: UploadResult = try read({ try receipt.flatMap($0.response) }) { return try refreshed(earlier) }
        let details: WhistleDetails = try read(submission.checkedDetails)
        // The copy is what gets decoded, so the verdict is on exactly the bytes that are kept.
        let analysis: Analysis = try decoder.inspect(
            File(staged.path).named(name), limits: options.limits, cancellation: cancellation)
        let result: UploadResult = try admit([staged], from: staged.area) { context in
            let result: UploadResult = try context.once(receipt) {
                let own: Whistle.ID? = try context.whistles.ownWhistle(using: staged.id)
                let duplicate: Whistle.ID? = submission.skipDuplicate == true ? own : nil
                if duplicate == nil { try context.checkQuota(adding: own == nil ? staged.size : 0) }
                let id: Whistle.ID = try duplicate ?? submission.insert(details, staged, analysis, in: context)
                return UploadResult(
                    whistle: try context.whistles.opened(id).record, warnings: analysis.audio.warnings, suggestions: [],
                    isDuplicate: duplicate != nil)
            }
            // A repeat that raced with the first, and with its deletion, has stored bytes that nothing uses.
            if try !context.assets.contains(staged.id) { try context.schedule(.freeAsset, staged.id.rawValue) }
            return result
        }
        return try refreshed(result)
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

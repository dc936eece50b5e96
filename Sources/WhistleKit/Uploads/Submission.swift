import FoundationEssentials

/// All that comes with a recording's bytes. It is flat, so that a form or a query can carry it.
package struct Submission: Codable, Hashable, Sendable {
    package var title: String?
    package var comment: String?
    package var genre: String?
    package var visibility: Visibility?
    package var fields: [String: String]?
    package var recordedAt: Date?
    package var channel: String?
    /// Whether a confident match becomes an automatic suggestion. It does when nil.
    package var identify: Bool?
    package var fileName: String?
    /// Makes it an import, which is private and takes its genre from its tags unless it says otherwise.
    package var importPath: String?
    package var importFolder: String?
    /// Stands in for the date of an import whose tags have none.
    package var modifiedAt: Date?
    /// The sender's clock, in minutes east of Greenwich, for a time in the tags or the name that has no zone.
    package var utcOffset: Int?
    /// Returns the caller's whistle with the same bytes, if there is one, instead of adding another.
    package var skipDuplicate: Bool?
    /// Uploads that share one make one notice.
    package var occasion: String?
    /// A row of a notes sheet, as `ApplyNotes` takes it. It overrides the other details.
    package var notes: [String: String]?
    /// Makes it a sealed whistle, whose bytes are stored unread.
    package var envelope: String?
    /// For a whistle from an export.
    package var history: History?

    package init(_ details: WhistleChanges = WhistleChanges()) {
        title = details.title
        comment = details.comment
        genre = details.genre
        visibility = details.visibility
        fields = details.fields
        recordedAt = details.recordedAt
        channel = details.channel
    }

    package var details: WhistleChanges {
        WhistleChanges(
            title: title, comment: comment, genre: genre, visibility: visibility, fields: fields,
            recordedAt: recordedAt, channel: channel)
    }

    func checkedDetails(in context: Context) throws -> WhistleDetails {
        for (text, name) in [
            (fileName, "file's name"), (importPath, "file's path"), (importFolder, "folder's path"),
            (history?.source, "export's path"),
        ] {
            // No file system's paths are longer, so this is not a setting.
            guard text?.utf8.count ?? 0 <= 12_288, text?.utf8.contains(0) != true else {
                throw Problem(.invalidInput, "The \(name) is too long, or has a NUL in it.", hint: "Leave it out.")
            }
        }
        guard (-1440...1440).contains(utcOffset ?? 0) else {
            throw Problem(.invalidInput, "utcOffset is more than a day.", hint: "Give it in minutes.")
        }
        _ = try context.limits.title(occasion, called: "occasion")
        if envelope != nil,
            fileName != nil || importPath != nil || importFolder != nil || notes != nil
                || history?.suggestions.isEmpty == false || history?.notes.isEmpty == false
        {
            throw Problem.sealed(to: "have a file's name, notes or suggestions in the clear")
        }
        var changes: WhistleChanges = details
        // An export's genre may be one that is still to be added.
        if history != nil { changes.genre = nil }
        return try WhistleDetails(
            visibility: importPath == nil && envelope == nil ? .public : .private, envelope: envelope
        ).applying(changes, in: context)
    }

    /// Adds the whistle, and returns its ID. `details` are this submission's, checked.
    func insert(_ details: WhistleDetails, _ staged: StagedAsset, _ analysis: Analysis?, in context: Context) throws
        -> Whistle.ID
    {
        if let occasion { context.occasion = occasion }
        if let envelope { try context.adoptSalt(Envelope(envelope, name: "the upload").header.salt) }
        let origin = Origin(
            fileName: fileName?.composed.nonEmpty, folder: importFolder?.composed, path: importPath?.composed,
            tags: analysis?.audio.tags ?? [:])
        let whistle: StoredWhistle = try context.whistles.insert(
            completed(details, from: analysis?.audio, in: context), staged, analysis, origin: origin,
            identity: history?.identity(in: context) ?? WhistleTable.Identity(createdAt: context.now))
        try history?.restore(on: whistle.seq, in: context)
        if let notes {
            try NotedCells(context: context).remember(notes, for: whistle.seq)
            if let answer: String = try context.limits.title(notes[Cell.answer], called: "answer") {
                try NotedCells(context: context).answer(whistle, answer, insteadOf: nil)
            }
        }
        if importPath != nil || history != nil {
            try context.imports.forget(staged.id)
            try context.imports.enrol(whistle.seq, source: history?.source ?? origin.folder ?? "")
        }
        if identify != false, envelope == nil {
            try context.jobs.schedule(.suggestSong, whistle.record.id.rawValue, isAwaited: true)
        }
        return whistle.record.id
    }

    /// With what the file's tags, a sheet or an export add.
    private func completed(_ details: WhistleDetails, from audio: AudioMeasurement?, in context: Context) throws
        -> WhistleDetails
    {
        var details: WhistleDetails = details
        if history != nil {
            details.genre = try History.genre(genre?.trimmed.nonEmpty ?? GenreTable.unknown, in: context)
        } else if let audio {
            details.recordedAt =
                details.recordedAt ?? RecordingDate.find(tags: audio.tags, fileName: fileName, utcOffset: utcOffset)
                ?? modifiedAt
            if importPath != nil, genre == nil, let tag: String = audio.tags["genre"] {
                details.genre = GenreTable.nearest(to: tag, among: try context.genres.all())
            }
        }
        return try notes.map { try details.applying(cells: $0.filter { !$0.value.isEmpty }, in: context) } ?? details
    }
}

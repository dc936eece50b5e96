import FoundationEssentials

/// All that comes with a recording's bytes. An option is reached as if it were a property of the submission.
@dynamicMemberLookup
package struct Submission: Hashable, Sendable {
    package struct Options: Codable, Hashable, Sendable {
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
        /// For a whistle from an export.
        package var history: History?
    }

    /// With an envelope it is a sealed whistle, whose bytes are stored unread.
    package var details: WhistleChanges
    private var options: Options = Options()

    package init(_ details: WhistleChanges = WhistleChanges()) { self.details = details }

    package subscript<Value>(dynamicMember option: WritableKeyPath<Options, Value>) -> Value {
        get { options[keyPath: option] }
        set { options[keyPath: option] = newValue }
    }

    func checkedDetails(in context: Context) throws -> WhistleDetails {
        for (text, name) in [
            (options.fileName, "file's name"), (options.importPath, "file's path"),
            (options.importFolder, "folder's path"),
            (options.history?.source, "export's path"),
        ] {
            // No file system's paths are longer, so this is not a setting.
            guard text?.utf8.count ?? 0 <= 12_288, text?.utf8.contains(0) != true else {
                throw Problem(.invalidInput, "The \(name) is too long, or has a NUL in it.", hint: "Leave it out.")
            }
        }
        guard (-1440...1440).contains(options.utcOffset ?? 0) else {
            throw Problem(.invalidInput, "utcOffset is more than a day.", hint: "Give it in minutes.")
        }
        _ = try context.limits.title(options.occasion, called: "occasion")
        guard
            [options.importPath, options.importFolder].allSatisfy({
                $0?.count { $0 == "/" } ?? 0 <= FolderWalk.deepestFolder
            })
        else {
            throw Problem(.limitExceeded, FolderWalk.tooDeep, hint: "Move it to a folder that is less deep.")
        }
        if details.envelope != nil,
            options.fileName != nil || options.importPath != nil || options.importFolder != nil || options.notes != nil
                || options.history?.suggestions.isEmpty == false || options.history?.notes.isEmpty == false
                || options.history?.comments?.isEmpty == false
        {
            throw Problem.sealed(to: "have a file's name, notes or suggestions in the clear")
        }
        var changes: WhistleChanges = details
        // An export's genre may be one that is still to be added.
        if options.history != nil { changes.genre = nil }
        let visibility: Visibility = options.importPath == nil && details.envelope == nil ? .public : .private
        return try WhistleDetails(visibility: visibility, envelope: details.envelope).applying(changes, in: context)
    }

    /// Adds the whistle, and returns its ID. `details` are this submission's, checked.
    func insert(_ details: WhistleDetails, _ staged: StagedAsset, _ analysis: Analysis?, in context: Context) throws
        -> Whistle.ID
    {
        if let occasion: String = options.occasion { context.occasion = occasion }
        if let envelope: String = details.envelope {
            try context.adoptSalt(Envelope(envelope, name: "the upload").header.salt)
        }
        let origin = Origin(
            fileName: options.fileName?.composed.nonEmpty, folder: options.importFolder?.composed,
            path: options.importPath?.composed,
            tags: analysis?.audio.tags ?? [:])
        let whistle: StoredWhistle = try context.whistles.insert(
            completed(details, from: analysis?.audio, in: context), staged, analysis, origin: origin,
            identity: options.history?.identity(in: context) ?? WhistleTable.Identity(createdAt: context.now))
        try options.history?.restore(on: whistle.seq, in: context)
        if let notes: [String: String] = options.notes {
            try NotedCells(context: context).remember(notes, for: whistle.seq)
            if let answer: String = try context.limits.title(notes[Cell.answer], called: "answer") {
                try NotedCells(context: context).answer(
                    whistle, answer, insteadOf: nil, isOffered: whistle.details.visibility == .public)
            }
        }
        if options.importPath != nil || options.history != nil {
            try context.imports.forget(staged.id)
            try context.imports.enrol(whistle.seq, source: options.history?.source ?? origin.folder ?? "")
        }
        var id: Whistle.ID = whistle.record.id
        if whistle.details.visibility == .unlisted {
            try context.replaceIDIfListed(of: whistle.seq)
            id = try context.whistles.requireVisible(id).record.id
        }
        if options.identify != false, details.envelope == nil {
            try context.jobs.schedule(.suggestSong, id.rawValue, isAwaited: true)
        }
        return id
    }

    /// With what the file's tags, a sheet or an export add. An import's fields are private, unless it says otherwise.
    private func completed(_ details: WhistleDetails, from audio: AudioMeasurement?, in context: Context) throws
        -> WhistleDetails
    {
        var details: WhistleDetails = details
        for name in details.fields.keys where options.importPath != nil && self.details.shownFields?[name] == nil {
            details[field: name]?.isPrivate = true
        }
        if options.history != nil {
            details.genre = try History.genre(self.details.genre?.trimmed.nonEmpty ?? GenreTable.unknown, in: context)
        } else if let audio {
            details.recordedAt =
                details.recordedAt ?? RecordingDate.find(
                    tags: audio.tags, fileName: options.fileName, utcOffset: options.utcOffset)
                ?? options.modifiedAt
            if options.importPath != nil, self.details.genre == nil, let tag: String = audio.tags["genre"] {
                details.genre = GenreTable.nearest(to: tag, among: try context.genres.all())
            }
        }
        return try options.notes.map { try details.applying(cells: $0.filter { !$0.value.isEmpty }, in: context) }
            ?? details
    }
}

/// The details and the options share one JSON object, so that a form or a query can carry it.
extension Submission: Codable {
    package init(from decoder: any Decoder) throws {
        details = try WhistleChanges(from: decoder)
        options = try Options(from: decoder)
    }

    package func encode(to encoder: any Encoder) throws {
        try details.encode(to: encoder)
        try options.encode(to: encoder)
    }
}

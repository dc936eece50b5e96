import FoundationEssentials

/// Lists the caller's imported whistles that have the very same samples as a file, newest first.
struct FindSound: ReadOperation {
    struct Response: Codable, Sendable {
        let files: [MemoFile]
        /// Whether the caller imported this sound before and then deleted it.
        let wasDeleted: Bool
    }

    let sound: String
    let frames: Int
    /// In hex.
    let waveform: String
    /// What this import has itself just added is left out, since those files have not gone.
    let occasion: String

    private func imported(by access: Access) -> SQL {
        "FROM asset a CROSS JOIN whistle w WHERE w.asset = a.hash AND w.import_path IS NOT NULL AND \(access.owns)"
    }

    /// An earlier version hashed no sounds, so those that look like this one are decoded now.
    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        let looksAlike: SQL = "a.frames = \(frames) AND a.waveform = \([UInt8](hex: waveform))"
        let unhashed: [AssetID] = try library.read {
            try $0.transaction.values(
                "SELECT a.hash \(imported(by: $0.access)) AND a.sound IS NULL AND a.is_damaged = 0 AND \(looksAlike) LIMIT 10"
            )
        }
        for asset in unhashed {
            guard let file: File = try library.assets.open(asset) else { continue }
            // Without its hash the file is imported as a new whistle, which loses nothing.
            library.tidyUp {
                let sound: String = try library.decoder.measure(record: file, cancellation: cancellation).sound
                try library.database.write { try AssetTable(transaction: $0).save(sound: sound, of: asset) }
            }
        }
    }

    func run(in context: Context) throws -> Response {
        try context.access.requireAccount()
        let sound: String = try context.limits.requiredTitle(sound, called: "sound's hash")
        let occasion: String = try context.limits.requiredTitle(occasion, called: "occasion")
        let thisImport: SQL =
            "SELECT seq FROM import_run WHERE owner = \(context.access.caller) AND occasion = \(occasion)"
        let rows: [Row] = try context.transaction.rows(
            """
            SELECT \(MemoFile.columns) \(imported(by: context.access)) AND a.sound = \(sound)
            AND coalesce(w.import_run, 0) NOT IN (\(thisImport)) ORDER BY w.seq DESC LIMIT 100
            """)
        return try Response(files: rows.compactMap(MemoFile.init), wasDeleted: context.imports.wasDeleted(sound))
    }
}

/// Gives the caller's imported whistle its file's new place and tags, and keeps its recording.
/// Returns false if another file has taken the whistle meanwhile.
struct FollowFile: WriteOperation {
    typealias Response = Bool
    let before: MemoFile
    let folder: String
    let path: String
    let hash: String
    /// Nil when they are as they were.
    let tags: [String: String]?
    let utcOffset: Int?

    private static let mostTagBytes: Int = 500_000

    func run(in context: Context) throws -> Bool {
        let whistle: StoredWhistle = try context.whistles.requireOwned([before.whistle], to: "change its file")[0]
        let now: Row? = try context.transaction.rows(
            "SELECT \(MemoFile.columns) FROM whistle w WHERE w.seq = \(whistle.seq)"
        ).first
        guard try now.flatMap(MemoFile.init) == before, let old: Origin = whistle.record.origin else { return false }
        var submission = Submission()
        submission.importFolder = folder
        submission.importPath = path
        submission.utcOffset = utcOffset
        _ = try submission.checkedDetails(in: context)
        let texts: [String] = (tags ?? [:]).flatMap { [$0, $1] }
        guard texts.reduce(0, { $0 + $1.utf8.count }) <= FollowFile.mostTagBytes,
            !texts.contains(where: { $0.utf8.contains(0) })
        else {
            throw Problem(.limitExceeded, "The file's tags are too long, or have a NUL in them.", hint: "Shorten them.")
        }
        let new = Origin(
            fileName: LocalPath(path).name.composed, folder: folder.composed, path: path.composed,
            tags: tags ?? old.tags)
        try context.whistles.setOrigin(new, hash: AssetID(typed: hash), of: whistle)
        try context.whistles.update(whistle, to: details(of: whistle, from: old, to: new, in: context))
        return true
    }

    /// A genre or a date follows the file, unless someone has given it another than the file did.
    private func details(of whistle: StoredWhistle, from old: Origin, to new: Origin, in context: Context) throws
        -> WhistleDetails
    {
        var details: WhistleDetails = whistle.details
        let genres: [String] = try context.genres.all()
        let oldGenre: String = old.tags["genre"] ?? ""
        let newGenre: String = new.tags["genre"] ?? ""
        if oldGenre != newGenre, details.genre == GenreTable.nearest(to: oldGenre, among: genres) {
            details.genre = GenreTable.nearest(to: newGenre, among: genres)
        }
        let dates: [Date?] = [old, new].map {
            RecordingDate.find(tags: $0.tags, fileName: $0.fileName, utcOffset: utcOffset)
        }
        guard let date: Date = dates[1], date != dates[0],
            try NotedCells(context: context).cells(of: whistle.seq)[Cell.date] == nil
        else { return details }
        // With no date in the file, the first was the time at which it was saved.
        if try details.recordedAt == dates[0] ?? context.whistles.details(of: whistle, atRevision: 1)?.recordedAt {
            details.recordedAt = date
        }
        return details
    }
}

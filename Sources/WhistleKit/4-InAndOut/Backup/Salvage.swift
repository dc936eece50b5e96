/// A whistle as a backup has it.
package struct SavedWhistle: Sendable {
    package let whistle: Whistle
    package let snapshot: Snapshot.ID
}

/// Brings single whistles out of a backup into a library that is in use.
extension Library {
    /// The whistles that a backup has and this library lacks, whoever owns them, each from the newest snapshot that has it.
    package func whistlesOnlyIn(_ backup: BackupFolder, snapshot: String?) async throws -> [SavedWhistle] {
        var found: [SavedWhistle] = []
        var seen: Set<String> = Set(try database.read { try $0.values("SELECT \(Library.fingerprint) FROM whistle") })
        try await forEachSnapshot(of: backup, starting: snapshot) { saved, name in
            for row in try saved.database.read({
                try $0.rows("SELECT id, owner, \(Library.fingerprint) AS print FROM whistle")
            })
            where seen.insert(try row["print"]).inserted {
                let whistle: Whistle = try saved.acting(asPerson: row["owner"]).run(GetWhistle(row["id"]))
                found.append(SavedWhistle(whistle: whistle, snapshot: name))
            }
            return true
        }
        return found
    }

    /// Each comes back private, for its owner, with its guesses and comments, as from an export, from the newest snapshot that has it.
    /// `prefixes` are the starts of their IDs.
    package func restore(
        _ prefixes: [String], from backup: BackupFolder, snapshot: String?, isDryRun: Bool,
        report: (Result<UploadResult, Problem>) throws -> Void
    ) async throws {
        var waiting: [String] = prefixes.distinct
        try await forEachSnapshot(of: backup, starting: snapshot) { saved, _ in
            for prefix in waiting {
                do {
                    guard let record: OwnRecord = try saved.record(ofAnyone: prefix) else { continue }
                    try report(.success(await bringBack(record, from: backup, isDryRun: isDryRun)))
                } catch let problem as Problem where problem.code != .cancelled {
                    try report(.failure(problem))
                }
                waiting.removeAll { $0 == prefix }
            }
            return !waiting.isEmpty
        }
        for prefix in waiting {
            let problem = Problem(
                .notFound, "No snapshot has a whistle '\(prefix)'.",
                advice: "\(command: "whistle backups FOLDER --deleted") lists those that can be brought back.")
            try report(.failure(problem))
        }
    }

    /// It stays the same when a whistle gets a new ID, or is brought back.
    private static let fingerprint: SQL = "asset || ' ' || created_at"

    private func record(ofAnyone prefix: String) throws -> OwnRecord? {
        let row: Row? = try database.read { transaction in
            let id: Whistle.ID? = try .resolve(
                prefix, column: "id", in: "FROM whistle WHERE 1 = 1", transaction: transaction)
            return try transaction.rows("SELECT id, owner FROM whistle WHERE id = \(id)").first
        }
        return try row.flatMap { try acting(asPerson: $0["owner"]).run(ListOwnRecords(of: $0["id"])).items.first }
    }

    private func bringBack(_ record: OwnRecord, from backup: BackupFolder, isDryRun: Bool) async throws -> UploadResult
    {
        let whistle: Whistle = record.whistle
        guard try read({ try $0.people.find(whistle.owner) }) != nil else {
            throw Problem(
                .forbidden,
                "The account of \(whistle.owner), who owned \(whistle.id), is gone.",
                hint: "To get at it, restore the whole snapshot to a new folder.")
        }
        guard let asset = AssetID(rawValue: record.sha256), let file: File = try backup.assets.open(asset),
            try await offload({ try AssetID(of: file, cancellation: $0) }) == asset
        else {
            throw Problem(
                .damaged, "The backup's recording of \(whistle.id) is missing or damaged.", hint: "Try another backup.")
        }
        var submission: Submission = try record.submission(from: backup.root.absolute().description)
        // It may have been withdrawn or hidden after the snapshot.
        submission.details.visibility = .private
        submission.identify = false
        let owner: Library = acting(as: whistle.owner)
        guard isDryRun else { return try await owner.upload(Upload(file, as: submission)) }
        let twin: Whistle.ID? = try owner.read { try submission.history?.twin(using: asset, in: $0) }
        return UploadResult(whistle: whistle, warnings: [], suggestions: [], isDuplicate: twin != nil)
    }

    /// The newest first, each as a library to read, for as long as `visit` returns true.
    private func forEachSnapshot(
        of backup: BackupFolder, starting start: String?, visit: (Library, Snapshot.ID) async throws -> Bool
    ) async throws {
        let lock: File = try backup.claim(creating: false)
        defer { lock.unlock() }
        for name in try backup.newestNames(starting: start) {
            let area = try StagingArea(in: stagingFolder)
            let scratch: LocalPath = area.folder / "snapshot"
            defer { withExtendedLifetime(area) { tidyUp(scratch.removeTree) } }
            let copy: SQLiteDatabase = try await offload {
                try backup.database(of: backup.snapshot(name), in: scratch, $0)
            }
            let saved = try Library(
                LibraryFolder(root: scratch), database: copy, assets: backup.assets, user, options, indexFolder: nil)
            guard try await visit(saved, name) else { return }
        }
    }
}

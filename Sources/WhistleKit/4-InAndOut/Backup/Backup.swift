import FoundationEssentials

/// Adds a snapshot of a whole library to a backup folder.
public struct Backup: Sendable {
    /// What a backup saved and removed.
    public struct Report: Codable, Hashable, Sendable {
        public let snapshot: Snapshot
        /// The recordings that the backup did not have yet.
        public let copied: Int
        public let copiedBytes: Int
        public let removedSnapshots: Int
    }

    public var folder: BackupFolder
    /// Removes all but this many of the newest snapshots afterwards. It implies `verifies`. Nil keeps every one.
    public var keep: Int?
    /// Hashes the recordings that the backup has already, and copies again any that have changed.
    public var verifies: Bool = false

    /// Starts a backup in a folder that looks as if its disk were missing.
    public var startsAnew: Bool = false

    /// Names the backup's folder, which is made if it is missing and its parent is there.
    public init(to folder: LocalPath) { self.folder = BackupFolder(folder) }
}

extension Library {
    /// Others may write meanwhile. `progress` is told how many recordings are done, and of how many.
    @discardableResult public func backUp(
        _ request: Backup, progress: @escaping @Sendable (Int, Int) -> Void = { _, _ in }
    ) async throws -> Backup.Report {
        try await offload { cancellation in
            guard request.keep ?? 1 > 0,
                try !(request.folder.root.absolute() / "").bytes.starts(with: (folder / "").bytes)
            else {
                throw Problem(
                    .invalidInput, "A backup must be outside its library, and keep a snapshot.",
                    hint: "Choose a folder on another disk.")
            }
            if !request.startsAnew { try requireDisk(of: request.folder) }
            let lock: File = try request.folder.claim(creating: true)
            let area = try StagingArea(in: stagingFolder)
            defer { lock.unlock() }
            try sweepStaging()
            try StagingArea.leftovers(in: request.folder.staging, removing: true)
            // Before the snapshot, so that no delete can take the bytes of a row that is in it.
            try database.write { try AssetTable(transaction: $0).pinEverything(holder: area.name) }
            defer { tidyUp { try release(area) } }
            return try takeSnapshot(request, in: area, cancellation, progress: progress)
        }
    }

    private func takeSnapshot(
        _ request: Backup, in area: StagingArea, _ cancellation: Cancellation, progress: (Int, Int) -> Void
    ) throws -> Backup.Report {
        // SQLite writes on the library's disk, since the backup's may be a network's.
        let copy: LocalPath = area.folder / "snapshot.sqlite"
        let now: Date = .timestamp
        try database.copy(to: copy, layout: Schema.layout)
        let libraryID: String = try StoreLabel(of: database).libraryID
        let inventory = try Inventory(SQLiteDatabase(copy, migrations: Schema.migrations))
        try request.folder.requireOnly(libraryID: libraryID)
        let landing = try StagingArea(in: request.folder.staging)
        var renewedAt: Double = uptime()
        let outcome: AssetCopy.Outcome = try AssetCopy(
            source: assets, target: (request.folder.assets, landing),
            verifiesTarget: request.verifies || request.keep != nil
        )
        .run(inventory.assets, cancellation) { done in
            progress(done, inventory.assets.count)
            guard uptime() - renewedAt > 60 else { return }
            try database.write { try AssetTable(transaction: $0).pinEverything(holder: area.name) }
            renewedAt = uptime()
        }
        let staged: StagedAsset = try landing.stage(File(copy)) { _ in try cancellation.check() }
        let snapshot = Snapshot(
            id: try request.folder.nextID(at: now), createdAt: now, library: name,
            libraryID: libraryID,
            whistles: inventory.whistles,
            recordings: inventory.assets.count, bytes: inventory.assets.reduce(0) { $0 + $1.bytes },
            missing: outcome.damaged.map(\.rawValue), databaseSHA256: staged.id.rawValue)
        let damaged: Set<AssetID> = Set(outcome.damaged)
        try request.folder.add(
            snapshot, database: staged, recordings: inventory.assets.map(\.id).filter { !damaged.contains($0) })
        tidyUp { try rememberBackup(in: request.folder) }
        if damaged.isEmpty {
            tidyUp { _ = try database.write { try $0.execute("UPDATE site SET backed_up_at = \(now)") } }
        }
        // Nothing old goes on the strength of a snapshot that has gaps.
        return Backup.Report(
            snapshot: snapshot, copied: outcome.copied, copiedBytes: outcome.bytes,
            removedSnapshots: damaged.isEmpty ? try request.keep.map(request.folder.prune) ?? 0 : 0)
    }

    /// An empty mount point looks like any folder, and a backup there would lie on the very disk that it is to outlast.
    private func requireDisk(of backup: BackupFolder) throws {
        let path: LocalPath = try backup.root.absolute()
        guard try path.parent.exists(), try !path.exists() || backup.isUnused() else { return }
        let hadBackup: Bool = try database.read { try $0.backupFolders() }.contains(path.description)
        let device: FileStatus.Identity? = try (path.status() ?? path.parent.status())?.identity
        let isUnmounted: Bool = try ["/mnt", "/media", "/run/media"].contains { (mounts: String) in
            try path.description.hasPrefix(mounts + "/")
                && LocalPath(mounts).parent.status()?.identity.device == device?.device
        }
        guard hadBackup || isUnmounted else { return }
        throw Problem(
            .notFound,
            hadBackup ? "The backup that was at '\(path)' is not there now." : "No disk is mounted at '\(path)'.",
            hint: "Check that its disk is plugged in and mounted. To start a backup there all the same, add --new.")
    }

    private func rememberBackup(in backup: BackupFolder) throws {
        let path: String = try backup.root.absolute().description
        try database.write { transaction in
            let folders: [String] = try transaction.backupFolders().filter { $0 != path }.suffix(99) + [path]
            try transaction.execute("UPDATE site SET backup_folders = \(StoredJSON(folders))")
        }
    }

    /// Frees what was deleted while everything was pinned.
    private func release(_ area: StagingArea) throws {
        _ = try database.write { try AssetTable(transaction: $0).unpin(holder: area.name) }
        for name in try area.folder.entries() { try (area.folder / name).remove() }
        try free(unusedAssets())
    }
}

extension Transaction {
    fileprivate func backupFolders() throws -> [String] {
        try (value("SELECT backup_folders FROM site") as StoredJSON<[String]>?)?.value ?? []
    }
}

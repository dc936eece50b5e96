/// Makes a library from a snapshot.
public struct Restore: Sendable {
    /// Which snapshot was restored, and what of it was damaged.
    public struct Report: Codable, Hashable, Sendable {
        public let snapshot: Snapshot
        /// The hashes of recordings that are missing from the backup, or have changed in it.
        public let damaged: [String]
    }

    /// A new or empty folder. Nil only verifies the snapshot.
    public var library: LocalPath?
    /// A snapshot's ID, or the start of one. The newest that fits is used.
    public var snapshot: String?
    /// Makes the library even if some recordings are damaged. Their whistles are kept, and can be mended.
    public var allowsDamage: Bool = false
    package var stores: Stores = Stores()

    /// Names the new or empty folder for the library.
    public init(into library: LocalPath?) { self.library = library }
}

extension BackupFolder {
    /// Verifies every hash. The database arrives last, so there is no library until there is a whole one.
    @discardableResult public func restore(
        _ request: Restore, progress: @escaping @Sendable (Int, Int) -> Void = { _, _ in }
    ) async throws -> Restore.Report {
        try await offload { cancellation in
            let lock: File = try claim(creating: false)
            defer { lock.unlock() }
            let snapshot: Snapshot = try snapshot(newestNames(starting: request.snapshot)[0])

            guard let target: LocalPath = try request.library?.absolute(), request.stores.areInFolder else {
                let scratch: LocalPath = LocalPath.temporaryFolder / "whistle-\(Occasion.new())"
                let outcome: Result<Restore.Report, any Error> = Result {
                    try request.library.map {
                        try copier(snapshot, via: scratch, to: $0, request, cancellation, progress)
                    } ?? unpack(snapshot, in: scratch, assets: nil, cancellation, progress)
                }
                try scratch.removeTree()
                return try outcome.get()
            }
            try target.createFolder()
            return try File(target).whileLocked {
                try fill(LibraryFolder(root: target), from: snapshot, request, cancellation, progress)
            }
        }
    }

    /// The newest first, and never none.
    func newestNames(starting start: String?) throws -> [String] {
        let found: [String] = try names().filter { $0.hasPrefix(start ?? "") }
        guard !found.isEmpty else {
            throw Problem(
                .notFound, "'\(root)' has no snapshot\(start.map { " '\($0)'" } ?? "").",
                advice: "\(command: "whistle backups") lists them.")
        }
        return found.reversed()
    }

    private func fill(
        _ layout: LibraryFolder, from snapshot: Snapshot, _ request: Restore, _ cancellation: Cancellation,
        _ progress: (Int, Int) -> Void
    ) throws -> Restore.Report {
        try layout.beginRestoring()
        do {
            let report: Restore.Report = try unpack(
                snapshot, in: layout.restoring, assets: FolderAssetStore(folder: layout.assets), cancellation, progress)
            guard report.damaged.isEmpty || request.allowsDamage else {
                throw Problem(
                    .damaged,
                    "The backup has \(counted(report.damaged.count, "missing or damaged recording")), such as \(report.damaged[0]).",
                    hint: "Nothing was restored. Add --partial to restore the rest, or choose another snapshot.")
            }
            try layout.finishRestoring()
            return report
        } catch let problem as Problem where [.damaged, .newerLibrary].contains(problem.code) {
            // After any other failure, what has been copied is kept for the next try.
            try layout.assets.removeTree()
            try layout.restoring.removeTree()
            throw problem
        }
    }

    private func copier(
        _ snapshot: Snapshot, via scratch: LocalPath, to folder: LocalPath, _ request: Restore,
        _ cancellation: Cancellation, _ progress: (Int, Int) -> Void
    ) throws -> Restore.Report {
        let source: SQLiteDatabase = try database(of: snapshot, in: scratch, cancellation)
        let layout = try LibraryFolder(root: folder.absolute())
        let done: MigrationReport = try LibraryCopier(
            source: (source, assets), target: layout.open(request.stores, creating: true),
            allowsDamage: request.allowsDamage
        )
        .run(in: StagingArea(in: layout.staging), cancellation, progress: progress)
        return Restore.Report(snapshot: snapshot, damaged: done.damaged)
    }

    /// A verified copy in `folder`, migrated, and with nothing left of where it was.
    func database(of snapshot: Snapshot, in folder: LocalPath, _ cancellation: Cancellation) throws -> SQLiteDatabase {
        let area = try StagingArea(in: folder)
        let source: LocalPath = file(of: snapshot.id, "sqlite")
        guard
            let copy: StagedAsset = try File.ifPresent(source).map({
                try area.stage($0) { _ in try cancellation.check() }
            }),
            copy.id.rawValue == snapshot.databaseSHA256
        else {
            throw Problem(
                .damaged, "'\(source)' is missing or has changed.",
                advice: "Nothing was restored. Choose another snapshot: \(command: "whistle backups") lists them.")
        }
        let path: LocalPath = LibraryFolder(root: folder).database
        try File(copy.path).restrict(to: 0o600)
        try copy.path.move(to: path)
        let database = try SQLiteDatabase(path, migrations: Schema.migrations)
        try database.write { transaction in
            let statements: [SQL] = [
                "DELETE FROM asset_pin", "DELETE FROM asset_mark", "UPDATE site SET backup_folders = '[]'",
                "UPDATE asset SET is_damaged = 0 WHERE is_damaged = 1",
                "UPDATE library_identity SET id = \(snapshot.libraryID)",
            ]
            for statement in statements { try transaction.execute(statement) }
            try StoreLabel.set(nil, at: nil, in: transaction)
        }
        return database
    }

    /// Leaves the database in `folder`, closed.
    private func unpack(
        _ snapshot: Snapshot, in folder: LocalPath, assets target: FolderAssetStore?, _ cancellation: Cancellation,
        _ progress: (Int, Int) -> Void
    ) throws -> Restore.Report {
        let database: SQLiteDatabase = try database(of: snapshot, in: folder, cancellation)
        let area = try StagingArea(in: folder)
        let inventory = try Inventory(database)
        let damaged: [AssetID] = try AssetCopy(source: assets, target: target.map { ($0, area) }, verifiesTarget: true)
            .run(inventory.assets, cancellation) { progress($0, inventory.assets.count) }.damaged
        try database.write { for id in damaged { try AssetTable(transaction: $0).mark(id, damaged: true) } }
        try database.checkpoint()
        return Restore.Report(snapshot: snapshot, damaged: damaged.map(\.rawValue))
    }
}

extension LibraryFolder {
    /// Only in an empty folder, or one that an unfinished restore left.
    fileprivate func beginRestoring() throws {
        let isResuming: Bool = try restoring.exists() && !database.exists()
        guard try isResuming || root.entries().allSatisfy({ $0 == "lost+found" }) else {
            throw Problem(
                .alreadyExists,
                "'\(root)' \(try database.exists() ? "is a library already" : "is not empty"), and a restore replaces nothing.",
                hint: "Name a new folder with --library, or move that one away first.")
        }
        try File(root).restrict(to: 0o700)
        try restoring.createFolder()
        for name in try restoring.entries() { try (restoring / name).removeTree() }
    }

    fileprivate func finishRestoring() throws {
        try LibraryFolder(root: restoring).database.move(to: database)
        try File(root).sync()
        try restoring.removeTree()
        reserve.holdIfThereIsRoom()
    }
}

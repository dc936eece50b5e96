package struct MigrationReport: Codable, Sendable {
    package let whistles: Int
    /// None when the database stayed where it was.
    package let rows: Int
    package let recordings: Int
    package let copied: Int
    package let copiedBytes: Int
    package let damaged: [String]
    package let database: String
    package let assets: String
}

extension Library {
    /// Copies the library in `folder` to the stores, or with `back`, from them to the folder. The database that is left
    /// behind is marked, so that a forgotten variable cannot serve it, or back it up, in the library's place.
    package static func migrate(
        _ folder: LocalPath, stores: Stores, back: Bool, allowsDamage: Bool = false,
        progress: @escaping @Sendable (Int, Int) -> Void = { _, _ in }
    ) async throws -> MigrationReport {
        try await offload { cancellation in
            let layout = LibraryFolder(root: try folder.absolute())
            let (from, to): (Stores, Stores) = back ? (stores, Stores()) : (try layout.alreadyUsed(of: stores), stores)
            let sharesDatabase: Bool = (from.database == nil) == (to.database == nil)
            let source: LibraryCopier.Side = try layout.open(from, creating: false)
            try StoreLabel.require(source.database, source.assets, areInFolder: from.areInFolder)
            guard try sharesDatabase || source.database.read({ try $0.exists("SELECT 1 FROM person") }) else {
                throw Problem(
                    .noLibrary, "\(source.database.name) is empty, so there is nothing to copy.",
                    hint: "Check --library and WHISTLE_DATABASE.")
            }
            return try LibraryCopier(
                source: source, target: layout.open(to, creating: true, toFill: true), sharesDatabase: sharesDatabase,
                sharesAssets: (from.assets == nil) == (to.assets == nil), allowsDamage: allowsDamage
            )
            .run(in: StagingArea(in: layout.staging), cancellation, progress: progress)
        }
    }

    /// Makes the copy that a migration left behind a library again. Its ID is new, so it cannot join the other's backups.
    package static func reopen(_ folder: LocalPath, stores: Stores) async throws -> String {
        try await offload { _ in
            let old: LibraryCopier.Side = try LibraryFolder(root: folder.absolute()).open(stores, creating: false)
            let own = try StoreLabel(of: old.database)
            guard own.movedTo != nil, try old.assets.label() == own.label else {
                throw Problem(
                    .invalidInput, "\(old.database.name) is not a whole copy that a migration left behind.",
                    advice:
                        "If the library still uses its recordings, run \(command: "whistle migrate --back"), or restore a backup."
                )
            }
            _ = try old.database.write {
                try $0.execute("UPDATE library_identity SET id = \(Occasion.new()), moved_to = NULL")
            }
            return old.database.name
        }
    }
}

extension LibraryFolder {
    /// The one of the two stores that this library has moved to before, if any.
    fileprivate func alreadyUsed(of stores: Stores) throws -> Stores {
        var used = Stores()
        guard let other: any Database = try openDatabase(of: stores),
            let bucket: any AssetStore = stores.assets
        else { return used }
        if let label: String = try FolderAssetStore(folder: assets).label(), try StoreLabel(of: other).label == label {
            used.database = stores.database
        } else if try database.exists(), let label: String = try bucket.label(),
            try StoreLabel(of: open(used, creating: false).database).label == label
        {
            used.assets = bucket
        }
        return used
    }
}

/// Where things are in a library's folder, and whether a folder is a library at all.
struct LibraryFolder {
    let root: LocalPath

    var database: LocalPath { root / "whistle.sqlite" }
    var assets: LocalPath { root / "assets" }
    var staging: LocalPath { root / "staging" }
    var reserve: Reserve { Reserve(path: root / "whistle.sqlite-reserve") }
    var upgradeCopy: LocalPath { root / "whistle.sqlite-before-upgrade" }
    /// There only while a restore is unfinished.
    var restoring: LocalPath { root / "restoring" }

    /// With both stores elsewhere, the folder holds only uploads on their way in. `toFill` takes a folder that a migration began.
    func open(_ stores: Stores, creating: Bool, toFill: Bool = false) throws -> (
        database: any Database, assets: any AssetStore
    ) {
        try (
            openDatabase(of: stores) ?? openDatabase(creating: creating, toFill: toFill),
            stores.assets ?? FolderAssetStore(folder: assets)
        )
    }

    /// Nil unless it is elsewhere.
    func openDatabase(of stores: Stores) throws -> (any Database)? {
        try stores.database?(Schema.migrations, upgradeKeeper)
    }

    private var upgradeKeeper: UpgradeCopy { UpgradeCopy(at: upgradeCopy, skipping: Schema.tablesOfOneCopy) }

    private func openDatabase(creating: Bool, toFill: Bool) throws -> SQLiteDatabase {
        if creating { try root.createFolder() }
        guard let folder: File = try File.ifPresent(root) else { throw missing }
        guard try folder.status().kind == .folder else { throw notALibrary }
        return try folder.whileLocked {
            if try database.status()?.size ?? 0 > 0 {
                return try SQLiteDatabase(
                    database, migrations: Schema.migrations, reserve: reserve, upgradeCopy: upgradeKeeper)
            }
            try requireUnused(toFill: toFill)
            guard creating else { throw missing }
            try folder.restrict(to: 0o700)
            let made = try SQLiteDatabase(database, migrations: Schema.migrations, reserve: reserve)
            try folder.sync()
            return made
        }
    }

    /// A new database would disown whatever is here, and `gc` would then remove recordings as spare.
    private func requireUnused(toFill: Bool) throws {
        if try restoring.exists() {
            throw Problem(
                .damaged, "The restore into '\(root)' did not finish.",
                advice: "Run the same \(command: "whistle restore") again.")
        }
        if try FolderAssetStore(folder: assets).label() != nil, !toFill {
            throw Problem(
                .invalidInput, "The library at '\(root)' has its database elsewhere, or has lost it.",
                hint: "Set WHISTLE_DATABASE, or restore a backup.")
        }
        if try !toFill && !FolderAssetStore(folder: assets).all().isEmpty {
            throw Problem(
                .damaged, "The library at '\(root)' has recordings, but its database is missing or empty.",
                advice:
                    "Bring back a backup with \(command: "whistle restore"), or import '\(assets)' into a new library.")
        }
        guard
            try root.entries().allSatisfy({
                $0 == "lost+found" || $0 == "staging" || (toFill && $0 == "assets") || $0.name.hasPrefix(database.name)
            })
        else {
            throw notALibrary
        }
    }

    private var missing: Problem {
        Problem(
            .noLibrary, "There is no library at '\(root)'.",
            hint: "Check the path. Uploading or importing a recording creates one.")
    }

    private var notALibrary: Problem {
        Problem(
            .invalidInput, "'\(root)' is not a Whistle library.",
            advice:
                "Choose a library, or a new or empty folder. To bring recordings in, use \(command: "whistle import").")
    }
}

import FoundationEssentials

/// A whole library at one moment.
public struct Snapshot: Codable, Hashable, Identifiable, Sendable {
    /// The time, in a form that sorts and suits a file's name. It follows the last one's even if the clock does not.
    public let id: String
    public let createdAt: Date
    /// The folder that it was taken of.
    public let library: String
    /// Stays the same when the library is moved or restored.
    let libraryID: String
    public let whistles: Int
    public let recordings: Int
    public let bytes: Int
    /// The hashes of recordings that were damaged in the library, and so are not in the backup.
    public let missing: [String]
    let databaseSHA256: String
}

/// A folder of snapshots, which share one copy of each recording. `docs/internals/formats.md` describes it.
public struct BackupFolder: Sendable {
    public let root: LocalPath

    private static let marker: String = "whistle-backup-1"

    /// Names a backup's folder, without reading it yet.
    public init(_ root: LocalPath) { self.root = root }

    /// The oldest first.
    public func snapshots() throws -> [Snapshot] { try names().map(snapshot) }

    var assets: FolderAssetStore { FolderAssetStore(folder: root / "assets") }
    var staging: LocalPath { root / "staging" }

    func file(of snapshot: String, _ ending: String) -> LocalPath { root / "snapshots" / "\(snapshot).\(ending)" }

    /// A snapshot exists once its JSON does, and that is written last.
    func names() throws -> [String] {
        guard try isBackup() else {
            throw Problem(
                .notFound, "There is no backup at '\(root)'.",
                advice: "Name a folder that \(command: "whistle backup") wrote.")
        }
        return try (root / "snapshots").entries().filter { $0.fileExtension == "json" && !$0.name.hasPrefix(".") }.map(
            \.stem)
    }

    func nextID(at now: Date) throws -> String {
        let last: Date? = try names().last.flatMap { Date(yearFirst: "\($0.dropLast(4)).\($0.suffix(4))") }
        return max(now, (last ?? .distantPast) + 0.001).isoText.filter { $0 != ":" && $0 != "." }
    }

    func snapshot(_ name: String) throws -> Snapshot {
        let path: LocalPath = file(of: name, "json")
        guard
            let snapshot: Snapshot = try? JSON.decode(
                from: File(path).contents(limit: 1 << 30)),
            snapshot.id == name
        else { throw Problem(.damaged, "'\(path)' is damaged.", hint: "Move it away, and use another snapshot.") }
        return snapshot
    }

    /// Keeps other processes out until the returned file is closed.
    func claim(creating: Bool) throws -> File {
        // Making the parents would put the backup on whichever disk holds the mount point.
        guard try !creating || root.absolute().parent.status()?.kind == .folder else {
            throw Problem(
                .notFound, "There is no folder '\(root.parent)' to hold the backup.",
                hint: "Check that its disk is plugged in and mounted, or create the folder.")
        }
        if creating { try root.createFolder() } else { _ = try names() }
        let lock = try File(root)
        guard try lock.tryLock() else {
            throw Problem(.busy, "Another backup or restore is using '\(root)'.", hint: "Try again when it is done.")
        }
        guard try isUnused() else { return lock }
        try lock.restrict(to: 0o700)
        try OutputFile(root / BackupFolder.marker, overwriting: false).write(mode: 0o600) {
            try $0.write(
                Array("This folder is a backup of a Whistle library. `whistle restore` brings it back.\n".utf8))
        }
        return lock
    }

    /// One library's snapshots must never push out another's.
    func requireOnly(libraryID: String) throws {
        guard let newest: Snapshot = try names().last.map(snapshot), newest.libraryID != libraryID else { return }
        throw Problem(
            .invalidInput, "'\(root)' is the backup of another library, which was at '\(newest.library)'.",
            hint: "Nothing was changed. Check --library, or name a new folder.")
    }

    /// `database` is moved in. The list is as `sha256sum --check` reads it, so no Whistle is needed to verify it.
    func add(_ snapshot: Snapshot, database: StagedAsset, recordings: [AssetID]) throws {
        try file(of: snapshot.id, "sqlite").parent.createFolder()
        try database.path.move(to: file(of: snapshot.id, "sqlite"))
        let lines: [String] =
            ["\(database.id.rawValue)  snapshots/\(snapshot.id).sqlite\n"]
            + recordings.map { "\($0.rawValue)  assets/\($0.place)\n" }
        for (ending, text) in [("sha256", lines.joined()), ("json", try JSON.text(snapshot) + "\n")] {
            try OutputFile(file(of: snapshot.id, ending), overwriting: false).write(mode: 0o600) {
                try $0.write(Array(text.utf8))
            }
        }
    }

    /// Removes all but the newest snapshots, then whatever those do not need. Returns how many went.
    func prune(keeping count: Int) throws -> Int {
        let all: [String] = try names()
        let kept: [String] = Array(all.suffix(count))
        var needed: Set<Substring> = []
        for snapshot in try kept.map(snapshot) {
            let path: LocalPath = file(of: snapshot.id, "sha256")
            let hashes: [Substring] = String(decoding: try File(path).contents(limit: .max), as: UTF8.self).lines.map {
                $0.prefix(64)
            }
            .filter { AssetID(rawValue: String($0)) != nil }
            guard hashes.count == 1 + snapshot.recordings - snapshot.missing.count else {
                throw Problem(
                    .damaged, "'\(path)' is damaged, so no old snapshot was removed.",
                    hint: "The new one is saved. Try --keep 1.")
            }
            needed.formUnion(hashes)
        }
        for name in all.dropLast(count) { try file(of: name, "json").remove() }
        try File(root / "snapshots").sync()
        for name in try (root / "snapshots").entries()
        where !kept.contains(name.stem) && ["sqlite", "sha256"].contains(name.fileExtension) {
            try (root / "snapshots" / name).remove()
        }
        for id in try assets.all() where !needed.contains(id.rawValue[...]) { try assets.remove(id) }
        return all.count - kept.count
    }

    /// False for a backup. It fails for a folder that holds anything else.
    package func isUnused() throws -> Bool {
        if try isBackup() { return false }
        guard try root.entries().allSatisfy({ $0 == "lost+found" || $0.name.hasPrefix(OutputFile.partialPrefix) })
        else {
            throw Problem(
                .invalidInput, "'\(root)' holds other files, and is not a backup.", hint: "Name a new or empty folder.")
        }
        return true
    }

    private func isBackup() throws -> Bool {
        let markers: [LocalPath] = try root.entries().filter {
            $0.name.hasPrefix("whistle-backup-") && Int($0.name.dropFirst(15)) != nil
        }
        guard markers.allSatisfy({ $0.name == BackupFolder.marker }) else {
            throw Problem(
                .newerLibrary, "'\(root)' was written by a newer version of Whistle.",
                hint: "Upgrade Whistle. Nothing was changed.")
        }
        return !markers.isEmpty
    }
}

import Glibc
import WhistleSystem

/// A folder of files that can be made again, evicted least recently used first. Any number of processes may share it,
/// and it may be deleted or damaged at any moment.
public struct DownloadCache: Sendable {
    /// How full a cache is.
    public struct Status: Codable, Hashable, Sendable {
        public let bytes: Int
        public let limit: Int
        public let entries: Int
    }

    /// An open entry, which stays readable even if it is evicted.
    package struct Entry: Sendable {
        package let file: File
        /// Nil when the entry was not kept.
        package let path: LocalPath?
        package let wasCached: Bool
        /// The SHA-256 of its contents.
        package let hash: String
    }

    public static let defaultLimit: Int = 500_000_000
    public let folder: LocalPath
    /// In bytes.
    public let limit: Int

    /// Uses the cache in a folder, with a limit in bytes.
    /// With no folder, it is `whistle` in the user's cache folder.
    public init(folder: LocalPath? = nil, limit: Int = DownloadCache.defaultLimit) {
        self.folder = folder ?? UserFolders.cache
        self.limit = limit
    }

    /// Returns the entry for `key`, calling `build` to fill it if it is missing or damaged.
    /// When several processes ask at once, one builds and the rest wait.
    ///
    /// An entry larger than the limit is handed over but not kept. With `needsPath`, it stays until the next eviction.
    /// When `resumes`, what a failed `build` wrote is kept, and the next one finds it in the file.
    package func entry(for key: CacheKey, needsPath: Bool = false, resumes: Bool = false, build: (File) throws -> Void)
        throws -> Entry
    {
        if let found: Entry = try verifiedEntry(for: key) { return found }
        let partialPath: LocalPath = partialsFolder / key.partialName(resumable: resumes)
        let partial: File = try claim(partialPath)
        var keepsFile: Bool = false
        defer {
            if !keepsFile { unlink(partialPath.cString) }
            partial.unlock()
        }
        if let found: Entry = try verifiedEntry(for: key) { return found }
        if !resumes { try partial.empty() }
        do {
            try build(partial)
        } catch {
            keepsFile = try resumes && partial.status().size > 0
            if keepsFile { try making(roomFor: partial.status().size) {} }
            throw error
        }
        let hash: String = try Digest.of(partial)
        let fits: Bool = try partial.status().size <= limit
        guard fits || needsPath else { return Entry(file: partial, path: nil, wasCached: false, hash: hash) }
        let path: LocalPath? = try making(roomFor: partial.status().size) {
            try publish(partial, from: partialPath, to: shard(of: key.group) / key.fileName(contentHash: hash))
        }
        keepsFile = path != nil
        return Entry(file: partial, path: path, wasCached: false, hash: hash)
    }

    /// Removes every version of a subject.
    package func remove(subject: String) throws {
        let group: String = try CacheKey.group(of: subject)
        for name in try shard(of: group).entries()
        where name.name.hasPrefix(group) && !CacheKey.isPartial(name) {
            try (shard(of: group) / name).removeTree()
        }
    }

    /// The entry for `key`, if it is there and whole.
    package func verifiedEntry(for key: CacheKey) throws -> Entry? {
        for name in try shard(of: key.group).entries() where key.names(name) {
            let path: LocalPath = shard(of: key.group) / name
            // No sync guards an entry, so a crash can tear one. Unreadable is as good as wrong: both are rebuilt.
            if let file: File = try? File.ifPresent(path), let hash: String = try? Digest.of(file),
                key.fileName(contentHash: hash) == name.name
            {
                try file.touch()
                return Entry(file: file, path: path, wasCached: true, hash: hash)
            }
            try path.removeTree()
        }
        return nil
    }

    /// Opens and locks a file, which it makes if need be.
    func claim(_ path: LocalPath) throws -> File {
        while true {
            try makeFolder(path.parent)
            let descriptor: Int32? = try systemCall("write '\(path)'", allowing: [ENOENT]) {
                open(path.cString, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0o600)
            }
            guard let descriptor else { continue }
            let file = File(owning: descriptor, name: path.description)
            try file.passToOwner(of: path.parent)
            try file.lock()
            // Whoever held the lock may have renamed or removed the file.
            if try path.status()?.identity == file.status().identity { return file }
        }
    }

    /// Nil when the cache was deleted while the entry was being built.
    private func publish(_ partial: File, from partialPath: LocalPath, to path: LocalPath) throws -> LocalPath? {
        try makeFolder(path.parent)
        try partial.touch()
        guard try partialPath.status()?.identity == partial.status().identity else { return nil }
        return try systemCall("write '\(path)'", allowing: [ENOENT]) { rename(partialPath.cString, path.cString) }
            .map { _ in path }
    }

    private func makeFolder(_ folder: LocalPath) throws {
        if try folder.status()?.kind == .regular { try folder.remove() }
        try folder.createFolder()
    }

    /// A place for one owner's indexes, which are as disposable as entries but do not count towards the limit.
    package func indexFolder(for owner: [UInt8]) throws -> LocalPath {
        indexesFolder / String(try Digest.of(owner).prefix(24))
    }

    var indexesFolder: LocalPath { folder / "indexes" }

    var entriesFolder: LocalPath { folder / "audio" }

    /// Entries are built here, where what a dead builder left is soon found.
    var partialsFolder: LocalPath { entriesFolder / "unfinished" }

    private func shard(of group: String) -> LocalPath { entriesFolder / String(group.prefix(2)) }
}

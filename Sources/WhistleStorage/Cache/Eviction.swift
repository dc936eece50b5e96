import Glibc
import WhistleSystem

extension DownloadCache {
    private typealias Stored = (path: LocalPath, status: FileStatus)

    public func status() throws -> Status {
        let entries: [Stored] = try contents().filter { !CacheKey.isPartial($0.path) }
        return Status(bytes: entries.reduce(0) { $0 + $1.status.size }, limit: limit, entries: entries.count)
    }

    /// Throws unless an entry could be made.
    package func checkWritable() throws {
        try entriesFolder.createFolder()
        let probe: LocalPath = entriesFolder / [UInt8].random(count: 8).hex
        let file = try File(probe, flags: O_WRONLY | O_CREAT | O_EXCL)
        try probe.remove()
        try file.write([0])
    }

    /// Removes every entry and index.
    public func clear() throws {
        try indexesFolder.removeTree()
        for entry in try entriesAfterSweeping() { try entry.path.removeTree() }
    }

    /// Evicts until the cache is within its limit.
    public func trim() throws {
        var entries: [Stored] = try entriesAfterSweeping()
        // One that could never fit goes first, so that it does not push out everything else.
        for entry in entries where entry.status.size > limit { try entry.path.removeTree() }
        entries.removeAll { $0.status.size > limit }
        var total: Int = entries.reduce(0) { $0 + $1.status.size }
        for entry in entries.sorted(by: { $0.status.modified < $1.status.modified }) where total > limit {
            try entry.path.removeTree()
            total -= entry.status.size
        }
    }

    /// The finished entries, and downloads that were broken off. What dead builders left is removed on the way.
    private func entriesAfterSweeping() throws -> [Stored] {
        try contents().filter { entry in
            guard CacheKey.isPartial(entry.path) else { return true }
            guard let file: File = try File.ifPresent(entry.path), try file.tryLock() else { return false }
            defer { file.unlock() }
            if entry.path.fileExtension == CacheKey.resumableExtension { return true }
            if try entry.path.status()?.identity == file.status().identity { try entry.path.removeTree() }
            return false
        }
    }

    private func contents() throws -> [Stored] {
        try entriesFolder.entries().flatMap { shard in
            try (entriesFolder / shard).entries().compactMap { name in
                let path: LocalPath = entriesFolder / shard / name
                return try path.status(followingLinks: false).map { (path, $0) }
            }
        }
    }

}

import Glibc
import WhistleSystem

extension DownloadCache {
    private typealias Stored = (path: LocalPath, status: FileStatus)

    public func status() throws -> Status {
        let entries: [Stored] = try contents(of: shards()).filter { !CacheKey.isPartial($0.path) }
        return Status(bytes: entries.reduce(0) { $0 + $1.status.size }, limit: limit, entries: entries.count)
    }

    package func indexBytes() throws -> Int {
        func bytes(under folder: LocalPath) throws -> Int {
            try contents(of: [folder]).reduce(0) {
                $0 + ($1.status.kind == .folder ? try bytes(under: $1.path) : $1.status.size)
            }
        }
        return try bytes(under: indexesFolder)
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
        try tallyPath.removeTree()
        for entry in try entriesAfterSweeping(shards()) { try entry.path.removeTree() }
    }

    /// Evicts until the cache is within its limit.
    package func trim() throws { try evict(toFit: 0) }

    /// Counts bytes into the cache, evicting first if they would not fit, and then runs `add`.
    ///
    /// A tally saves looking at every entry each time. It misses what is removed, so it is only ever too high.
    func making<Added>(roomFor bytes: Int, _ add: () throws -> Added) throws -> Added {
        if try tallyPath.status()?.kind == .folder { try tallyPath.removeTree() }
        let tally: File = try claim(tallyPath)
        defer { tally.unlock() }
        _ = try entriesAfterSweeping([partialsFolder])
        let text = String(decoding: try tally.bytes(at: 0, count: 20), as: UTF8.self)
        let counted: Int? = text.hasSuffix("\n") ? Int(text.dropLast()) : nil
        let others: Int =
            if let counted, counted >= 0, counted <= limit - bytes { counted } else {
                try evict(toFit: bytes <= limit ? bytes : 0)
            }
        try tally.empty()
        try tally.write(Array("\(others + bytes)\n".utf8))
        return try add()
    }

    private var tallyPath: LocalPath { folder / "tally" }

    /// Returns the size of what is left. It frees up to a tenth more than it must, so that it is seldom needed.
    @discardableResult
    private func evict(toFit bytes: Int) throws -> Int {
        var entries: [Stored] = try entriesAfterSweeping(shards())
        // One that could never fit goes first, so that it does not push out everything else.
        for entry in entries where entry.status.size > limit { try entry.path.removeTree() }
        entries.removeAll { $0.status.size > limit }
        var total: Int = entries.reduce(bytes) { $0 + $1.status.size }
        guard total > limit else { return total - bytes }
        for entry in entries.sorted(by: { $0.status.modified < $1.status.modified }) {
            guard total > limit || total - entry.status.size >= limit - limit / 10 else { break }
            try entry.path.removeTree()
            total -= entry.status.size
        }
        return total - bytes
    }

    /// The finished entries, and downloads that were broken off. What dead builders left is removed on the way.
    private func entriesAfterSweeping(_ folders: [LocalPath]) throws -> [Stored] {
        try contents(of: folders).filter { entry in
            guard CacheKey.isPartial(entry.path) else { return true }
            guard let file: File = try File.ifPresent(entry.path), try file.tryLock() else { return false }
            defer { file.unlock() }
            if entry.path.fileExtension == CacheKey.resumableExtension { return true }
            if try entry.path.status()?.identity == file.status().identity { try entry.path.removeTree() }
            return false
        }
    }

    private func shards() throws -> [LocalPath] { try entriesFolder.entries().map { entriesFolder / $0 } }

    private func contents(of folders: [LocalPath]) throws -> [Stored] {
        try folders.flatMap { folder in
            try folder.entries().compactMap { name in
                try (folder / name).status(followingLinks: false).map { (folder / name, $0) }
            }
        }
    }
}

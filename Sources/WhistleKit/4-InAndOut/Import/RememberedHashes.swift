import FoundationEssentials

/// The hashes that the last import of the same folders found, so that this one need not read an unchanged file.
/// They are kept in the cache, as a checksum and then a line for each file.
package final class RememberedHashes: Sendable {
    private let path: LocalPath
    private let before: [String: AssetID]
    private let seen: Locked<[String: AssetID]> = Locked([:])
    private let changedBy: Date

    init(for request: Import, in cache: DownloadCache, now: Date = Date()) throws {
        path = try cache.indexFolder(for: request.paths.flatMap { try $0.absolute().bytes + [0] }) / "hashes"
        before = request.rehashes ? [:] : (try? RememberedHashes.read(path)) ?? [:]
        // File times can be as coarse as two seconds, so a newer file could change again and keep them.
        changedBy = now - 2
    }

    package func hash(of file: File, _ cancellation: Cancellation) throws -> AssetID {
        if file.canChangeUnseen { return try AssetID(of: file, cancellation: cancellation) }
        let status: FileStatus = try file.status()
        // Some file systems make up their inodes, so two disks' files could differ in nothing else.
        let key: String = try Digest.of("\(status.version) \(file.name)")
        let hash: AssetID =
            try before[key] ?? seen.withLock { $0[key] } ?? AssetID(of: file, cancellation: cancellation)
        if status.changed < changedBy { seen.withLock { $0[key] = hash } }
        return hash
    }

    /// For a hash that has turned out to be wrong.
    func forget(_ hash: AssetID) { seen.withLock { $0 = $0.filter { $0.value != hash } } }

    func save() throws {
        let hashes: [String: AssetID] = seen.withLock { $0 }
        if hashes == before { return }
        let lines: [UInt8] = hashes.flatMap { "\($0.key) \($0.value.rawValue)\n".utf8 }
        try path.parent.createFolder()
        try OutputFile(path, overwriting: true).write(mode: 0o600) { try $0.write(Digest.of(lines).utf8 + lines) }
    }

    /// Empty when it is damaged, which costs only time.
    private static func read(_ path: LocalPath) throws -> [String: AssetID] {
        let bytes: [UInt8] = try File(path).contents(limit: 1 << 30)
        let lines: [UInt8] = Array(bytes.dropFirst(64))
        guard try bytes.starts(with: Digest.of(lines).utf8) else { return [:] }
        var hashes: [String: AssetID] = [:]
        for line in lines.split(separator: 10) {
            hashes[String(decoding: line.dropLast(65), as: UTF8.self)] = AssetID(
                rawValue: String(decoding: line.suffix(64), as: UTF8.self))
        }
        return hashes
    }
}

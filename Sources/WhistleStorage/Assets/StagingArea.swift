import Glibc
import WhistleSystem

/// Bytes that are hashed and safely on disk, but not yet in the store. The file goes when this value does.
package final class StagedAsset: Sendable {
    package let id: AssetID
    package let size: Int
    package let path: LocalPath
    /// Keeps the folder locked for as long as the file is in it.
    package let area: StagingArea

    fileprivate init(id: AssetID, size: Int, path: LocalPath, area: StagingArea) {
        self.id = id
        self.size = size
        self.path = path
        self.area = area
    }

    deinit { unlink(path.cString) }
}

/// Bytes that are being written to a staging area, and hashed as they come. Unless finished, the file goes with it.
package final class IncomingAsset {
    package private(set) var size: Int = 0
    private let area: StagingArea
    private let path: LocalPath
    private let file: File
    private let digest: Digest
    private var isFinished: Bool = false

    package init(in area: StagingArea) throws {
        self.area = area
        digest = try Digest()
        path = area.folder / [UInt8].random(count: 12).hex
        file = try File(path, flags: O_WRONLY | O_CREAT | O_EXCL)
    }

    deinit { if !isFinished { unlink(path.cString) } }

    package func append(_ block: UnsafeRawBufferPointer) throws {
        size += block.count
        try digest.add(block)
        try file.write(block)
    }

    /// What will only be read need not be `durable`, and syncing it would hold up everyone's commits.
    package func finish(durable: Bool = true) throws -> StagedAsset {
        try file.restrict(to: 0o400)
        if durable { try file.sync() }
        let id = try AssetID(finishing: digest)
        isFinished = true
        return StagedAsset(id: id, size: size, path: path, area: area)
    }
}

/// A folder for one upload's or import's incoming bytes. Its lock shows others that its process is alive.
package final class StagingArea: Sendable {
    /// What a dead process left behind.
    package struct Leftover: Sendable {
        package let name: String
        package let files: Int
        package let bytes: Int
    }

    package let name: String = [UInt8].random(count: 12).hex
    package let folder: LocalPath
    private let lock: File

    package init(in parent: LocalPath) throws {
        try parent.createFolder()
        let folder: LocalPath = parent / name
        self.folder = folder
        // Under the parent's lock, so that a sweep never sees the folder before it is claimed.
        lock = try File(parent).whileLocked {
            try folder.makeFolder()
            let lock = try File(folder)
            try lock.lock()
            return lock
        }
    }

    /// Anything that will not go is swept up later.
    deinit { rmdir(folder.cString) }

    /// Copies and hashes in one pass. `checkpoint` is told the size so far, and throws to stop.
    package func stage(_ source: File, checkpoint: (Int) throws -> Void) throws -> StagedAsset {
        let incoming = try IncomingAsset(in: self)
        try source.forEachBlock { block in
            try checkpoint(incoming.size + block.count)
            try incoming.append(block)
        }
        return try incoming.finish()
    }

    /// Finds the areas whose processes have died, and removes them if asked to.
    @discardableResult
    package static func leftovers(in parent: LocalPath, removing: Bool) throws -> [Leftover] {
        try File.ifPresent(parent)?.whileLocked {
            try parent.entries().compactMap { name in
                let folder: LocalPath = parent / name
                guard let probe: File = try File.ifPresent(folder), try probe.tryLock() else { return nil }
                // Closing would not free the lock while a child that is starting has a copy of the descriptor.
                probe.unlock()
                let sizes: [Int] = try folder.entries().compactMap { try (folder / $0).status()?.size }
                if removing { try folder.removeTree() }
                return Leftover(name: name.name, files: sizes.count, bytes: sizes.reduce(0, +))
            }
        } ?? []
    }
}

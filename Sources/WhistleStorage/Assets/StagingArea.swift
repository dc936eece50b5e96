import Glibc
import WhistleSystem

/// Bytes that are hashed and safely on disk, but not yet in the store. The file goes when this value does.
package final class StagedAsset: Sendable {
    package let id: AssetID
    package let size: Int
    package let path: LocalPath
    /// Keeps the folder locked for as long as the file is in it.
    private let area: StagingArea

    fileprivate init(id: AssetID, size: Int, path: LocalPath, area: StagingArea) {
        self.id = id
        self.size = size
        self.path = path
        self.area = area
    }

    deinit { unlink(path.cString) }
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
    private let folder: LocalPath
    private let lock: File

    package init(in parent: LocalPath) throws {
        try parent.createFolder()
        let folder: LocalPath = parent / name
        self.folder = folder
        // Under the parent's lock, so that a sweep never sees the folder before it is claimed.
        lock = try File(parent).whileLocked {
            try systemCall("create the folder '\(folder)'") { mkdir(folder.cString, 0o700) }
            let lock: File = try File(folder)
            try lock.lock()
            return lock
        }
    }

    /// Anything that will not go is swept up later.
    deinit { rmdir(folder.cString) }

    /// Copies and hashes in one pass. `checkpoint` is told the size so far, and throws to stop.
    package func stage(_ source: File, checkpoint: (Int) throws -> Void) throws -> StagedAsset {
        let path: LocalPath = folder / [UInt8].random(count: 12).hex
        let copy: File = try File(path, flags: O_WRONLY | O_CREAT | O_EXCL)
        do {
            let digest: Digest = try Digest()
            var size: Int = 0
            try source.forEachBlock { block in
                size += block.count
                try checkpoint(size)
                try digest.add(block)
                try copy.write(block)
            }
            try copy.restrict(to: 0o400)
            try copy.sync()
            return StagedAsset(id: try AssetID(finishing: digest), size: size, path: path, area: self)
        } catch {
            unlink(path.cString)
            throw error
        }
    }

    /// Finds the areas whose processes have died, and removes them if asked to.
    package static func leftovers(in parent: LocalPath, removing: Bool) throws -> [Leftover] {
        try File.ifPresent(parent)?.whileLocked {
            try parent.entries().compactMap { name in
                let folder: LocalPath = parent / name
                guard try File.ifPresent(folder)?.tryLock() == true else { return nil }
                let sizes: [Int] = try folder.entries().compactMap { try (folder / $0).status()?.size }
                if removing { try folder.removeTree() }
                return Leftover(name: name.name, files: sizes.count, bytes: sizes.reduce(0, +))
            }
        } ?? []
    }
}

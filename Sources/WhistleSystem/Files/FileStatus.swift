import FoundationEssentials
import Glibc

/// What `stat` says of a file.
package struct FileStatus: Equatable, Sendable {
    package enum Kind: Sendable { case regular, folder, link, special }

    /// Equal for two paths that lead to one file.
    package struct Identity: Hashable, Sendable {
        package let device: dev_t
        let inode: ino_t
    }

    package let kind: Kind
    package let size: Int
    package let modified: Date
    /// When its contents or its attributes last changed. A program cannot set this.
    package let changed: Date
    package let identity: Identity

    /// The same for one file for as long as nothing changes it.
    package var version: String {
        "\(identity.device):\(identity.inode):\(size):\(modified.timeIntervalSince1970):\(changed.timeIntervalSince1970)"
    }

    /// A number that changes when a file is moved or changed. It is never 0, and JSON holds it exactly.
    /// The inode is no part of it, since a network disk may give another at each mount.
    package func stamp(at folder: LocalPath, _ rest: LocalPath) -> Int {
        var hash = RunningHash()
        // However the path is divided, it is the same path.
        for byte in folder.bytes { hash.add(UInt64(byte)) }
        if folder.bytes.count > 1 { hash.add(UInt64(UInt8(ascii: "/"))) }
        for byte in rest.bytes { hash.add(UInt64(byte)) }
        hash.add(UInt64(size))
        hash.add(modified.timeIntervalSince1970.bitPattern)
        hash.add(changed.timeIntervalSince1970.bitPattern)
        return Int(hash.value >> 12) | 1
    }

    init(_ status: stat) {
        switch status.st_mode & S_IFMT {
        case S_IFREG: kind = .regular
        case S_IFDIR: kind = .folder
        case S_IFLNK: kind = .link
        default: kind = .special
        }
        size = status.st_size
        modified = Date(timeIntervalSince1970: Double(status.st_mtim.tv_sec) + Double(status.st_mtim.tv_nsec) / 1e9)
        changed = Date(timeIntervalSince1970: Double(status.st_ctim.tv_sec) + Double(status.st_ctim.tv_nsec) / 1e9)
        identity = Identity(device: status.st_dev, inode: status.st_ino)
    }
}

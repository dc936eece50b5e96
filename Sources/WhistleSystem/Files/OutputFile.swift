import CLinux
import Glibc

/// Writes a file so that it appears whole or not at all, and replaces another only when told to.
package struct OutputFile {
    private let target: LocalPath
    private let overwrites: Bool

    /// Starts the name of what a kill can leave behind.
    package static let partialPrefix: String = ".whistle-"

    /// Refuses at once what `write` would refuse, before any slow work is done.
    package init(_ path: LocalPath, overwriting: Bool) throws {
        overwrites = overwriting
        if let existing: FileStatus = try path.status(), existing.kind != .regular {
            throw Problem(.invalidInput, "'\(path)' is a folder or a device.", hint: "Name a file to write.")
        }
        guard try overwriting || !path.exists() else { throw OutputFile.exists(path) }
        guard try path.parent.status()?.kind == .folder else {
            throw Problem(.notFound, "There is no folder '\(path.parent)'.", hint: "Create it, or choose another.")
        }
        // Write through a link, as a shell's `>` would, instead of replacing it.
        target = try path.status(followingLinks: false)?.kind == .link ? path.absolute() : path
    }

    package func write(mode: mode_t = 0o666, _ fill: (File) throws -> Void) throws {
        let temporary: LocalPath = target.parent / "\(OutputFile.partialPrefix)\([UInt8].random(count: 8).hex).partial"
        defer { unlink(temporary.cString) }
        // A file with no name leaves nothing behind even after `kill -9`, but not every file system has them.
        let unnamed: Int32? = try systemCall("write '\(target)'", allowing: [EOPNOTSUPP, EISDIR]) {
            open(target.parent.cString, WHISTLE_O_TMPFILE | O_RDWR | O_CLOEXEC, mode)
        }
        let file: File =
            try unnamed.map { File(owning: $0, name: target.description) }
            ?? File(temporary, flags: O_RDWR | O_CREAT | O_EXCL, mode: mode).named(target.description)
        try file.passToOwner(of: target.parent)
        try fill(file)
        try file.sync()
        /// False when the name is taken.
        func link(to path: LocalPath) throws -> Bool {
            try systemCall("write '\(target)'", allowing: [EEXIST]) {
                linkat(AT_FDCWD, "/proc/self/fd/\(file.descriptor)", AT_FDCWD, path.cString, AT_SYMLINK_FOLLOW)
            } != nil
        }
        // A link cannot replace a file, so only then is there a second name for a kill to leave behind.
        if try unnamed == nil || (!link(to: target) && link(to: temporary)) { try publish(temporary) }
        try File(target.parent).sync()
    }

    private func publish(_ temporary: LocalPath) throws {
        if !overwrites {
            let moved: Int32? = try systemCall("write '\(target)'", allowing: [EEXIST, EINVAL]) {
                renameat2(AT_FDCWD, temporary.cString, AT_FDCWD, target.cString, WHISTLE_RENAME_NOREPLACE)
            }
            if moved != nil { return }
            // Either the name was taken meanwhile, or this file system cannot refuse atomically.
            guard try !target.exists() else { throw OutputFile.exists(target) }
        }
        try temporary.move(to: target)
    }

    private static func exists(_ path: LocalPath) -> Problem {
        Problem(.alreadyExists, "'\(path)' already exists.", hint: "Choose another name, or replace it with --force.")
    }
}

import Glibc

/// What can be done to a file or folder by its path.
extension LocalPath {
    package static var temporaryFolder: LocalPath { LocalPath(environmentVariable("TMPDIR") ?? "/tmp") }

    /// Nil when nothing is there.
    package func status(followingLinks: Bool = true) throws -> FileStatus? {
        var status: stat = stat()
        let found: Int32? = try systemCall("examine '\(self)'", allowing: [ENOENT, ENOTDIR]) {
            fstatat(AT_FDCWD, cString, &status, followingLinks ? 0 : AT_SYMLINK_NOFOLLOW)
        }
        return found.map { _ in FileStatus(status) }
    }

    package func exists() throws -> Bool { try status(followingLinks: false) != nil }

    /// The path from the root, with links resolved as far as it exists.
    package func absolute() throws -> LocalPath {
        if let resolved: UnsafeMutablePointer<CChar> = realpath(cString, nil) {
            defer { free(resolved) }
            return LocalPath(cString: resolved)
        }
        let number: Int32 = errno
        guard number == ENOENT, parent != self, let last = bytes.split(separator: UInt8(ascii: "/")).last else {
            throw Problem.system("find '\(self)'", number)
        }
        return try parent.absolute() / LocalPath(bytes: Array(last))
    }

    /// Makes this folder and any missing above it, for their owner alone, so that they survive a power cut.
    package func createFolder() throws {
        if try status()?.kind == .folder { return }
        if parent != self { try parent.createFolder() }
        try makeFolder()
        guard try status()?.kind == .folder else {
            throw Problem(
                .alreadyExists, "'\(self)' should be a folder but is a file.", hint: "Move it out of the way.",
                isAboutLocalFile: true)
        }
        try File(parent).sync()
    }

    /// The names in this folder, in byte order; none if it is missing.
    package func entries() throws -> [LocalPath] { try entries { _, _ in nil }.map(\.name) }

    /// The same, each with its own status. It is nil where that could not be had, and `status` then says why.
    package func entriesWithStatus() throws -> [(name: LocalPath, status: FileStatus?)] {
        try entries { folder, name in
            var status: stat = stat()
            return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 ? FileStatus(status) : nil
        }
    }

    private func entries(examine: (Int32, UnsafePointer<CChar>) -> FileStatus?) throws -> [(
        name: LocalPath, status: FileStatus?
    )] {
        guard let folder: OpaquePointer = opendir(cString) else {
            let number: Int32 = errno
            if number == ENOENT || number == ENOTDIR { return [] }
            throw Problem.system("list '\(self)'", number)
        }
        defer { closedir(folder) }
        var names: [(name: LocalPath, status: FileStatus?)] = []
        while true {
            errno = 0
            guard let entry: UnsafeMutablePointer<dirent> = readdir(folder) else { break }
            let start: UnsafeRawPointer = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
            let text: UnsafePointer<CChar> = start.assumingMemoryBound(to: CChar.self)
            if strcmp(text, ".") == 0 || strcmp(text, "..") == 0 { continue }
            names.append((LocalPath(cString: text), examine(dirfd(folder), text)))
        }
        let number: Int32 = errno
        guard number == 0 else { throw Problem.system("list '\(self)'", number) }
        return names.sorted { $0.name < $1.name }
    }

    /// Whether it fits a shell's pattern, in any letter case. A star also stands for slashes.
    package func matches(_ pattern: String) -> Bool {
        let ignoringCase: Int32 = 1 << 4
        return bytes.elementsEqual(pattern.utf8) || fnmatch(pattern, cString, ignoringCase) == 0
    }

    /// The bytes that can still be written to this folder's disk.
    package func freeSpace() throws -> Int {
        var disk: statvfs = statvfs()
        try systemCall("examine '\(self)'") { statvfs(cString, &disk) }
        return Int(clamping: disk.f_bavail &* disk.f_frsize)
    }

    /// Removes a file. One that is already gone is no failure.
    package func remove() throws {
        _ = try systemCall("remove '\(self)'", allowing: [ENOENT]) { unlink(cString) }
    }

    /// Removes a file, or a folder with all it holds. Links are not followed.
    package func removeTree() throws {
        guard try status(followingLinks: false)?.kind == .folder else { return try remove() }
        for name in try entries() { try (self / name).removeTree() }
        _ = try systemCall("remove '\(self)'", allowing: [ENOENT]) { rmdir(cString) }
    }

    /// Renames in one step, replacing whatever file is at `target`.
    package func move(to target: LocalPath) throws {
        try systemCall("write '\(target)'") { rename(cString, target.cString) }
    }
}

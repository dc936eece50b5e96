import CLinux
import Glibc

/// An open file, folder or pipe, closed when the last reference to it goes.
package final class File: Sendable {
    package let descriptor: Int32
    /// What messages call it.
    package let name: String

    package init(owning descriptor: Int32, name: String) {
        self.descriptor = descriptor
        self.name = name
    }

    package convenience init(_ path: LocalPath, flags: Int32 = O_RDONLY, mode: mode_t = 0o600) throws {
        let descriptor: Int32 = try systemCall("open '\(path)'") { open(path.cString, flags | O_CLOEXEC, mode) }
        self.init(owning: descriptor, name: path.description)
        if flags & O_EXCL != 0 { try passToOwner(of: path.parent) }
    }

    deinit { close(descriptor) }

    /// Opens a file for reading, or returns nil when there is none.
    package static func ifPresent(_ path: LocalPath) throws -> File? {
        // Without O_NONBLOCK, a named pipe left in the file's place would block for ever.
        try systemCall("open '\(path)'", allowing: [ENOENT, ENOTDIR]) {
            open(path.cString, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
        }.map { File(owning: $0, name: path.description) }
    }

    package static func standardInput() throws -> File { try standardStream(0, name: "standard input") }

    package static func standardStream(_ number: Int32, name: String) throws -> File {
        File(owning: try systemCall("use \(name)") { fcntl(number, F_DUPFD_CLOEXEC, 3) }, name: name)
    }

    package static func inMemory(name: String) throws -> File {
        let descriptor: Int32 = try systemCall("make a file in memory") { memfd_create("whistle", WHISTLE_MFD_CLOEXEC) }
        return File(owning: descriptor, name: name)
    }

    /// On disk, with no name.
    package static func temporary(name: String) throws -> File {
        let path: LocalPath = LocalPath.temporaryFolder / "whistle-\([UInt8].random(count: 12).hex)"
        let file: File = try File(path, flags: O_RDWR | O_CREAT | O_EXCL).named(name)
        try path.remove()
        return file
    }

    package static func pipe(name: String) throws -> (reading: File, writing: File) {
        var ends: [Int32] = [0, 0]
        try systemCall("make a pipe") { pipe2(&ends, O_CLOEXEC) }
        return (File(owning: ends[0], name: name), File(owning: ends[1], name: name))
    }

    /// A second descriptor for the same open file, numbered `lowest` or above. The caller closes it.
    package func duplicateDescriptor(lowest: Int32 = 3) throws -> Int32 {
        try systemCall("open '\(name)'") { fcntl(descriptor, F_DUPFD_CLOEXEC, lowest) }
    }

    package func named(_ name: String) throws -> File { File(owning: try duplicateDescriptor(), name: name) }

    /// FAT keeps no time of the last change and makes up its inodes, so there a file can change with no sign in its status.
    package var canChangeUnseen: Bool { whistle_is_on_fat(descriptor) != 0 }

    package func status() throws -> FileStatus {
        var status: stat = stat()
        try systemCall("examine '\(name)'") { fstat(descriptor, &status) }
        return FileStatus(status)
    }

    // MARK: Reading

    /// Reads from the current position. Returns 0 at the end.
    package func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        try systemCall("read '\(name)'") { Glibc.read(descriptor, buffer.baseAddress, buffer.count) }
    }

    /// Up to `count` bytes of a regular file, leaving its position alone.
    package func bytes(at offset: Int, count: Int) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
            filled = try systemCall("read '\(name)'") { pread(descriptor, buffer.baseAddress, count, offset) }
        }
    }

    /// Visits a regular file from its start, or a pipe from where it stands.
    package func forEachBlock(_ visit: (UnsafeRawBufferPointer) throws -> Void) throws {
        if try status().kind == .regular { try rewind() }
        let buffer: UnsafeMutableRawBufferPointer = .allocate(byteCount: 1 << 16, alignment: 16)
        defer { buffer.deallocate() }
        while case let count = try read(into: buffer), count > 0 {
            try visit(UnsafeRawBufferPointer(rebasing: buffer[..<count]))
        }
    }

    /// The whole of a file that is meant to be small.
    package func contents(limit: Int) throws -> [UInt8] {
        func check(_ size: Int) throws {
            guard size > limit else { return }
            throw Problem(
                .limitExceeded, "'\(name)' is larger than \(ByteCount.text(limit)).",
                hint: "Check that it is the file you meant.")
        }
        try check(status().size)
        var contents: [UInt8] = []
        try forEachBlock { block in
            contents += block
            try check(contents.count)
        }
        return contents
    }

    package func position() throws -> Int { try systemCall("read '\(name)'") { lseek(descriptor, 0, SEEK_CUR) } }

    package func rewind() throws { try systemCall("read '\(name)'") { lseek(descriptor, 0, SEEK_SET) } }

    package func seekToEnd() throws -> Int { try systemCall("write '\(name)'") { lseek(descriptor, 0, SEEK_END) } }

    /// Whether a read would return at once, waiting up to `seconds` for that.
    package func waitUntilReadable(seconds: Double) throws -> Bool {
        var request: pollfd = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
        return try systemCall("read '\(name)'") { poll(&request, 1, Int32(seconds * 1000)) } > 0
    }

    // MARK: Writing

    package func write(_ bytes: UnsafeRawBufferPointer) throws {
        _ = try File.write(bytes, to: descriptor, name: name, allowing: [])
    }

    package func write(_ bytes: [UInt8]) throws { try bytes.withUnsafeBytes(write) }

    /// Writes every byte. Returns false if it stopped on one of the `expected` error numbers.
    package static func write(
        _ bytes: UnsafeRawBufferPointer, to descriptor: Int32, name: String, allowing expected: Set<Int32>
    ) throws -> Bool {
        var rest: UnsafeRawBufferPointer = bytes
        while !rest.isEmpty {
            let written: Int? = try systemCall("write '\(name)'", allowing: expected) {
                Glibc.write(descriptor, rest.baseAddress, rest.count)
            }
            guard let written else { return false }
            rest = UnsafeRawBufferPointer(rebasing: rest[written...])
        }
        return true
    }

    package func copy(to target: File) throws { try forEachBlock(target.write) }

    package func empty() throws {
        try systemCall("write '\(name)'") { ftruncate(descriptor, 0) }
        try rewind()
    }

    /// Returns once the contents would survive a power cut.
    package func sync() throws {
        // Some network file systems cannot sync a folder, and say so with EINVAL.
        _ = try systemCall("save '\(name)'", allowing: [EINVAL]) { fsync(descriptor) }
    }

    package func restrict(to mode: mode_t) throws {
        // FAT and some network file systems have no permissions to set.
        _ = try systemCall("protect '\(name)'", allowing: [EPERM, EOPNOTSUPP]) { fchmod(descriptor, mode) }
    }

    /// Sets the modification time to now, more finely than the kernel's own tick would.
    package func touch() throws {
        var now: timespec = timespec()
        clock_gettime(CLOCK_REALTIME, &now)
        try systemCall("mark '\(name)' as used") { futimens(descriptor, [now, now]) }
    }

    // MARK: Locks between processes, which end when the file closes or its process dies

    package func lock() throws { try systemCall("lock '\(name)'") { flock(descriptor, LOCK_EX) } }

    package func tryLock() throws -> Bool {
        try systemCall("lock '\(name)'", allowing: [EWOULDBLOCK]) { flock(descriptor, LOCK_EX | LOCK_NB) } != nil
    }

    package func unlock() { flock(descriptor, LOCK_UN) }

    package func whileLocked<Result>(_ body: () throws -> Result) throws -> Result {
        try lock()
        defer { unlock() }
        return try body()
    }
}

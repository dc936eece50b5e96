import Glibc
import WhistleHTTP
import WhistleKit

/// A file in a library's folder that says where it is being served. It counts only while its server holds its lock.
struct ServerAddress {
    private let path: LocalPath
    private let file: File

    private static let name: String = "server-address"

    /// Nil if another server of the same folder has said so already.
    init?(announcing url: String, in folder: LocalPath) throws {
        path = folder / ServerAddress.name
        // A library that is kept in PostgreSQL and S3 may have no folder yet.
        try folder.createFolder()
        try path.makeFile()
        file = try File(path, flags: O_RDWR)
        guard try file.tryLock() else { return nil }
        try file.empty()
        try file.write(Array(url.utf8))
    }

    /// One that will not go is harmless, since its lock goes with this process.
    func withdraw() { unlink(path.cString) }

    /// Nil when no server is running.
    static func ofRunningServer(in folder: LocalPath) throws -> ServerURL? {
        guard let file: File = try File.ifPresent(folder / name), try !file.tryLock() else { return nil }
        return try String(decoding: file.contents(limit: 10_000), as: UTF8.self).nonEmpty.map(ServerURL.init)
    }
}

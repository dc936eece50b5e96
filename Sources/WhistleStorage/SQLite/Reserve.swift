import Glibc
import WhistleSystem

/// Room that a library holds on its disk. SQLite needs some even to open, so without this a full disk would stop the
/// very deletes that could free it.
package struct Reserve: Sendable {
    private let path: LocalPath

    private static let bytes: Int = 4 << 20

    package init(path: LocalPath) { self.path = path }

    /// Nothing is stored until this has succeeded, so recordings never take the last of the room.
    package func hold() throws {
        if try path.status()?.size == Reserve.bytes { return }
        try path.makeFile()
        let failure: Int32 = withExtendedLifetime(try File(path, flags: O_WRONLY | O_CREAT | O_NOFOLLOW)) {
            posix_fallocate($0.descriptor, 0, Reserve.bytes)
        }
        if failure == 0 { return }
        try path.remove()
        throw Problem.system("keep \(ByteCount.text(Reserve.bytes)) free in '\(path.parent)'", failure)
    }

    /// For work that can go on without it. The next `hold` reports whatever is wrong.
    package func holdIfThereIsRoom() {
        if (try? path.parent.freeSpace()) ?? 0 > 4 * Reserve.bytes { try? hold() }
    }

    /// If the disk is full, gives the room up and tries once more.
    func spentIfNeeded<Result>(on work: () throws -> Result) throws -> Result {
        do { return try work() } catch let problem as Problem where problem.code == .diskFull {
            guard try path.exists() else { throw problem }
            try path.remove()
            return try work()
        }
    }
}

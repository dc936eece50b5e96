import FoundationEssentials
import Glibc
import WhistleSystem

/// A source that can say what has changed, which is quicker than listing all that it has. An index that follows one may
/// keep some melodies that have gone, so a search must filter by key and stamp.
package protocol MelodyFeed: MelodySource {
    /// Names the present moment.
    func place() throws -> String
    /// Nil when the place is not in this source's past.
    func changes(since place: String) throws -> (added: [MelodyIndex.Item], removed: Int)?
    /// Whether someone with a later view of this same source reached the place, at that time.
    func wasOvertaken(at place: String, on date: Date) throws -> Bool
}

/// How far an index has followed its feed. It is kept beside the index, and trusted only if it fits.
struct Bookmark: Codable, Equatable {
    let place: String
    /// The sum of the index's stamps.
    let fingerprint: Int
    /// How many of its melodies may have gone.
    let stale: Int

    static func read(beside index: LocalPath) -> Bookmark? {
        try? JSON.decode(from: String(decoding: File(path(beside: index)).contents(limit: 1000), as: UTF8.self))
    }

    static func written(beside index: LocalPath) throws -> Date? { try path(beside: index).status()?.modified }

    /// Not synced, since one that is lost or torn only costs a full comparison.
    func write(beside index: LocalPath) throws {
        try Bookmark.path(beside: index).removeTree()
        try File(Bookmark.path(beside: index), flags: O_WRONLY | O_CREAT | O_EXCL).write(JSON.bytes(self))
    }

    private static func path(beside index: LocalPath) -> LocalPath { index.parent / (index.name + ".place") }
}

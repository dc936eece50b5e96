/// What one kind of index files, and when. The rest of an index is the same for melodies, peaks and words.
package protocol IndexFormat: Sendable {
    /// What a cell holds many of. It is plain data, and says which passage it is from.
    associatedtype Entry

    /// Raise this when the entries change, and indexes are made again.
    static var version: Int { get }
    static var cellCount: Int { get }
    static var sizes: IndexSizes { get }

    /// The entries for one row of the source. Their passages count from the row's first.
    static func filing(_ content: [UInt8]) -> Filing<Entry>
    static func move(_ entry: inout Entry, byPassages count: Int)
}

/// The entries of one row, and the cell of each.
/// An entry is a plain C struct. Swift 6.0 crashes if it must find that to be `Sendable` from another module.
package struct Filing<Entry>: @unchecked Sendable {
    var cells: [UInt32] = []
    var entries: [Entry] = []
    /// A row with no entries has a passage too, which shows that it was looked at.
    var passageCount: Int = 1
}

package struct IndexSizes: Sendable {
    /// In bytes of the source. Below this, reading everything is as quick as searching an index.
    var leastWorkToStart: Int
    /// Once there is an index, rows wait until this much of them is being read in every search.
    var leastWorkToExtend: Int
    /// A segment is held in memory while it is built.
    var entriesPerSegment: Int
}

/// Where an index's rows really live. Keys are never negative, and a new row's is usually the highest yet.
package protocol IndexSource {
    func items(in keys: Range<Int>, newestFirst: Bool, limit: Int) throws -> [IndexItem]
    func tally(of keys: Range<Int>) throws -> IndexTally

    /// In the order of the keys. A row that has gone is empty.
    func contents(_ keys: [Int]) throws -> [[UInt8]]
}

/// It changes whenever a row of some keys comes, goes or is replaced.
package typealias IndexTally = (count: Int, sumOfStamps: Int)

extension IndexSource {
    package func tally(of keys: Range<Int>) throws -> IndexTally {
        let all: [IndexItem] = try items(in: keys, newestFirst: false, limit: .max)
        return (all.count, all.reduce(0) { $0 &+ $1.stamp })
    }
}

package struct IndexItem: Sendable {
    package let key: Int
    /// Random, and new whenever the content under this key changes.
    package let stamp: Int
    package let bytes: Int

    package init(key: Int, stamp: Int, bytes: Int) {
        self.key = key
        self.stamp = stamp
        self.bytes = bytes
    }
}

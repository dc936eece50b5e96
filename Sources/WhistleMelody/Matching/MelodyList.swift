/// Melodies in memory, each under its place in the list.
package struct MelodyList: IndexSource, Sendable {
    private let stored: [[UInt8]]

    package init(_ melodies: [Melody]) { stored = melodies.map(\.bytes) }

    package func items(in keys: Range<Int>, newestFirst: Bool, limit: Int) -> [IndexItem] {
        let items: [IndexItem] = keys.clamped(to: stored.indices).map {
            IndexItem(key: $0, stamp: 0, bytes: stored[$0].count)
        }
        return Array((newestFirst ? items.reversed() : items).prefix(limit))
    }

    package func contents(_ keys: [Int]) -> [[UInt8]] { keys.map { stored[$0] } }
}

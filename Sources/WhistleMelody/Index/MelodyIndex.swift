import WhistleSystem

/// Where an index's melodies really live. Keys are never negative, and a new melody's is usually the highest yet.
package protocol MelodySource {
    func items(in keys: Range<Int>, newestFirst: Bool, limit: Int) throws -> [MelodyIndex.Item]
    /// In the order of the keys.
    func melodies(_ keys: [Int]) throws -> [Melody]
}

/// Finds the melodies that are worth scanning for a query, in a collection too large to scan whole.
///
/// It is a folder of segments, and only ever a copy. It may hold melodies that have gone, and it says which keys it
/// does not cover, so a search is right however much of it has been built.
package struct MelodyIndex: Sendable {
    package struct Item: Sendable {
        package let key: Int
        /// Random, and new whenever the melody under this key changes.
        package let stamp: Int
        package let noteCount: Int

        package init(key: Int, stamp: Int, noteCount: Int) {
            self.key = key
            self.stamp = stamp
            self.noteCount = noteCount
        }
    }

    /// How many of a segment's last melodies can go before it is made again.
    private static let itemsCompared: Int = 64

    /// In order of their keys.
    private(set) var segments: [Segment] = []
    /// For each segment.
    private(set) var coveredKeys: [Range<Int>] = []
    /// The keys that no segment covers. The last gap has no end.
    package private(set) var gaps: [Range<Int>] = [0..<Int.max]

    /// An index of nothing.
    package init() {}

    /// Reads a few rows of the source for each segment, to see how much of it still holds.
    package init(in folder: LocalPath, source: some MelodySource) throws {
        let found: [Segment] = try folder.entries().compactMap { try Segment(folder / $0) }
        var uncovered: Int = 0
        gaps = []
        for segment in found.sorted(by: { $0.header.firstKey < $1.header.firstKey }) {
            // The last keys are used again when their melodies are deleted, and after a return to an older database.
            let last: [Item] = try source.items(in: segment.keys, newestFirst: true, limit: MelodyIndex.itemsCompared)
            guard let newest: Item = last.first(where: segment.contains), newest.key >= uncovered else { continue }
            if uncovered < segment.header.firstKey { gaps.append(uncovered..<segment.header.firstKey) }
            uncovered = newest.key + 1
            segments.append(segment)
            coveredKeys.append(segment.header.firstKey..<uncovered)
        }
        gaps.append(uncovered..<Int.max)
    }

    package var isEmpty: Bool { segments.isEmpty }

    package func ranking(for query: Line) -> Ranking {
        let probes: [Probe] = Probe.all(for: query)
        return Ranking(scores: segments.parallelMap { $0.votes(from: probes) })
    }
}

import WhistleSystem

/// Finds the rows that are worth comparing with a query, in a collection too large to read whole.
///
/// It is a folder of segments, and only ever a copy. It may hold rows that have gone, and it says which keys it
/// does not cover, so a search is right however much of it has been built.
package struct Index<Format: IndexFormat>: Sendable {
    /// How many of a segment's last rows can go before it is made again.
    private static var itemsCompared: Int { 64 }

    /// In order of their keys.
    private(set) var segments: [Segment<Format>] = []
    /// For each segment.
    private(set) var coveredKeys: [Range<Int>] = []
    /// The keys that no segment covers. The last gap has no end.
    package private(set) var gaps: [Range<Int>] = [0..<Int.max]

    /// An index of nothing.
    package init() {}

    /// Takes only the segments that are whole, and that hold every row which the source has among their keys.
    package init(in folder: LocalPath, source: some IndexSource) throws {
        let found: [Segment<Format>] = try folder.entries().filter(\.fileExtension.isEmpty).compactMap {
            try Segment(folder / $0)
        }
        var uncovered: Int = 0
        gaps = []
        for segment in found.sorted(by: { $0.header.firstKey < $1.header.firstKey }) {
            // The last keys are used again when their rows are deleted, and after a return to an older database.
            let last: [IndexItem] = try source.items(in: segment.keys, newestFirst: true, limit: Index.itemsCompared)
            guard let newest: IndexItem = last.first(where: segment.contains), newest.key >= uncovered else { continue }
            let keys: Range<Int> = min(segment.header.firstKey, newest.key)..<newest.key + 1
            let isProven: Bool = try SegmentProof(of: segment, in: folder, rows: source.tally(of: keys)).holds(
                isWhole: { segment.isSound },
                hasEveryRow: {
                    try source.items(in: keys, newestFirst: false, limit: .max).allSatisfy(segment.contains)
                })
            guard isProven else { continue }
            if uncovered < segment.header.firstKey { gaps.append(uncovered..<segment.header.firstKey) }
            uncovered = newest.key + 1
            segments.append(segment)
            coveredKeys.append(keys)
        }
        gaps.append(uncovered..<Int.max)
    }

    package var isEmpty: Bool { segments.isEmpty }

    /// Adds segments in memory for rows of its gaps, which one search then uses like the rest.
    package mutating func cover(_ keys: [Int], from source: some IndexSource) throws {
        var rest: ArraySlice<Int> = keys.sorted()[...]
        while let first: Int = rest.first {
            var builder = SegmentBuilder<Format>(firstKey: first)
            while !rest.isEmpty, builder.entryCount < Format.sizes.entriesPerSegment {
                let batch: [Int] = Array(rest.prefix(SegmentBuilder<Format>.batchSize))
                builder.add(batch.map { IndexItem(key: $0, stamp: 0, bytes: 0) }, contents: try source.contents(batch))
                rest = rest.dropFirst(batch.count)
            }
            let file: File = try File.inMemory(name: "part of an index")
            try builder.write(to: file)
            if let segment: Segment<Format> = try Segment(file) { segments.append(segment) }
        }
    }
}

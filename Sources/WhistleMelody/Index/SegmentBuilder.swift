import CMelodyScan
import WhistleSystem

/// Gathers the snippets of melodies, in order of their keys, and writes them as a segment.
struct SegmentBuilder {
    private struct FiledEntry: Sendable {
        let cell: Int32
        var entry: snippet_entry
    }

    /// Longer than a query, and short enough that a long record gathers no more votes by chance than a short tune.
    private static let passageFrames: Int = 16 * Line.rate
    /// Notes that follow more quickly than this start no snippet of their own.
    private static let leastSpacing: Int = Line.rate / 5

    let firstKey: Int
    private var passages: [Segment.Passage] = []
    private var cells: [[snippet_entry]] = Array(repeating: [], count: SnippetNetwork.cellCount)
    private(set) var entryCount: Int = 0

    init(firstKey: Int) { self.firstKey = firstKey }

    mutating func add(_ items: [MelodyIndex.Item], melodies: [Melody]) {
        for (item, filed) in zip(items, melodies.parallelMap(SegmentBuilder.entries)) {
            for var each in filed {
                each.entry.passage += UInt32(passages.count)
                cells[Int(each.cell)].append(each.entry)
            }
            // A melody with no snippets has a passage too, which shows that it was looked at.
            let passageCount: Int = Int(filed.last?.entry.passage ?? 0) + 1
            passages += repeatElement(Segment.Passage(key: item.key, stamp: item.stamp), count: passageCount)
            entryCount += filed.count
        }
    }

    /// Replaces any segment that has the same first key.
    func write(in folder: LocalPath) throws {
        let cellStarts: [Int] = cells.reduce(into: [0]) { $0.append($0[$0.count - 1] + $1.count) }
        func forEachPart(_ visit: (UnsafeRawBufferPointer) throws -> Void) rethrows {
            try cellStarts.withUnsafeBytes(visit)
            try passages.withUnsafeBytes(visit)
            for cell in cells { try cell.withUnsafeBytes(visit) }
        }
        var checksum = Segment.Checksum()
        forEachPart { checksum.add($0) }
        let header = Segment.Header(
            checksum: checksum.value, firstKey: firstKey, passageCount: passages.count, entryCount: entryCount)
        try OutputFile(folder / String(firstKey), overwriting: true).write(mode: 0o600) { file in
            try withUnsafeBytes(of: header, file.write)
            try forEachPart(file.write)
        }
    }

    /// Their passages count from the melody's first.
    @Sendable private static func entries(of melody: Melody) -> [FiledEntry] {
        let line = Line(melody)
        var starts: [Int] = []
        var snippets: [SnippetNetwork.Snippet] = []
        for start in line.noteStarts where start >= (starts.last.map { $0 + leastSpacing } ?? 0) {
            let snippet: SnippetNetwork.Snippet = line.snippet(from: start, step: Float(Line.outlineStep))
            guard snippet.count >= (start == 0 ? 1 : SnippetNetwork.leastSamples) else { break }
            starts.append(start)
            snippets.append(snippet)
        }
        var filed: [FiledEntry] = []
        SnippetNetwork.describe(snippets) { place, direction, scores in
            var entry: snippet_entry = snippet_entry()
            entry.passage = UInt32(starts[place] / passageFrames)
            withUnsafeMutableBytes(of: &entry.direction) { direction.withUnsafeBytes($0.copyMemory) }
            filed.append(FiledEntry(cell: Int32(place_of_largest(scores.baseAddress, scores.count)), entry: entry))
        }
        return filed
    }
}

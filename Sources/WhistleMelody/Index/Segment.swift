import CMelodyScan
import WhistleSystem

/// One file of an index: the snippets of the melodies in a run of keys. It is memory-mapped, and never changed.
///
/// It has a header, the place where each cell's entries start, the melody that each passage is from, and the entries.
struct Segment: @unchecked Sendable {
    struct Header {
        /// Raise this when the network, its inputs or this layout changes, and indexes are made again.
        static let currentVersion: Int = 1

        var version: Int = Header.currentVersion
        let checksum: Int
        let firstKey: Int
        let passageCount: Int
        let entryCount: Int
    }

    /// A stretch of one melody, whose snippets' votes are added up.
    struct Passage: Equatable {
        let key: Int
        let stamp: Int
    }

    let path: LocalPath
    let header: Header
    private let file: MappedFile
    private let cellStarts: UnsafeBufferPointer<Int>
    /// In order of their keys, and never empty.
    private let passages: UnsafeBufferPointer<Passage>
    private let entries: UnsafeBufferPointer<snippet_entry>

    /// Nil when the file is gone, is of another version, or has the wrong size.
    init?(_ path: LocalPath) throws {
        guard try path.status()?.kind == .regular, let opened: File = try File.ifPresent(path) else { return nil }
        let file = try MappedFile(opened)
        var rest: UnsafeRawBufferPointer = file.bytes
        func take<Element>(_ count: Int) -> UnsafeBufferPointer<Element>? {
            guard count >= 0, count <= rest.count / MemoryLayout<Element>.stride else { return nil }
            let size: Int = count * MemoryLayout<Element>.stride
            defer { rest = UnsafeRawBufferPointer(rebasing: rest[size...]) }
            return UnsafeRawBufferPointer(rebasing: rest[..<size]).bindMemory(to: Element.self)
        }
        guard let header: Header = take(1)?.first, header.version == Header.currentVersion,
            let cellStarts: UnsafeBufferPointer<Int> = take(SnippetNetwork.cellCount + 1),
            let passages: UnsafeBufferPointer<Passage> = take(header.passageCount),
            let entries: UnsafeBufferPointer<snippet_entry> = take(header.entryCount),
            let last: Passage = passages.last, header.firstKey <= last.key, last.key < .max,
            rest.isEmpty, path.name == String(header.firstKey)
        else { return nil }
        self.path = path
        self.header = header
        self.file = file
        self.cellStarts = cellStarts
        self.passages = passages
        self.entries = entries
    }

    var keys: Range<Int> { header.firstKey..<passages[passages.count - 1].key + 1 }

    var melodyCount: Int { zip(passages, passages.dropFirst()).count { $0.key != $1.key } + 1 }

    /// Reads all of it, which a search does not.
    var isSound: Bool {
        var checksum = Checksum()
        checksum.add(UnsafeRawBufferPointer(rebasing: file.bytes[MemoryLayout<Header>.stride...]))
        return checksum.value == header.checksum
    }

    func contains(_ item: MelodyIndex.Item) -> Bool {
        var range: Range<Int> = passages.indices
        while range.count > 1 {
            let middle: Int = range.lowerBound + range.count / 2
            range = passages[middle].key <= item.key ? middle..<range.upperBound : range.lowerBound..<middle
        }
        return passages[range.lowerBound] == Passage(key: item.key, stamp: item.stamp)
    }

    /// Each melody that gets any, with the votes of its best passage.
    func votes(from probes: [Probe]) -> [Ranking.Score] {
        var tallies: [snippet_tally] = Array(repeating: snippet_tally(), count: passages.count)
        for probe in probes {
            for cell in probe.cells {
                let start: Int = cellStarts[cell]
                let end: Int = cellStarts[cell + 1]
                guard 0 <= start, start < end, end <= entries.count else { continue }
                snippet_vote(
                    probe.direction, probe.voter, entries.baseAddress?.advanced(by: start), end - start, &tallies,
                    passages.count)
            }
        }
        var scores: [Ranking.Score] = []
        for (passage, tally) in zip(passages, tallies) where tally.total > 0 {
            let earlier: Float = scores.last?.key == passage.key ? scores.removeLast().votes : 0
            scores.append(Ranking.Score(key: passage.key, votes: max(earlier, tally.total)))
        }
        return scores
    }

    /// Fletcher's, over 32-bit words.
    struct Checksum {
        private var sum: Int = 1
        private var sumOfSums: Int = 0

        var value: Int { sum ^ sumOfSums.byteSwapped }

        mutating func add(_ bytes: UnsafeRawBufferPointer) {
            for word in bytes.bindMemory(to: UInt32.self) {
                sum &+= Int(word)
                sumOfSums &+= sum
            }
        }
    }
}

import WhistleSystem

struct SegmentHeader {
    let version: Int
    let checksum: Int
    let firstKey: Int
    let passageCount: Int
    let entryCount: Int
}

/// A stretch of one row.
struct Passage: Equatable {
    let key: Int
    let stamp: Int
}

/// One file of an index: the entries of the rows in a run of keys. It is memory-mapped, and never changed.
///
/// It has a header, the row that each passage is from, the place where each cell's entries start, and the entries.
struct Segment<Format: IndexFormat>: @unchecked Sendable {
    let header: SegmentHeader
    /// In order of their keys, and never empty.
    let passages: UnsafeBufferPointer<Passage>
    /// Damage can put any number here, so a search checks each.
    let cellStarts: UnsafeBufferPointer<UInt32>
    let entries: UnsafeBufferPointer<Format.Entry>
    /// It changes if anything writes to the file.
    let fileVersion: String
    private let file: MappedFile

    /// Nil when the file is gone, is not named for its first key, is of another version, or has the wrong size.
    init?(_ path: LocalPath) throws {
        guard try path.status()?.kind == .regular, let opened: File = try File.ifPresent(path) else { return nil }
        try self.init(opened)
        guard path.name == name else { return nil }
    }

    init?(_ opened: File) throws {
        fileVersion = try opened.status().version
        let file = try MappedFile(opened)
        var rest: UnsafeRawBufferPointer = file.bytes
        func take<Element>(_ count: Int) -> UnsafeBufferPointer<Element>? {
            guard count >= 0, count <= rest.count / MemoryLayout<Element>.stride else { return nil }
            let size: Int = count * MemoryLayout<Element>.stride
            defer { rest = UnsafeRawBufferPointer(rebasing: rest[size...]) }
            return UnsafeRawBufferPointer(rebasing: rest[..<size]).bindMemory(to: Element.self)
        }
        guard let header: SegmentHeader = take(1)?.first, header.version == Format.version,
            let passages: UnsafeBufferPointer<Passage> = take(header.passageCount),
            let cellStarts: UnsafeBufferPointer<UInt32> = take(Format.cellCount + 1),
            let entries: UnsafeBufferPointer<Format.Entry> = take(header.entryCount),
            let last: Passage = passages.last, header.firstKey <= last.key, last.key < .max, rest.isEmpty
        else { return nil }
        self.header = header
        self.file = file
        self.cellStarts = cellStarts
        self.passages = passages
        self.entries = entries
    }

    /// Its file's.
    var name: String { String(header.firstKey) }

    var keys: Range<Int> { header.firstKey..<passages[passages.count - 1].key + 1 }

    var rowCount: Int { zip(passages, passages.dropFirst()).count { $0.key != $1.key } + 1 }

    /// Reads all of it, which a search does not.
    var isSound: Bool {
        var checksum = Checksum()
        checksum.add(UnsafeRawBufferPointer(rebasing: file.bytes[MemoryLayout<SegmentHeader>.stride...]))
        return checksum.value == header.checksum
    }

    func contains(_ item: IndexItem) -> Bool {
        passages[firstPassage(of: item.key)] == Passage(key: item.key, stamp: item.stamp)
    }

    /// If the key has none, it is a neighbour's.
    func firstPassage(of key: Int) -> Int {
        var range: ClosedRange<Int> = 0...passages.count - 1
        while range.count > 1 {
            let middle: Int = (range.lowerBound + range.upperBound) / 2
            range = passages[middle].key < key ? middle + 1...range.upperBound : range.lowerBound...middle
        }
        return range.lowerBound
    }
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

import WhistleSystem

/// Gathers the entries of rows, in order of their keys, and writes them as a segment.
struct SegmentBuilder<Format: IndexFormat> {
    /// How many rows to add at once.
    static var batchSize: Int { 250 }

    let firstKey: Int
    private var passages: [Passage] = []
    private var filings: [Filing<Format.Entry>] = []
    private(set) var entryCount: Int = 0

    init(firstKey: Int) { self.firstKey = firstKey }

    mutating func add(_ items: [IndexItem], contents: [[UInt8]]) {
        for (item, filing) in zip(items, contents.parallelMap { Format.filing($0) }) {
            filings.append(filing)
            passages += repeatElement(Passage(key: item.key, stamp: item.stamp), count: filing.passageCount)
            entryCount += filing.entries.count
        }
    }

    func write(to file: File) throws {
        let (cellStarts, entries): ([UInt32], [Format.Entry]) = sortedByCell()
        func forEachPart(_ visit: (UnsafeRawBufferPointer) throws -> Void) rethrows {
            try passages.withUnsafeBytes(visit)
            try cellStarts.withUnsafeBytes(visit)
            try entries.withUnsafeBytes(visit)
        }
        var checksum = Checksum()
        forEachPart { checksum.add($0) }
        let header = SegmentHeader(
            version: Format.version, checksum: checksum.value, firstKey: firstKey, passageCount: passages.count,
            entryCount: entryCount)
        try withUnsafeBytes(of: header, file.write)
        try forEachPart(file.write)
    }

    private func sortedByCell() -> (cellStarts: [UInt32], entries: [Format.Entry]) {
        // Each place first counts its cell, then holds the cell's end, and is walked back to its start.
        var places: [UInt32] = Array(repeating: 0, count: Format.cellCount + 1)
        for filing in filings {
            for cell in filing.cells { places[Int(cell)] += 1 }
        }
        var total: UInt32 = 0
        for cell in places.indices {
            total += places[cell]
            places[cell] = total
        }
        let entries: [Format.Entry] = Array(unsafeUninitializedCapacity: entryCount) { sorted, count in
            var passagesBefore: Int = passages.count
            for filing in filings.reversed() {
                passagesBefore -= filing.passageCount
                for index in filing.cells.indices.reversed() {
                    var entry: Format.Entry = filing.entries[index]
                    Format.move(&entry, byPassages: passagesBefore)
                    places[Int(filing.cells[index])] -= 1
                    sorted.initializeElement(at: Int(places[Int(filing.cells[index])]), to: entry)
                }
            }
            count = entryCount
        }
        return (places, entries)
    }
}

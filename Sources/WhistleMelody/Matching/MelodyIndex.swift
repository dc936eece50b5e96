import Glibc
import WhistleSystem

/// Where an index's melodies really live.
package protocol MelodySource {
    /// The sum of every item's stamp, which changes when any is added, removed or replaced.
    func fingerprint() throws -> Int
    func items() throws -> [MelodyIndex.Item]
    func melody(of item: MelodyIndex.Item) throws -> Melody
}

/// The outlines of many melodies in one memory-mapped file, so that a search reads no melody until it is shortlisted.
///
/// The file is a header and then records, each checksummed. New melodies are appended. It is rewritten only when
/// melodies have gone or it is damaged, and then from its own records, so it is never more than a copy.
package struct MelodyIndex: Outlines, @unchecked Sendable {
    package struct Item: Hashable, Sendable {
        package let key: Int
        /// Random, and new whenever the melody under this key changes.
        package let stamp: Int
        /// For the caller to filter by.
        package let group: Int

        package init(key: Int, stamp: Int, group: Int) {
            self.key = key
            self.stamp = stamp
            self.group = group
        }
    }

    /// A record is five 64-bit words (checksum, key, stamp, group, frame count), then frames padded to a whole word.
    private static let recordHeader: Int = 40
    private static let header: [UInt8] = Array("whistle index \(Line.version.padded(to: 9))\n".utf8)

    private let file: MappedFile
    /// Where each record starts.
    private var offsets: [Int] = []
    /// Whether the file holds nothing but the header and sound records.
    private var isClean: Bool = false

    package var count: Int { offsets.count }

    package subscript(index: Int) -> UnsafeBufferPointer<Int16> {
        let start: Int = offsets[index] + MelodyIndex.recordHeader
        return UnsafeRawBufferPointer(rebasing: file.bytes[start..<start + 2 * word(4, ofRecordAt: offsets[index])])
            .bindMemory(to: Int16.self)
    }

    package func item(at index: Int) -> Item { item(ofRecordAt: offsets[index]) }

    /// The part of the index that a search may see.
    package func filter(_ isIncluded: (Item) -> Bool) -> MelodyIndex {
        var part: MelodyIndex = self
        part.offsets = offsets.filter { isIncluded(item(ofRecordAt: $0)) }
        return part
    }

    /// Opens the index at `path`, first bringing it up to date. With no path, it is built in memory.
    package static func open(_ path: LocalPath?, source: some MelodySource) throws -> MelodyIndex {
        guard let path else {
            let file: File = try File.inMemory(name: "the melody index")
            try file.write(header)
            try append(source.items(), from: source, to: file)
            return try MelodyIndex(file)
        }
        try path.parent.createFolder()
        return try File(path.parent).whileLocked {
            if try path.status()?.kind == .folder { try path.removeTree() }
            try path.makeFile()
            let file: File = try File(path, flags: O_RDWR | O_CREAT | O_APPEND)
            let old: MelodyIndex = try MelodyIndex(file)
            guard let feed: any MelodyFeed = source as? any MelodyFeed else {
                return try old.compared(with: source, in: file, at: path)
            }
            let before: Bookmark? = Bookmark.read(beside: path)
            // Going back to this search's older view would rewrite the whole file.
            if let before, old.isClean, before.fingerprint == old.fingerprint,
                let date = try Bookmark.written(beside: path),
                try feed.wasOvertaken(at: before.place, on: date)
            {
                return old
            }
            let (index, stale): (MelodyIndex, Int) =
                try before.flatMap { try old.following(feed, from: $0, in: file) } ?? (
                    old.compared(with: source, in: file, at: path), 0
                )
            let after: Bookmark = Bookmark(place: try feed.place(), fingerprint: index.fingerprint, stale: stale)
            if after != before { try after.write(beside: path) }
            return index
        }
    }

    private var fingerprint: Int { offsets.reduce(0) { $0 &+ word(2, ofRecordAt: $1) } }

    /// Nil when it must be compared in full: the bookmark does not fit, or a tenth of its melodies have gone.
    private func following(_ feed: any MelodyFeed, from bookmark: Bookmark, in file: File) throws -> (
        MelodyIndex, stale: Int
    )? {
        guard isClean, bookmark.fingerprint == fingerprint,
            let (added, removed) = try feed.changes(since: bookmark.place), bookmark.stale + removed <= count / 10
        else { return nil }
        var missing: Set<Item> = Set(added)
        for offset in offsets where !missing.isEmpty { missing.remove(item(ofRecordAt: offset)) }
        try MelodyIndex.append(added.filter(missing.contains), from: feed, to: file)
        return (missing.isEmpty ? self : try MelodyIndex(file), bookmark.stale + removed)
    }

    private func compared(with source: some MelodySource, in file: File, at path: LocalPath) throws -> MelodyIndex {
        if isClean, try fingerprint == source.fingerprint() { return self }
        let items: [Item] = try source.items()
        var (file, missing): (File, Set<Item>) = (file, Set(items))
        let kept: MelodyIndex = filter { missing.remove($0) != nil }
        if !isClean || kept.count < count {
            // Others may have the old file mapped, so it is replaced and never cut.
            try OutputFile(path, overwriting: true).write(mode: 0o600, kept.copy)
            file = try File(path, flags: O_RDWR | O_APPEND)
        }
        try MelodyIndex.append(items.filter(missing.contains), from: source, to: file)
        return try MelodyIndex(file)
    }

    /// Reads records up to the first that is torn or damaged.
    private init(_ source: File) throws {
        file = try MappedFile(source)
        guard file.bytes.starts(with: MelodyIndex.header) else { return }
        var offset: Int = MelodyIndex.header.count
        while offset + MelodyIndex.recordHeader <= file.bytes.count,
            (0...file.bytes.count).contains(word(4, ofRecordAt: offset))
        {
            let end: Int = offset + size(ofRecordAt: offset)
            guard end <= file.bytes.count,
                MelodyIndex.checksum(UnsafeRawBufferPointer(rebasing: file.bytes[offset + 8..<end]))
                    == word(0, ofRecordAt: offset)
            else { break }
            offsets.append(offset)
            offset = end
        }
        isClean = offset == file.bytes.count
    }

    private func copy(to target: File) throws {
        var pending: [UInt8] = MelodyIndex.header
        for offset in offsets {
            pending += file.bytes[offset..<offset + size(ofRecordAt: offset)]
            guard pending.count > 1 << 20 else { continue }
            try target.write(pending)
            pending.removeAll(keepingCapacity: true)
        }
        try target.write(pending)
    }

    private static func append(_ items: [Item], from source: some MelodySource, to file: File) throws {
        for batch in items.split(intoRunsOf: 256) {
            let records: [[UInt8]] = try batch.map { ($0, try source.melody(of: $0)) }.parallelMap { item, melody in
                let outline: [Int16] = Line(melody).outline
                let body: [UInt8] =
                    [item.key, item.stamp, item.group, outline.count].withUnsafeBytes(Array.init)
                    + outline.withUnsafeBytes(Array.init)
                    + Array(repeating: 0, count: -2 * outline.count & 7)
                return [body.withUnsafeBytes(checksum)].withUnsafeBytes(Array.init) + body
            }
            try file.write(records.flatMap { $0 })
        }
    }

    /// Fletcher's, over 64-bit words: quick enough to verify the whole file at every search.
    private static func checksum(_ bytes: UnsafeRawBufferPointer) -> Int {
        var (sum, sumOfSums): (Int, Int) = (1, 0)
        for place in stride(from: 0, to: bytes.count, by: 8) {
            sum &+= bytes.loadUnaligned(fromByteOffset: place, as: Int.self)
            sumOfSums &+= sum
        }
        return sum ^ sumOfSums.byteSwapped
    }

    private func word(_ number: Int, ofRecordAt offset: Int) -> Int {
        file.bytes.load(fromByteOffset: offset + 8 * number, as: Int.self)
    }

    private func size(ofRecordAt offset: Int) -> Int {
        MelodyIndex.recordHeader + (2 * word(4, ofRecordAt: offset) + 7) / 8 * 8
    }

    private func item(ofRecordAt offset: Int) -> Item {
        Item(key: word(1, ofRecordAt: offset), stamp: word(2, ofRecordAt: offset), group: word(3, ofRecordAt: offset))
    }
}

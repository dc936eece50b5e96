import CMelodyScan
import WhistleSystem

/// Builds an index a segment at a time, and throws away the segments that no longer hold.
package struct IndexKeeper: Sendable {
    /// In notes' worth of scanning. Below this, a scan of everything is as quick as a search of an index.
    var leastWorkToStart: Int = 400_000
    /// Once there is an index, melodies wait until this much of them is being scanned in every search.
    var leastWorkToExtend: Int = 60_000
    /// About 70 MB, which is held in memory while it is built.
    var entriesPerSegment: Int = 2_000_000

    /// What it costs to fetch a melody at all, in notes.
    private static let workPerMelody: Int = 50
    /// The newest melodies stay out, since they are the likeliest to be deleted and to have their keys used again.
    private static let newestLeftOut: Int = 32
    private static let batchSize: Int = 250

    private let folder: LocalPath

    package init(of folder: LocalPath) { self.folder = folder }

    /// Writes one segment. False when none is due, or when another process is at work here.
    package func extend(from source: some MelodySource, _ cancellation: Cancellation, willBuild: () -> Void = {}) throws
        -> Bool
    {
        guard try keysDue(in: source) != nil, let lock: File = try tryLock() else { return false }
        defer { lock.unlock() }
        guard let keys: Range<Int> = try keysDue(in: source) else { return false }
        // Otherwise a full disk would waste the whole build, at every search.
        guard try folder.freeSpace() > 2 * entriesPerSegment * MemoryLayout<snippet_entry>.stride else {
            throw Problem(
                .diskFull, "There is no room for the melody index in '\(folder)'.",
                hint: "Free some space on that disk. Until then, searches are slower.")
        }
        willBuild()
        var builder = SegmentBuilder(firstKey: keys.lowerBound)
        var rest: Range<Int> = keys
        while builder.entryCount < entriesPerSegment {
            try cancellation.check()
            let items: [MelodyIndex.Item] = try source.items(in: rest, newestFirst: false, limit: IndexKeeper.batchSize)
            guard let last: MelodyIndex.Item = items.last else { break }
            builder.add(items, melodies: try source.melodies(items.map(\.key)))
            rest = last.key + 1..<keys.upperBound
        }
        try builder.write(in: folder)
        // If it did not last, as when the cache is cleared, the caller must not go round for ever.
        return try !MelodyIndex(in: folder, source: source).gaps.contains { $0.contains(rest.lowerBound - 1) }
    }

    /// Reads everything. A segment goes if it is damaged, lacks a melody, or has lost a tenth of its own.
    package func audit(against source: some MelodySource, _ cancellation: Cancellation) throws {
        guard try folder.exists(), let lock: File = try tryLock() else { return }
        defer { lock.unlock() }
        let index = try MelodyIndex(in: folder, source: source)
        var kept: Set<LocalPath> = []
        for (segment, keys) in zip(index.segments, index.coveredKeys) where segment.isSound {
            try cancellation.check()
            let covered: [MelodyIndex.Item] = try source.items(in: keys, newestFirst: false, limit: .max)
            if covered.allSatisfy(segment.contains), 10 * covered.count > 9 * segment.melodyCount {
                kept.insert(segment.path)
            }
        }
        for path in try folder.entries().map({ folder / $0 }) where !kept.contains(path) { try path.removeTree() }
    }

    /// The keys from which the next segment is made.
    private func keysDue(in source: some MelodySource) throws -> Range<Int>? {
        let index = try MelodyIndex(in: folder, source: source)
        let newest: [MelodyIndex.Item] = try source.items(
            in: 0..<Int.max, newestFirst: true, limit: IndexKeeper.newestLeftOut)
        let leastWork: Int = index.isEmpty ? leastWorkToStart : leastWorkToExtend
        for gap in index.gaps.map({ $0.clamped(to: 0..<(newest.last?.key ?? 0)) }) {
            let items: [MelodyIndex.Item] = try source.items(
                in: gap, newestFirst: false, limit: leastWork / IndexKeeper.workPerMelody + 1)
            guard items.reduce(0, { $0 + $1.noteCount + IndexKeeper.workPerMelody }) >= leastWork else { continue }
            // A small segment is made again with what follows it, so that there are never many.
            let before: Segment? = index.segments.last { $0.header.firstKey < gap.lowerBound }
            guard let before, before.header.entryCount < entriesPerSegment / 4 else { return gap }
            return before.header.firstKey..<gap.upperBound
        }
        return nil
    }

    private func tryLock() throws -> File? {
        // An earlier format kept a file under this name.
        if try folder.status()?.kind == .regular { try folder.remove() }
        try folder.createFolder()
        let lock = try File(folder)
        return try lock.tryLock() ? lock : nil
    }
}

import WhistleSystem

/// Builds an index a segment at a time, and throws away the segments that no longer hold.
package struct IndexKeeper<Format: IndexFormat>: Sendable {
    var sizes: IndexSizes = Format.sizes

    /// What it costs to fetch a row at all, in bytes.
    private static var workPerRow: Int { 500 }
    /// The newest rows stay out, since they are the likeliest to be deleted and to have their keys used again.
    private static var newestLeftOut: Int { 32 }

    private let folder: LocalPath

    package init(of folder: LocalPath) { self.folder = folder }

    /// Writes one segment. False when none is due, or when another process is at work here.
    package func extend(from source: some IndexSource, _ cancellation: Cancellation, willBuild: () -> Void = {}) throws
        -> Bool
    {
        guard try keysDue(in: source) != nil, let lock: File = try tryLock() else { return false }
        defer { lock.unlock() }
        guard let keys: Range<Int> = try keysDue(in: source) else { return false }
        // Otherwise a full disk would waste the whole build, at every search.
        guard try folder.freeSpace() > 2 * sizes.entriesPerSegment * MemoryLayout<Format.Entry>.stride else {
            throw Problem(
                .diskFull, "There is no room for the index in '\(folder)'.",
                hint: "Free some space on that disk. Until then, searches are slower.")
        }
        willBuild()
        var builder = SegmentBuilder<Format>(firstKey: keys.lowerBound)
        var rest: Range<Int> = keys
        while builder.entryCount < sizes.entriesPerSegment {
            try cancellation.check()
            let items: [IndexItem] = try source.items(
                in: rest, newestFirst: false, limit: SegmentBuilder<Format>.batchSize)
            guard let last: IndexItem = items.last else { break }
            builder.add(items, contents: try source.contents(items.map(\.key)))
            rest = last.key + 1..<keys.upperBound
        }
        // It replaces any segment that has the same first key.
        try OutputFile(folder / String(builder.firstKey), overwriting: true).write(mode: 0o600, builder.write)
        // If it did not last, as when the cache is cleared, the caller must not go round for ever.
        return try !Index<Format>(in: folder, source: source).gaps.contains { $0.contains(rest.lowerBound - 1) }
    }

    /// Reads everything. A segment goes if it is damaged, lacks a row, or has lost a tenth of its own.
    package func audit(against source: some IndexSource, _ cancellation: Cancellation) throws {
        guard try folder.exists(), let lock: File = try tryLock() else { return }
        defer { lock.unlock() }
        let index = try Index<Format>(in: folder, source: source)
        var kept: Set<String> = []
        for (segment, keys) in zip(index.segments, index.coveredKeys) where segment.isSound {
            try cancellation.check()
            if try 10 * source.tally(of: keys).count > 9 * segment.rowCount { kept.insert(segment.name) }
        }
        for entry in try folder.entries() where !kept.contains(entry.stem) { try (folder / entry).removeTree() }
    }

    /// The keys from which the next segment is made.
    private func keysDue(in source: some IndexSource) throws -> Range<Int>? {
        let index = try Index<Format>(in: folder, source: source)
        let newest: [IndexItem] = try source.items(
            in: 0..<Int.max, newestFirst: true, limit: IndexKeeper.newestLeftOut)
        // A few long rows are as much as every search should have to read.
        let leftOut: IndexItem? = newest.split(weighing: sizes.leastWorkToExtend / 3, by: \.bytes).first?.last
        let leastWork: Int = index.isEmpty ? sizes.leastWorkToStart : sizes.leastWorkToExtend
        for gap in index.gaps.map({ $0.clamped(to: 0..<(leftOut?.key ?? 0)) }) {
            let items: [IndexItem] = try source.items(
                in: gap, newestFirst: false, limit: leastWork / IndexKeeper.workPerRow + 1)
            guard items.reduce(0, { $0 + $1.bytes + IndexKeeper.workPerRow }) >= leastWork else { continue }
            // A small segment is made again with what follows it, so that there are never many.
            let before: Segment<Format>? = index.segments.last { $0.header.firstKey < gap.lowerBound }
            guard let before, before.header.entryCount < sizes.entriesPerSegment / 4 else { return gap }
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

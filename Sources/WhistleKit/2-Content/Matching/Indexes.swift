/// A table that has an index. Each row has a `seq` and a `stamp`.
struct IndexedTable<Format: IndexFormat>: Sendable {
    /// That of the index's folder.
    let name: String
    let table: SQL
    var column: SQL = "content"
}

extension IndexedTable<MelodyFormat> {
    static let tunes: Self = Self(name: "tunes", table: "tune", column: "notes")
    static let recordings: Self = Self(name: "recordings", table: "asset_melody", column: "notes")
}

extension IndexedTable<PeakFormat> {
    static let recordPeaks: Self = Self(name: "record-peaks", table: "tune_peaks")
    static let recordingPeaks: Self = Self(name: "recording-peaks", table: "asset_peaks")
}

extension IndexedTable<WordFormat> {
    static let lyrics: Self = Self(name: "lyrics", table: "tune_lyrics")
}

/// An indexed table, as a search and its index read it.
struct StoredRows<Format: IndexFormat>: IndexSource {
    let kind: IndexedTable<Format>
    let transaction: any Transaction
    var cancellation: Cancellation = Cancellation()

    func items(in keys: Range<Int>, newestFirst: Bool, limit: Int) throws -> [IndexItem] {
        let direction: SQL = newestFirst ? "DESC" : "ASC"
        return try transaction.rows(
            """
            SELECT seq, stamp, length(\(kind.column)) AS bytes FROM \(kind.table)
            WHERE seq >= \(keys.lowerBound) AND seq < \(keys.upperBound) ORDER BY seq \(direction) LIMIT \(limit)
            """
        ).map { try IndexItem(key: $0["seq"], stamp: $0["stamp"], bytes: $0["bytes"]) }
    }

    func tally(of keys: Range<Int>) throws -> IndexTally {
        let rows: [Row] = try transaction.rows(
            """
            SELECT count(*) AS total, CAST(coalesce(sum(stamp), 0) AS BIGINT) AS stamps FROM \(kind.table)
            WHERE seq >= \(keys.lowerBound) AND seq < \(keys.upperBound)
            """)
        return try (rows[0]["total"], rows[0]["stamps"])
    }

    func contents(_ keys: [Int]) throws -> [[UInt8]] {
        try cancellation.check()
        var contents: [Int: [UInt8]] = [:]
        for row in try rows("\(kind.column) AS content", of: keys) {
            contents[try row["seq"]] = try row["content"] as [UInt8]
        }
        return keys.map { contents[$0] ?? [] }
    }

    /// In no order. Each has its `seq`, and in `column` the table is `m`.
    func rows(_ column: SQL, of keys: [Int]) throws -> [Row] {
        if keys.isEmpty { return [] }
        return try transaction.rows(
            "SELECT m.seq, \(column) FROM \(kind.table) m WHERE m.seq IN (\(keys.map { "\($0)" }.joined(", ")))")
    }
}

/// Where one library's indexes are kept. They are only copies, so trouble with one slows a search but does not stop it.
struct Indexes: Sendable {
    /// Nil for a library that is not on disk.
    let folder: LocalPath?
    let onWarning: @Sendable (Problem) -> Void

    func open<Format>(_ source: StoredRows<Format>) throws -> Index<Format> {
        try using(source.kind) { try Index(in: $0, source: source) } ?? Index()
    }

    /// Nil when there is no folder, or it cannot be used.
    fileprivate func using<Result>(_ kind: IndexedTable<some IndexFormat>, _ work: (LocalPath) throws -> Result) throws
        -> Result?
    {
        do {
            return try folder.map { try work($0 / kind.name) }
        } catch let problem as Problem where ![.damaged, .cancelled].contains(problem.code) {
            onWarning(problem)
            return nil
        }
    }
}

/// What a library does to an index, whatever its format.
protocol KeptIndex: Sendable {
    func extend(in library: Library, _ cancellation: Cancellation) throws
    func audit(in library: Library, _ cancellation: Cancellation) throws
}

extension IndexedTable: KeptIndex {
    func extend(in library: Library, _ cancellation: Cancellation) throws {
        // A transaction for each segment, so that none stays open for long.
        while try keep(in: library, { try $0.extend(from: $1, cancellation, willBuild: library.options.onIndexing) })
            == true
        {}
    }

    func audit(in library: Library, _ cancellation: Cancellation) throws {
        try keep(in: library) { try $0.audit(against: $1, cancellation) }
    }

    @discardableResult private func keep<Result>(
        in library: Library, _ work: (IndexKeeper<Format>, StoredRows<Format>) throws -> Result
    ) throws -> Result? {
        try library.indexes.using(self) { folder in
            try library.database.read { try work(IndexKeeper(of: folder), StoredRows(kind: self, transaction: $0)) }
        }
    }
}

extension Library {
    private static let tuneIndexes: [any KeptIndex] = [
        IndexedTable.tunes, IndexedTable.recordPeaks, IndexedTable.lyrics,
    ]
    private static let recordingIndexes: [any KeptIndex] = [IndexedTable.recordings, IndexedTable.recordingPeaks]

    /// Brings up to date what a search will read. A server builds its indexes beside its searches instead.
    func prepareToSearch(tunes: Bool, recordings: Bool, _ cancellation: Cancellation) throws {
        if recordings { try findPeaksOfAnswers(forSeconds: 1, cancellation) }
        if options.limits.isServed { return }
        for index in (tunes ? Library.tuneIndexes : []) + (recordings ? Library.recordingIndexes : []) {
            try index.extend(in: self, cancellation)
        }
    }

    package func extendIndexes(_ cancellation: Cancellation) throws {
        for index in Library.tuneIndexes + Library.recordingIndexes { try index.extend(in: self, cancellation) }
        try findPeaksOfAnswers(forSeconds: 5, cancellation)
    }

    /// Throws away the parts that are damaged or out of date, to be built again.
    package func auditIndexes(_ cancellation: Cancellation) throws {
        for index in Library.tuneIndexes + Library.recordingIndexes { try index.audit(in: self, cancellation) }
    }
}

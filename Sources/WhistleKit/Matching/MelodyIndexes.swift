/// One of the two tables of melodies, as the matcher and its index read it.
struct StoredMelodies: MelodySource {
    enum Kind: String, CaseIterable {
        case tunes, recordings

        var table: SQL { self == .tunes ? "tune" : "asset_melody" }
    }

    let kind: Kind
    let transaction: any Transaction
    var cancellation: Cancellation = Cancellation()

    func items(in keys: Range<Int>, newestFirst: Bool, limit: Int) throws -> [MelodyIndex.Item] {
        let direction: SQL = newestFirst ? "DESC" : "ASC"
        return try transaction.rows(
            """
            SELECT seq, stamp, length(notes) AS bytes FROM \(kind.table)
            WHERE seq >= \(keys.lowerBound) AND seq < \(keys.upperBound) ORDER BY seq \(direction) LIMIT \(limit)
            """
        ).map { try MelodyIndex.Item(key: $0["seq"], stamp: $0["stamp"], noteCount: $0["bytes"] / Melody.bytesPerNote) }
    }

    func melodies(_ keys: [Int]) throws -> [Melody] {
        try cancellation.check()
        var notes: [Int: [UInt8]] = [:]
        for row in try rows("notes", of: keys) { notes[try row["seq"]] = try row["notes"] as [UInt8] }
        return keys.map { Melody(bytes: notes[$0] ?? []) }
    }

    /// In no order. Each has its `seq`, and in `column` the table is `m`.
    func rows(_ column: SQL, of keys: [Int]) throws -> [Row] {
        try transaction.rows(
            "SELECT m.seq, \(column) FROM \(kind.table) m WHERE m.seq IN (\(keys.map { "\($0)" }.joined(", ")))")
    }
}

/// Where one library's melody indexes are kept. They are only copies, so trouble with one slows a search but does not
/// stop it.
struct MelodyIndexes: Sendable {
    /// Nil for a library that is not on disk.
    let folder: LocalPath?
    let onWarning: @Sendable (Problem) -> Void

    func open(_ source: StoredMelodies) throws -> MelodyIndex {
        try using(source.kind) { try MelodyIndex(in: $0, source: source) } ?? MelodyIndex()
    }

    /// Nil when there is no folder, or it cannot be used.
    fileprivate func using<Result>(_ kind: StoredMelodies.Kind, _ work: (LocalPath) throws -> Result) throws -> Result?
    {
        do {
            return try folder.map { try work($0 / kind.rawValue) }
        } catch let problem as Problem where ![.damaged, .cancelled].contains(problem.code) {
            onWarning(problem)
            return nil
        }
    }
}

extension Library {
    /// Indexes the melodies that are due, unless this is a server, which does so beside its searches.
    func prepareIndexes(of kinds: [StoredMelodies.Kind], _ cancellation: Cancellation) throws {
        if !options.limits.isServed { try extendIndexes(of: kinds, cancellation) }
    }

    package func extendIndexes(_ cancellation: Cancellation) throws {
        try extendIndexes(of: StoredMelodies.Kind.allCases, cancellation)
    }

    /// Throws away the parts that are damaged or out of date, to be built again.
    package func auditIndexes(_ cancellation: Cancellation) throws {
        for kind in StoredMelodies.Kind.allCases {
            try keepIndex(of: kind) { try $0.audit(against: $1, cancellation) }
        }
    }

    private func extendIndexes(of kinds: [StoredMelodies.Kind], _ cancellation: Cancellation) throws {
        for kind in kinds {
            // A transaction for each segment, so that none stays open for long.
            while try keepIndex(of: kind, { try $0.extend(from: $1, cancellation, willBuild: options.onIndexing) })
                == true
            {}
        }
    }

    @discardableResult
    private func keepIndex<Result>(of kind: StoredMelodies.Kind, _ work: (IndexKeeper, StoredMelodies) throws -> Result)
        throws -> Result?
    {
        try indexes.using(kind) { folder in
            try database.read { try work(IndexKeeper(of: folder), StoredMelodies(kind: kind, transaction: $0)) }
        }
    }
}

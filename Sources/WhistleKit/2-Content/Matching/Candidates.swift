/// Chooses which rows of one table a search compares with its query: those that the index ranks best, or all of a few
/// melodies. What is out of scope takes no place among them.
final class Candidates<Format: IndexFormat> {
    /// A search stops taking candidates when they come to about a day of melody.
    private static var mostMilliseconds: Int { 100_000_000 }
    /// How many of the ranking's rows are tried for each that is wanted, before the scope is listed instead.
    private static var reach: Int { 16 }
    private static var batchSize: Int { 250 }

    let source: StoredRows<Format>
    private(set) var index: Index<Format>
    /// Several scopes are searched for one excerpt of a melody before the next.
    private var lastRanking: (excerpt: [Int16], ranking: Ranking)?

    init(_ kind: IndexedTable<Format>, in context: Context) throws {
        source = StoredRows(kind: kind, transaction: context.transaction, cancellation: context.cancellation)
        index = try context.indexes.open(source)
    }

    /// Makes the index answer for every row in these scopes, for the length of this search.
    func coverGaps(in scopes: [SearchScope]) throws {
        try index.cover(scopes.flatMap(unindexed).distinct, from: source)
    }

    /// The keys of the best rows that are in scope, best first.
    func best(_ most: Int, of ranking: Ranking, in scope: SearchScope) throws -> [Int] {
        let first: (keys: [Int], isFull: Bool) = try take(most, of: ranking.best(most * Self.reach), in: scope)
        if first.isFull || ranking.count <= most * Self.reach { return first.keys }
        // The scope is a small part of the table.
        return try take(most, of: ranking.best(most, where: scope.keys(in: source.transaction).contains), in: scope)
            .keys
    }

    private func unindexed(in scope: SearchScope) throws -> [Int] {
        try index.gaps.flatMap { gap in
            try source.transaction.values(
                """
                SELECT m.seq FROM \(source.kind.table) m
                WHERE m.seq >= \(gap.lowerBound) AND m.seq < \(gap.upperBound) AND \(scope.milliseconds) IS NOT NULL
                """)
        }
    }

    /// The first keys that are in scope, until there are `most` or they are long enough.
    private func take(_ most: Int, of ranked: [Int], in scope: SearchScope) throws -> (keys: [Int], isFull: Bool) {
        var keys: [Int] = []
        var total: Int = 0
        for batch in ranked.split(intoRunsOf: Self.batchSize) {
            var lengths: [Int: Int] = [:]
            for row in try source.rows("\(scope.milliseconds) AS length", of: batch) {
                lengths[try row["seq"]] = try row["length"] as Int?
            }
            for key in batch {
                guard let length: Int = lengths[key] else { continue }
                keys.append(key)
                total += length
                if keys.count >= most || total >= Self.mostMilliseconds { return (keys, true) }
            }
        }
        return (keys, false)
    }
}

extension Candidates<MelodyFormat> {
    /// A scope with fewer rows than this is scanned whole, unless they are long.
    private static let mostRowsScannedWhole: Int = 4000

    /// A function that gives the keys to scan for an excerpt. It takes up to `most` from the index.
    func chooser(in scope: SearchScope, most: Int) throws -> (Line) throws -> [Int] {
        let limit: Int = index.isEmpty ? .max : Self.mostRowsScannedWhole
        let listed: [Row] = try source.transaction.rows("\(scope.listing) LIMIT \(limit)")
        let length: Int = try listed.reduce(0) { try $0 + $1["milliseconds"] }
        if index.isEmpty || (listed.count < limit && length < Self.mostMilliseconds) {
            let keys: [Int] = try listed.map { try $0["seq"] }.distinct
            return { _ in keys }
        }
        let unindexed: [Int] = try unindexed(in: scope)
        return { try (unindexed + self.best(most, of: self.ranking(for: $0), in: scope)).distinct }
    }

    private func ranking(for excerpt: Line) -> Ranking {
        if let lastRanking, lastRanking.excerpt == excerpt.outline { return lastRanking.ranking }
        let ranking: Ranking = index.ranking(for: excerpt)
        lastRanking = (excerpt.outline, ranking)
        return ranking
    }
}

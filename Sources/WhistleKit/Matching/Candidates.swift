/// Chooses which melodies of one table a search scans: all that are in its scope if they are few, and otherwise those
/// that the index ranks best. What is out of scope takes no place among them.
final class Candidates {
    /// Some of a table's melodies, said in two ways.
    struct Scope {
        /// A query for the `seq` and `milliseconds` of each. It may repeat one.
        let listing: SQL
        /// The length of the table's row `m`, or null if it is out of scope.
        let milliseconds: SQL
    }

    /// A scope with fewer rows than this is scanned whole, unless they are long.
    private static let mostRowsScannedWhole: Int = 4000
    /// A search stops taking candidates when they come to about a day of melody.
    private static let mostMilliseconds: Int = 100_000_000
    /// How many of the ranking's melodies are tried for each that is wanted, before the scope is listed instead.
    private static let reach: Int = 16
    private static let batchSize: Int = 250

    let source: StoredMelodies
    private let index: MelodyIndex
    /// Several scopes are searched for one excerpt before the next.
    private var lastRanking: (excerpt: [Int16], ranking: Ranking)?

    init(_ kind: StoredMelodies.Kind, in context: Context) throws {
        source = StoredMelodies(kind: kind, transaction: context.transaction, cancellation: context.cancellation)
        index = try context.indexes.open(source)
    }

    /// A function that gives the keys to scan for an excerpt. It takes up to `most` from the index.
    func chooser(in scope: Scope, most: Int) throws -> (Line) throws -> [Int] {
        let limit: Int = index.isEmpty ? .max : Candidates.mostRowsScannedWhole
        let listed: [Row] = try source.transaction.rows("\(scope.listing) LIMIT \(limit)")
        let length: Int = try listed.reduce(0) { try $0 + $1["milliseconds"] }
        if index.isEmpty || (listed.count < limit && length < Candidates.mostMilliseconds) {
            let keys: [Int] = try listed.map { try $0["seq"] }.distinct
            return { _ in keys }
        }
        let unindexed: [Int] = try index.gaps.flatMap { gap in
            try source.transaction.values(
                """
                SELECT m.seq FROM \(source.kind.table) m
                WHERE m.seq >= \(gap.lowerBound) AND m.seq < \(gap.upperBound) AND \(scope.milliseconds) IS NOT NULL
                """)
        }
        var inScope: Set<Int>?
        return { try (unindexed + self.best(most, for: $0, in: scope, listed: &inScope)).distinct }
    }

    /// `listed` keeps the scope's keys for the next excerpt, once they have been needed.
    private func best(_ most: Int, for excerpt: Line, in scope: Scope, listed: inout Set<Int>?) throws -> [Int] {
        let ranking: Ranking = ranking(for: excerpt)
        let first: (keys: [Int], isFull: Bool) = try take(most, of: ranking.best(most * Candidates.reach), in: scope)
        if first.isFull || ranking.count <= most * Candidates.reach { return first.keys }
        // The scope is a small part of the table.
        let inScope: Set<Int> = try listed ?? Set(source.transaction.rows(scope.listing).map { try $0["seq"] })
        listed = inScope
        return try take(most, of: ranking.best(most, where: inScope.contains), in: scope).keys
    }

    /// The first keys that are in scope, until there are `most` or they are long enough.
    private func take(_ most: Int, of ranked: [Int], in scope: Scope) throws -> (keys: [Int], isFull: Bool) {
        var keys: [Int] = []
        var total: Int = 0
        for batch in ranked.split(intoRunsOf: Candidates.batchSize) {
            var lengths: [Int: Int] = [:]
            for row in try source.rows("\(scope.milliseconds) AS length", of: batch) {
                lengths[try row["seq"]] = try row["length"] as Int?
            }
            for key in batch {
                guard let length: Int = lengths[key] else { continue }
                keys.append(key)
                total += length
                if keys.count >= most || total >= Candidates.mostMilliseconds { return (keys, true) }
            }
        }
        return (keys, false)
    }

    private func ranking(for excerpt: Line) -> Ranking {
        if let lastRanking, lastRanking.excerpt == excerpt.outline { return lastRanking.ranking }
        let ranking: Ranking = index.ranking(for: excerpt)
        lastRanking = (excerpt.outline, ranking)
        return ranking
    }
}

extension Candidates.Scope {
    /// The tunes `m` for which a condition holds.
    static func tunes(where condition: SQL) -> Self {
        Self(
            listing: "SELECT m.seq, m.milliseconds FROM tune m WHERE \(condition)",
            milliseconds: "(CASE WHEN \(condition) THEN m.milliseconds END)")
    }

    /// The recordings of the solved or the unsolved whistles `w` for which a condition holds.
    static func recordings(where condition: SQL, solved: Bool) -> Self {
        // The subqueries and the cross join leave a database no plan that starts by reading every recording.
        let whistles: SQL =
            solved
            ? "suggestion a CROSS JOIN whistle w WHERE a.state = 'accepted' AND w.seq = a.whistle"
            : "whistle w WHERE NOT \(WhistleTable.isSolved)"
        let state: SQL = solved ? WhistleTable.isSolved : "NOT \(WhistleTable.isSolved)"
        return Self(
            listing: """
                SELECT coalesce((SELECT seq FROM asset_melody WHERE asset = w.asset), -1) AS seq, w.milliseconds
                FROM \(whistles) AND \(condition)
                """,
            milliseconds: """
                (SELECT w.milliseconds FROM whistle w WHERE w.asset = m.asset AND (\(state) AND \(condition)) IS TRUE LIMIT 1)
                """)
    }
}

/// Some of the rows of an indexed table, said in two ways.
final class SearchScope {
    /// A query for the `seq` and `milliseconds` of each. It may repeat one.
    let listing: SQL
    /// The length of the table's row `m`, or null if it is out of scope.
    let milliseconds: SQL
    private var listed: Set<Int>?

    /// The tunes `t` for which a condition holds.
    init(tunesWhere condition: SQL) {
        listing = "SELECT t.seq, t.milliseconds FROM tune t WHERE \(condition)"
        milliseconds = "(SELECT t.milliseconds FROM tune t WHERE t.seq = m.seq AND \(condition))"
    }

    /// The peaks or the words of those tunes. Checking one takes no longer for a long tune.
    init(_ kind: IndexedTable<some LandmarkFormat>, ofTunesWhere condition: SQL) {
        listing =
            "SELECT m.seq, 0 AS milliseconds FROM \(kind.table) m JOIN tune t ON t.seq = m.tune WHERE \(condition)"
        milliseconds = "(SELECT 0 FROM tune t WHERE t.seq = m.tune AND \(condition))"
    }

    /// The recordings of the solved or the unsolved whistles `w` for which a condition holds.
    init(_ kind: IndexedTable<some IndexFormat>, ofWhistlesWhere condition: SQL, solved: Bool) {
        // The subqueries and the cross join leave a database no plan that starts by reading every recording.
        let whistles: SQL =
            solved
            ? "suggestion a CROSS JOIN whistle w WHERE a.state = 'accepted' AND w.seq = a.whistle"
            : "whistle w WHERE NOT \(WhistleTable.isSolved)"
        let state: SQL = solved ? WhistleTable.isSolved : "NOT \(WhistleTable.isSolved)"
        listing = """
            SELECT coalesce((SELECT seq FROM \(kind.table) WHERE asset = w.asset), -1) AS seq, w.milliseconds
            FROM \(whistles) AND \(condition)
            """
        milliseconds = """
            (SELECT w.milliseconds FROM whistle w WHERE w.asset = m.asset AND (\(state) AND \(condition)) IS TRUE LIMIT 1)
            """
    }

    /// All of them, which are listed only once.
    func keys(in transaction: any Transaction) throws -> Set<Int> {
        let keys: Set<Int> = try listed ?? Set(transaction.rows(listing).map { try $0["seq"] })
        listed = keys
        return keys
    }
}

/// Groups the caller's whistles that are takes of one idea.
///
/// The groups depend only on the whistles that are there, so all are compared again when one comes or goes.
/// Each call spends a few seconds on that. Repeat it until none is `waiting`.
public struct ListTakes: Request {
    /// Whistles that are takes of one idea.
    public struct Group: Codable, Hashable, Sendable {
        /// At least two, the earliest recorded first.
        public let takes: [Whistle.ID]
    }

    /// The groups that have been found so far.
    public struct Response: Codable, Hashable, Sendable {
        /// The one with the latest take first.
        public let groups: [Group]
        /// How many whistles are still to be compared.
        public let waiting: Int
    }

    public init() {}
}

extension ListTakes: ReadOperation {
    private static let secondsOfWork: Double = 4
    /// Strengths are stored as whole numbers.
    private static let scale: Float = 100

    /// The caller's whistles, in an order that does not depend on when they came.
    private struct Memos {
        let rows: [Row]
        /// Stands for them all. A whistle that has been compared with these very others has it in a link to itself.
        let mark: Int

        init(in context: Context, with columns: SQL) throws {
            try context.access.requireAccount()
            rows = try context.transaction.rows(
                """
                SELECT w.seq, w.id, m.stamp, \(columns), (SELECT strength FROM take_link WHERE whistle = w.seq AND other = w.seq) AS mark
                FROM whistle w JOIN asset_melody m ON m.asset = w.asset WHERE \(context.access.owns) ORDER BY w.asset, w.seq
                """)
            var hash = RunningHash()
            for row in rows {
                hash.add(UInt64(truncatingIfNeeded: try (row["seq"] as Int) ^ (row["stamp"] as Int) << 20))
            }
            mark = Int(hash.value >> 34) + 1
        }

        var waiting: [Int] { get throws { try rows.indices.filter { try rows[$0]["mark"] as Int? != mark } } }
    }

    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        try library.retrackStaleRecordings(cancellation)
        if try library.read({ try Memos(in: $0, with: "1 AS nothing_more").waiting.isEmpty }) { return }
        let began: Double = uptime()
        let (own, rivals): (Memos, [[UInt8]]) = try library.read { context in
            let starter: Int = try context.tunes.book(named: StarterBook.name)
            return try (
                Memos(in: context, with: "m.notes"),
                context.transaction.values("SELECT notes FROM tune WHERE book = \(starter) ORDER BY id")
            )
        }
        let takes = try Takes(
            among: own.rows.map { Melody(bytes: try $0["notes"]) }, rivals: rivals.map(Melody.init(bytes:)))
        // Getting ready takes longer for a large collection, and must stay a small part of the work.
        let deadline: Double = uptime() + max(ListTakes.secondsOfWork, 10 * (uptime() - began))
        for batch in try own.waiting.split(intoRunsOf: 32 * processorCount) {
            try cancellation.check()
            let links: [[Takes.Link]] = batch.parallelMap { takes.links(from: $0) }
            try library.database.write { transaction in
                for (place, links) in zip(batch, links) {
                    try transaction.execute(
                        "DELETE FROM take_link WHERE whistle = \(try own.rows[place]["seq"] as Int)")
                    for (other, strength) in links.map({ ($0.second, Int($0.strength * ListTakes.scale)) }) + [
                        (place, own.mark)
                    ] {
                        // By their IDs, since either may have been deleted meanwhile.
                        try transaction.execute(
                            """
                            INSERT INTO take_link (whistle, other, strength)
                            SELECT a.seq, b.seq, CAST(\(strength) AS INTEGER) FROM whistle a, whistle b
                            WHERE a.id = \(try own.rows[place]["id"] as String) AND b.id = \(try own.rows[other]["id"] as String)
                            """)
                    }
                }
            }
            if uptime() > deadline { return }
        }
    }

    func run(in context: Context) throws -> Response {
        let own = try Memos(in: context, with: "coalesce(w.recorded_at, w.created_at) AS time")
        let waiting: Set<Int> = Set(try own.waiting)
        let places: [Int: Int] = Dictionary(uniqueKeysWithValues: try own.rows.enumerated().map { (try $1["seq"], $0) })
        let links: [Takes.Link] = try context.transaction.rows(
            "SELECT l.* FROM whistle w JOIN take_link l ON l.whistle = w.seq WHERE \(context.access.owns) AND l.other <> w.seq"
        ).compactMap { row in
            guard let first: Int = places[try row["whistle"]], let second: Int = places[try row["other"]],
                !waiting.contains(first)
            else { return nil }
            return Takes.Link(first, second, strength: Float(try row["strength"] as Int) / ListTakes.scale)
        }
        let times: [(Int, Int)] = try own.rows.map { try ($0["time"], $0["seq"]) }
        let groups: [[Int]] = Takes.groups(of: own.rows.count, joinedBy: links).map {
            $0.sorted { times[$0] < times[$1] }
        }
        return try Response(
            groups: groups.sorted { times[$0[$0.count - 1]] > times[$1[$1.count - 1]] }.map {
                Group(takes: try $0.map { try own.rows[$0]["id"] })
            },
            waiting: waiting.count)
    }
}

/// Groups the caller's whistles that are takes of one idea.
///
/// Each call spends a few seconds on whistles that have not been compared yet. Repeat it until none is `waiting`.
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

    /// Makes the request, which has no options.
    public init() {}
}

extension ListTakes: ReadOperation {
    private static let secondsOfWork: Double = 4
    /// Strengths are stored as whole numbers.
    private static let scale: Float = 100

    /// Holds for a whistle `w` that is still to be compared. One that has been has a link to itself.
    private static let isWaiting: SQL = "NOT EXISTS (SELECT 1 FROM take_link WHERE whistle = w.seq AND other = w.seq)"

    private static func own(in context: Context) throws -> SQL {
        try context.access.requireAccount()
        return "whistle w JOIN asset_melody m ON m.asset = w.asset WHERE \(context.access.owns)"
    }

    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        try library.retrackStaleRecordings(cancellation)
        let (rows, rivals): ([Row], [[UInt8]]) = try library.read { context in
            let own: SQL = try ListTakes.own(in: context)
            guard try context.transaction.exists("SELECT 1 FROM \(own) AND \(ListTakes.isWaiting)") else {
                return ([], [])
            }
            return try (
                context.transaction.rows(
                    "SELECT w.seq, w.id, m.notes, CASE WHEN \(ListTakes.isWaiting) THEN 1 ELSE 0 END AS is_waiting FROM \(own) ORDER BY w.seq"
                ),
                context.transaction.values(
                    "SELECT notes FROM tune WHERE book = \(context.tunes.book(named: StarterBook.name))")
            )
        }
        let takes = Takes(
            among: try rows.map { Melody(bytes: try $0["notes"]) }, rivals: rivals.map(Melody.init(bytes:)))
        let deadline: Double = uptime() + ListTakes.secondsOfWork
        for batch in try rows.indices.filter({ try rows[$0]["is_waiting"] }).split(intoRunsOf: 16 * processorCount) {
            try cancellation.check()
            let links: [Takes.Link] = batch.parallelMap { [Takes.Link($0, $0, strength: 0)] + takes.links(from: $0) }
                .flatMap { $0 }
            try library.database.write { transaction in
                for link in links {
                    // By their IDs, since either may have been deleted meanwhile.
                    try transaction.execute(
                        """
                        INSERT INTO take_link (whistle, other, strength)
                        SELECT a.seq, b.seq, CAST(\(Int(link.strength * ListTakes.scale)) AS INTEGER) FROM whistle a, whistle b
                        WHERE a.id = \(try rows[link.first]["id"] as String) AND b.id = \(try rows[link.second]["id"] as String)
                        ON CONFLICT DO NOTHING
                        """)
                }
            }
            if uptime() > deadline { return }
        }
    }

    func run(in context: Context) throws -> Response {
        let own: SQL = try ListTakes.own(in: context)
        let whistles: [Row] = try context.transaction.rows(
            "SELECT w.seq, w.id FROM \(own) ORDER BY coalesce(w.recorded_at, w.created_at), w.seq")
        let places: [Int: Int] = Dictionary(try whistles.enumerated().map { (try $1["seq"], $0) }) { first, _ in first }
        let links: [Takes.Link] = try context.transaction.rows(
            "SELECT l.* FROM whistle w JOIN take_link l ON l.whistle = w.seq WHERE \(context.access.owns) AND l.other <> w.seq"
        ).compactMap { row in
            guard let first: Int = places[try row["whistle"]], let second: Int = places[try row["other"]] else {
                return nil
            }
            return Takes.Link(first, second, strength: Float(try row["strength"] as Int) / ListTakes.scale)
        }
        return try Response(
            groups: Takes.groups(of: whistles.count, joinedBy: links).sorted { $0.last ?? 0 > $1.last ?? 0 }.map {
                Group(takes: try $0.map { try whistles[$0]["id"] })
            }, waiting: context.transaction.count("SELECT count(*) FROM \(own) AND \(ListTakes.isWaiting)"))
    }
}

import FoundationEssentials

/// Who has solved the most of other people's public whistles.
public struct GetLeaderboard: Request {
    /// The time over which answers are counted.
    public struct Period: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        /// This calendar month, in UTC.
        public static let month: Period = Period(rawValue: "month")
        public static let ever: Period = Period(rawValue: "ever")
        public static let all: [Period] = [.month, .ever]
    }

    /// One person's line on the leaderboard.
    public struct Place: Codable, Hashable, Sendable {
        /// From 1. People with as many answers share one.
        public let rank: Int
        public let name: String
        public let answers: Int
    }

    /// The first fifty.
    public typealias Response = [Place]
    /// This month when nil.
    public var period: Period?

    public init(_ period: Period? = nil) { self.period = period }
}

extension GetLeaderboard: ReadOperation {
    func run(in context: Context) throws -> [Place] {
        try context.access.requireAdmitted()
        try period?.require(among: Period.all, called: "period")
        var calendar = Calendar(identifier: .gregorian)
        calendar.timeZone = .gmt
        let start: Date? = period == .ever ? nil : calendar.dateInterval(of: .month, for: context.now)?.start
        return try context.transaction.rows(
            """
            SELECT p.name, count(*) AS answers, rank() OVER (ORDER BY count(*) DESC) AS place
            FROM suggestion s CROSS JOIN whistle w CROSS JOIN person p
            WHERE s.state = 'accepted' AND \(start.map { "s.accepted_at >= \($0)" } ?? "1 = 1" as SQL)
            AND w.seq = s.whistle AND p.seq = s.author AND s.author <> w.owner
            AND \(Access.isPublic) AND w.is_hidden = 0 AND p.is_banned = 0 AND p.is_removed = 0
            GROUP BY p.seq, p.name ORDER BY answers DESC, max(s.accepted_at), p.seq LIMIT 50
            """
        ).map { try Place(rank: $0["place"], name: $0["name"], answers: $0["answers"]) }
    }
}

/// Counts for a whole library. They include private whistles, and say nothing of any one.
public struct Statistics: Codable, Hashable, Sendable {
    public let whistles: Int
    /// How many there are of each visibility.
    public let visibilities: [String: Int]
    /// The questions that someone other than their owner can hear.
    public let asked: Int
    /// Of those asked.
    public let solved: Int
    public let solveRate: Double?
    /// From a solved whistle's posting to the first suggestion of its answer.
    public let medianSecondsToAnswer: Double?
    /// The matcher's suggestions that still stand.
    public let automatic: Int
    public let automaticAccepted: Int
    public let automaticRejected: Int
    /// Of those that were accepted or rejected.
    public let automaticAcceptRate: Double?
    public let recordings: Int
    public let storedBytes: Int
    /// The download cache of the machine that answered.
    public let cache: DownloadCache.Status
    public let users: Int
    public let banned: Int
    public let channels: Int
    public let openInvitations: Int
    public let openReports: Int
    /// The five people who store the most, the largest first. Nil from an older server.
    public let largestAccounts: [Account]?
}

/// Gets a library's counts and rates. For administrators.
public struct GetStatistics: Request {
    public typealias Response = Statistics

    public init() {}
}

extension GetStatistics: ReadOperation {
    func run(in context: Context) throws -> Statistics {
        try context.access.requireAdministrator(to: "see the statistics")
        let transaction: any Transaction = context.transaction
        func count(_ rows: SQL) throws -> Int { try transaction.count("SELECT count(*) FROM \(rows)") }
        func rate(_ part: Int, _ whole: Int) -> Double? { whole == 0 ? nil : Double(part) / Double(whole) }
        let isAsked: SQL =
            """
            w.is_question = 1 AND w.is_hidden = 0
            AND (w.visibility <> \(Visibility.private) OR w.seq IN (SELECT whistle FROM share)
            OR w.seq IN (SELECT whistle FROM credential WHERE whistle IS NOT NULL AND expires_at > \(context.now)))
            """
        let answers: SQL = "\(SuggestionTable.tables) WHERE s.state = 'accepted' AND \(isAsked)"
        let asked: Int = try count("whistle w WHERE \(isAsked)")
        let solved: Int = try count(answers)
        let middle: [Int] = try transaction.values(
            """
            SELECT s.created_at - w.created_at AS wait FROM \(answers) \
            ORDER BY wait LIMIT \(2 - solved % 2) OFFSET \(max(0, (solved - 1) / 2))
            """
        )
        let automatic: SQL = "suggestion WHERE is_automatic = 1 AND state"
        let accepted: Int = try count("\(automatic) = 'accepted'")
        let rejected: Int = try count("\(automatic) = 'rejected'")
        let census: [Visibility: Int] = try context.whistles.census()
        return try Statistics(
            whistles: census.values.reduce(0, +),
            visibilities: Dictionary(uniqueKeysWithValues: census.map { ($0.rawValue, $1) }),
            asked: asked, solved: solved, solveRate: rate(solved, asked),
            medianSecondsToAnswer: rate(max(0, middle.reduce(0, +)), 1000 * middle.count),
            automatic: count("\(automatic) <> 'hidden'"),
            automaticAccepted: accepted, automaticRejected: rejected,
            automaticAcceptRate: rate(accepted, accepted + rejected),
            recordings: count("asset"), storedBytes: transaction.count("SELECT CAST(sum(bytes) AS BIGINT) FROM asset"),
            cache: context.cache.status(),
            users: count("person WHERE is_removed = 0"), banned: count("person WHERE is_banned = 1"),
            channels: count("channel"),
            openInvitations: count("credential c WHERE \(Invitation.isOpen(at: context.now))"),
            openReports: count("report WHERE state = 'open'"),
            largestAccounts: transaction.rows(
                """
                SELECT \(Account.columns) FROM \(Quota.tables)
                ORDER BY p.stored_bytes + coalesce(u.text_bytes + u.history_bytes, 0) DESC, p.seq LIMIT 5
                """
            ).map { try Account($0, policy: context.policy()) })
    }
}

extension Statistics {
    /// In words, for the command line and the web page alike.
    package var lines: [(label: String, figure: String, detail: String)] {
        func percent(_ rate: Double?) -> String { rate.map { (100 * $0).text(decimals: 0) + "%" } ?? "–" }
        let kinds: [String] = Visibility.possible.compactMap { kind in
            visibilities[kind.rawValue].map { "\($0) \(kind == .channel ? "in private channels" : kind.rawValue)" }
        }
        return [
            ("Whistles", "\(whistles)", kinds.joined(separator: ", ")),
            ("Solved", percent(solveRate), "\(solved) of the \(counted(asked, "question")) that others can hear"),
            ("Time to an answer", medianSecondsToAnswer.map(TimeSpan.text) ?? "–", "the median"),
            (
                "Matcher accepted", percent(automaticAcceptRate),
                "\(automaticAccepted) accepted and \(automaticRejected) ruled out, of \(automatic) made"
            ),
            ("Storage", ByteCount.text(storedBytes), counted(recordings, "recording")),
            (
                "Cache", ByteCount.text(cache.bytes),
                "of \(ByteCount.text(cache.limit)), in \(counted(cache.entries, "entry", "entries"))"
            ),
            (
                "People", "\(users)",
                "\(banned) banned, \(counted(openInvitations, "open invitation")), \(counted(channels, "channel"))"
            ),
            ("Open reports", "\(openReports)", ""),
        ]
    }
}

extension Account {
    /// In words, for the command line and the web page alike.
    package var usageText: String {
        "\(ByteCount.text(storedBytes)) of recordings, \(ByteCount.text(textBytes ?? 0)) of text, "
            + "\(ByteCount.text(historyBytes ?? 0)) of history"
    }
}

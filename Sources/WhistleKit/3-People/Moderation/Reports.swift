import FoundationEssentials

/// Someone's request that the moderators look at something.
public struct Report: Codable, Hashable, Identifiable, Sendable {
    /// Whether a report is still open, and how it was closed.
    public struct State: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let open: State = State(rawValue: "open")
        /// What it is about was hidden.
        public static let upheld: State = State(rawValue: "upheld")
        public static let dismissed: State = State(rawValue: "dismissed")
        public static let all: [State] = [.open, .upheld, .dismissed]
    }

    public let id: RecordID<Report>
    public let state: State
    public let kind: Change.Kind
    /// The ID of the whistle, suggestion or message.
    public let item: String
    /// Who wrote it. For the matcher's suggestion, it is who wrote the answer that it repeats.
    public let author: String?
    /// The others whose note, link or artist a suggestion shows. Nil for none.
    public let contributors: [String]?
    /// Where the matcher took a suggestion from, in words.
    public let source: String?
    /// Its words when it was reported. Nil if it is private, and the reporter did not pass them on.
    public let quotation: String?
    /// The whistle that it is or is on, if anyone could open that.
    public let whistle: Whistle.ID?
    /// What a moderator can listen to, hidden or not: the whistle, or a comment's clip. Never a private one.
    public let audio: Whistle.ID?
    public let isHidden: Bool
    /// Nil for a passer-by.
    public let reporter: String?
    public let reason: String
    public let createdAt: Date
}

extension Report.State: SQLConvertible {}

/// Reports a whistle, suggestion or message that the caller can see. It needs no account.
public struct ReportItem: Request {
    /// What was reported.
    public struct Response: Codable, Hashable, Sendable {
        public let kind: Change.Kind
        public let item: String
        /// Whether the moderators get its words.
        public let isQuoted: Bool
    }

    public let item: String
    public let reason: String
    /// Passes the words of something private to the moderators, who could not otherwise read them.
    public var quote: Bool?

    /// Takes the item's ID and the reason. `quote` lets moderators read a private item's words.
    public init(_ item: String, reason: String, quote: Bool = false) {
        self.item = item
        self.reason = reason
        self.quote = quote
    }
}

extension ReportItem: SecretOperation {
    /// Passers-by cannot be told apart, so only this many of theirs wait on one item.
    private static let mostAnonymous: Int = 5

    func perform(in library: Library) throws -> Response {
        try library.read { $0.access.person == nil && !$0.access.isHost }
            ? library.writeUnsigned(file) : library.write(file)
    }

    private func file(in context: Context) throws -> Response {
        let target: Item = try context.item(item)
        let reporter: Int? = context.access.person
        guard let reason: String = try context.limits.text(reason, called: "reason") else {
            throw Problem(.invalidInput, "The reason is empty.", hint: "Say what is wrong with it.")
        }
        let isQuoted: Bool = target.isOpenToAnyone || quote == true
        let waiting: SQL = "FROM report WHERE item = \(target.id) AND state = 'open'"
        // A second report replaces its author's first.
        try context.transaction.execute("DELETE \(waiting) AND reporter = \(reporter)")
        if try reporter != nil
            || context.transaction.count("SELECT count(*) \(waiting) AND reporter IS NULL") < ReportItem.mostAnonymous
        {
            func seq(if kind: Item.Kind) -> Int? { target.kind == kind ? target.seq : nil }
            try context.transaction.execute(
                .insert(
                    into: "report",
                    [
                        "id": Report.ID(), "kind": target.kind, "item": target.id, "whistle": seq(if: .whistle),
                        "suggestion": seq(if: .suggestion),
                        "message": seq(if: .message), "reporter": reporter, "reason": reason,
                        "quotation": isQuoted ? target.quotation(in: context.transaction) : nil,
                        "state": Report.State.open, "created_at": context.now,
                    ]))
        }
        return Response(kind: target.publicKind, item: target.id, isQuoted: isQuoted)
    }
}

/// Lists the open reports, oldest first. Those in another state come newest first. For moderators.
public struct ListReports: PagedRequest {
    public typealias Item = Report
    public typealias Response = Page<Report>

    /// Open when nil.
    public var state: Report.State?
    public var limit: Int?
    public var after: String?

    public init(state: Report.State? = nil, limit: Int? = nil) {
        self.state = state
        self.limit = limit
    }
}

extension ListReports: ReadOperation {
    func run(in context: Context) throws -> Page<Report> {
        try context.access.requireModerator(to: "see reports")
        try state?.require(among: Report.State.all, called: "report's state")
        return try Keyset(name: "time", key: "r.seq", tiebreak: "r.seq", isDescending: state ?? .open != .open).page(
            for: self,
            columns:
                "r.*, (SELECT c.id FROM message m JOIN whistle c ON c.seq = m.clip WHERE m.seq = r.message) AS clip",
            from: "report r", where: ["r.state = \(state ?? .open)"], in: context
        ) { try Report($0, in: context) }
    }
}

extension Report {
    fileprivate init?(_ row: Row, in context: Context) throws {
        guard let target: Item = try Item.find(row["item"], of: row["kind"], in: context.transaction) else {
            return nil
        }
        let whistle: Whistle.ID? = target.isOpenToAnyone ? target.whistle?.id : nil
        let author: String? = try target.author.map(context.people.name)
        let others: [String] = try target.additions(in: context.transaction).map(\.name).filter { $0 != author }
        try self.init(
            id: row["id"], state: row["state"], kind: target.publicKind, item: target.id, author: author,
            contributors: others.isEmpty ? nil : others.distinct, source: target.source(in: context.transaction),
            quotation: row["quotation"], whistle: whistle,
            audio: target.kind == .whistle || whistle == nil ? whistle : row["clip"],
            isHidden: target.isHidden, reporter: (row["reporter"] as Int?).map(context.people.name),
            reason: row["reason"], createdAt: row["created_at"])
    }
}

/// Closes the open reports of an item, and leaves it as it is. For moderators.
public struct DismissReports: Request {
    public typealias Response = ModerationEntry

    /// Its own ID, or that of a report of it.
    public let item: String
    public var reason: String?

    /// The reason goes in the moderators' log.
    public init(of item: String, reason: String? = nil) {
        self.item = item
        self.reason = reason
    }
}

extension DismissReports: WriteOperation {
    func run(in context: Context) throws -> ModerationEntry {
        try context.access.requireModerator(to: "dismiss reports")
        let target: Item = try context.item(item, toModerate: true)
        guard try context.closeReports(of: target, as: .dismissed) > 0 else {
            throw Problem(
                .alreadyDone, "That \(target.kind) has no open report.",
                hint: "Another moderator may have dealt with it.")
        }
        return try context.log(.dismissed, target, reason: reason)
    }
}

extension Context {
    @discardableResult
    func closeReports(of item: Item, as state: Report.State) throws -> Int {
        try transaction.execute("UPDATE report SET state = \(state) WHERE item = \(item.id) AND state = 'open'")
    }
}

import FoundationEssentials

/// Replays changes in the order that they were committed: those to whistles that the caller could list, to their
/// suggestions and comments, to channels and messages that they can read, and to their notices.
public struct ListChanges: Request, Hashable {
    /// Some changes, and the token from which to carry on.
    public struct Response: Codable, Hashable, Sendable {
        public let items: [Change]
        /// The `after` to carry on from, now or at any later time.
        public let next: String
        /// False once it has caught up.
        public let more: Bool
    }

    /// An `after` that skips all that has happened so far.
    public static let now: String = "now"

    /// A change's token. Nil is the library's beginning.
    public var after: String?
    /// Only this whistle, which may be unlisted, and its suggestions.
    public var whistle: Whistle.ID?
    /// Only this channel and what is in it. It fails once the caller can no longer read the channel.
    public var channel: String?
    public var kind: Change.Kind?
    /// The most changes on a page; 100 when nil.
    public var limit: Int?

    /// Asks for the changes after a token, or from the beginning. The other arguments narrow them.
    public init(
        after: String? = nil, whistle: Whistle.ID? = nil, channel: String? = nil, kind: Change.Kind? = nil,
        limit: Int? = nil
    ) {
        self.after = after
        self.whistle = whistle
        self.channel = channel
        self.kind = kind
        self.limit = limit
    }
}

extension ListChanges: ReadOperation {
    /// Bounds the work of one page when nearly everything is other people's.
    private static let mostScanned: Int = 20_000

    /// A change's number. A joining or leaving stands for a change to each record in the channel, and within it the
    /// second number says which was the last to be given.
    private struct Token: CustomStringConvertible {
        let change: Int
        var record: Int?

        var description: String { String(change) + (record.map { "-\($0)" } ?? "") }
    }

    private typealias Step = (token: Token, row: Row, action: Change.Action, madeAt: Date)

    func run(in context: Context) throws -> Response {
        try context.access.requireAdmitted()
        try kind?.require(among: Change.Kind.all, called: "kind of change")
        let size: Int = try context.limits.pageSize(asked: limit, usually: 100)
        let head: Int = try context.transaction.latestChange()
        let start: Token = try start(before: head)
        let end: Int = min(head, start.change + ListChanges.mostScanned)
        let steps: [Step] = try steps(after: start, through: end, most: size, in: context)
        var items: [Change] = []
        var bytesLeft: Int = context.pageBytes
        for (index, step) in steps.enumerated() {
            if let change: Change = try change(from: step, in: context) {
                items.append(change)
                bytesLeft -= change.textBytes
            }
            guard bytesLeft < 0 || index == size - 1 else { continue }
            return Response(
                items: items, next: step.token.description, more: step.token.change < head || step.token.record != nil)
        }
        return Response(items: items, next: String(end), more: end < head)
    }

    private func start(before head: Int) throws -> Token {
        if after == ListChanges.now { return Token(change: head) }
        let parts: [Int?] = (after ?? "0").split(separator: "-", omittingEmptySubsequences: false).map { Int($0) }
        guard parts.count <= 2, !parts.contains(nil), let change: Int = parts[0], change <= head else {
            throw Problem(
                .invalidInput, "'\(after ?? "")' is not a place in this library's changes.",
                hint: "Use a change's token. If the library was restored from a copy, start again from 0.")
        }
        return Token(change: change, record: parts.count == 2 ? parts[1] : nil)
    }

    /// Fewer than `most` only if there are no more as far as `end`.
    private func steps(after start: Token, through end: Int, most: Int, in context: Context) throws -> [Step] {
        let saw: SQL = context.access.mayKnow(of: "c.visibility_before", givenID: whistle != nil)
        let sees: SQL = context.access.mayKnow(of: "c.visibility_after", givenID: whistle != nil)
        let room: SQL =
            try channel.map { "c.channel = \(try context.channels.requireReadable($0).record.id)" } ?? "1 = 1"
        let filter: SQL = [whistle.map { "c.whistle = \($0)" } ?? "1 = 1", kind.map { "c.kind = \($0)" } ?? "1 = 1"]
            .joined(" AND ")
        var steps: [Step] = []
        var reached: Int = start.record == nil ? start.change : start.change - 1
        while steps.count < most {
            let wanted: Int = most - steps.count
            let rows: [Row] = try context.transaction.rows(
                """
                SELECT c.*, CASE WHEN NOT \(saw) THEN 'created' WHEN \(sees) THEN 'updated' ELSE 'deleted' END AS action
                FROM change c WHERE c.seq > \(reached) AND c.seq <= \(end) AND \(room) AND (c.scope = 'membership' OR (\(filter)))
                AND (\(saw) OR \(sees)) ORDER BY c.seq LIMIT \(wanted)
                """)
            for row in rows where steps.count < most {
                reached = try row["seq"]
                let action = try Change.Action(rawValue: row["action"])
                guard try row["scope"] == ChangeLog.Scope.membership else {
                    steps.append((Token(change: reached), row, action, try row["made_at"]))
                    continue
                }
                let last: Int? = reached == start.change ? start.record : nil
                steps += try contents(
                    at: row, isLeaving: action == .deleted, after: last, filter, most: most - steps.count, in: context
                )
                .map { try (Token(change: reached, record: $0["seq"]), $0, action, row["made_at"]) }
            }
            if rows.count < wanted { break }
        }
        return steps
    }

    /// The rows by which the records that a channel held at a joining or a leaving had come into it.
    /// Parents come first for someone who joins, and last for someone who leaves.
    private func contents(
        at membership: Row, isLeaving: Bool, after last: Int?, _ filter: SQL, most: Int, in context: Context
    ) throws -> [Row] {
        let moment: Int = try membership["seq"]
        let range: SQL =
            isLeaving ? "c.seq < \(min(moment, last ?? moment))" : "c.seq > \(last ?? 0) AND c.seq < \(moment)"
        return try context.transaction.rows(
            """
            SELECT c.* FROM change c WHERE c.scope = 'members' AND c.visibility_before IS NULL
            AND c.channel = \(try membership["channel"] as String) AND \(range) AND c.owner <> \(context.access.caller) AND \(filter)
            AND NOT EXISTS (SELECT 1 FROM change g WHERE g.record = c.record AND g.visibility_after IS NULL
            AND g.scope = 'members' AND g.seq > c.seq AND g.seq < \(moment))
            ORDER BY c.seq \(isLeaving ? "DESC" : "ASC" as SQL) LIMIT \(most)
            """)
    }

    /// Nil for a notice that no longer says anything.
    private func change(from step: Step, in context: Context) throws -> Change? {
        let row: Row = step.row
        let kind: RecordKind = try row["kind"]
        let id: String = try row["record"]
        var change = try Change(
            token: step.token.description, action: step.action, kind: Change.Kind(kind),
            id: id,
            parent: kind == .whistle ? nil : row["whistle"], madeAt: step.madeAt)
        if change.action == .deleted { return change }
        let isVisible: SQL = whistle == nil ? context.access.mayList : context.access.mayOpen
        switch kind {
        case .whistle: change.whistle = try context.whistles.all(where: "w.id = \(id) AND \(isVisible)").first?.record
        case .suggestion:
            change.suggestion = try context.suggestions.all(where: "s.id = \(id) AND \(isVisible)").first?.record
        case .message: change.message = try context.messages.find(id, givenID: whistle != nil)
        case .channel: change.channel = try context.channels.first(where: "ch.id = \(id)")?.record
        case .notice:
            change.notice = try context.inbox.notice(id)
            if change.notice == nil { return nil }
        }
        return change
    }
}

extension Library {
    public func watch(_ request: ListChanges, onChange: @escaping @Sendable (Change) throws -> Void) async throws {
        try await offload { cancellation in
            var request: ListChanges = request
            while true {
                let hint: DatabaseVersion? = changeHint
                let page: ListChanges.Response = try run(request, cancellation)
                for change in page.items { try onChange(change) }
                request.after = page.next
                try cancellation.check()
                if page.more { continue }
                // There is a limit even with a hint, which may have silently stopped coming.
                let pollsBeforeReading: Int = hint == nil ? 4 : 200
                for _ in 0..<pollsBeforeReading {
                    guard changeHint == hint else { break }
                    try cancellation.sleep(seconds: 0.05)
                }
            }
        }
    }

    /// The token of the latest change, whoever may know of it.
    package func latestChange() throws -> String { String(try database.read { try $0.latestChange() }) }

    /// While it stays the same, nothing in the library has changed.
    package var version: DatabaseVersion? { database.version }

    /// While it stays the same, the feed has hardly grown.
    package var changeHint: DatabaseVersion? { database.changeHint }
}

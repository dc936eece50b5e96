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

    func run(in context: Context) throws -> Response {
        let size: Int = try context.limits.pageSize(asked: limit, usually: 100)
        let head: Int = try context.transaction.latestChange()
        guard let start: Int = after == ListChanges.now ? head : Int(after ?? "0"), (0...head).contains(start) else {
            throw Problem(
                .invalidInput, "'\(after ?? "")' is not a place in this library's changes.",
                hint: "Use a change's token. If the library was restored from a copy, start again from 0.")
        }
        try kind?.require(among: Change.Kind.all, called: "kind of change")
        let end: Int = min(head, start + ListChanges.mostScanned)
        let saw: SQL = context.access.mayKnow(of: "c.visibility_before", givenID: whistle != nil)
        let sees: SQL = context.access.mayKnow(of: "c.visibility_after", givenID: whistle != nil)
        let filters: [SQL?] = [
            "c.seq > \(start) AND c.seq <= \(end) AND (\(saw) OR \(sees))", whistle.map { "c.whistle = \($0)" },
            kind.map { "c.kind = \($0)" },
            try channel.map { "c.channel = \(try context.channels.requireReadable($0).record.id)" },
        ]
        let rows: [Row] = try context.transaction.rows(
            """
            SELECT c.*, CASE WHEN NOT \(saw) THEN 'created' WHEN \(sees) THEN 'updated' ELSE 'deleted' END AS action
            FROM change c WHERE \(filters.compactMap { $0 }.joined(" AND ")) ORDER BY c.seq LIMIT \(size)
            """)
        var items: [Change] = []
        var bytesLeft: Int = context.pageBytes
        var reached: Int = end
        for (index, row) in rows.enumerated() {
            if let change: Change = try change(from: row, in: context) {
                items.append(change)
                bytesLeft -= change.textBytes
            }
            guard bytesLeft < 0 || index == size - 1 else { continue }
            reached = try row["seq"]
            break
        }
        return Response(items: items, next: String(reached), more: reached < head)
    }

    /// Nil for a notice that no longer says anything.
    private func change(from row: Row, in context: Context) throws -> Change? {
        let kind: RecordKind = try row["kind"]
        let id: String = try row["record"]
        var change = try Change(
            token: String(row["seq"] as Int), action: Change.Action(rawValue: row["action"]), kind: Change.Kind(kind),
            id: id,
            parent: kind == .whistle ? nil : row["whistle"], madeAt: row["made_at"])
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

import FoundationEssentials

/// One edit of one whistle or of many, for as long as its owner's history is kept.
public struct PastEdit: Codable, Hashable, Identifiable, Sendable {
    public let id: RecordID<PastEdit>
    public let createdAt: Date
    /// How many of those that it changed are still there.
    public let whistles: Int
    /// What it changed, such as "title" and "visibility".
    public let details: [String]
    /// Whether it was itself the undoing of another.
    public let isUndo: Bool
    public let isUndone: Bool

    /// As in "the title and genre of 12 whistles".
    package var summary: String {
        "the \(Spelling.list(details, joinedBy: "and")) of \(counted(whistles, "whistle"))"
    }

    /// Of an edit `e`. A step that only remembered a sheet's cells changed nothing that anyone sees.
    static let steps: SQL = "FROM edit_step WHERE edit = e.seq AND changed <> ''"
    static let columns: SQL = "e.*, (SELECT count(DISTINCT whistle) \(steps)) AS whistles"

    init(_ row: Row, in transaction: any Transaction) throws {
        id = try row["id"]
        createdAt = try row["created_at"]
        whistles = try row["whistles"]
        isUndo = try row["is_undo"]
        isUndone = try row["is_undone"]
        let lists: [String] = try transaction.values(
            "SELECT DISTINCT changed FROM edit_step WHERE edit = \(try row["seq"] as Int)")
        details = Set(lists.flatMap { $0.split(separator: ",") }).map(String.init).sorted()
    }
}

/// Lists the caller's edits, newest first.
public struct ListEdits: PagedRequest {
    public typealias Item = PastEdit
    public typealias Response = Page<PastEdit>

    /// Only those that changed this whistle.
    public var whistle: Whistle.ID?
    public var limit: Int?
    public var after: String?

    public init(of whistle: Whistle.ID? = nil, limit: Int? = nil) {
        self.whistle = whistle
        self.limit = limit
    }
}

extension ListEdits: ReadOperation {
    func run(in context: Context) throws -> Page<PastEdit> {
        try context.access.requireAccount()
        let seq: Int? = try whistle.map { try context.whistles.requireVisible($0).seq }
        let hasSteps: SQL =
            seq.map { "e.seq IN (SELECT edit FROM edit_step WHERE whistle = \($0) AND changed <> '')" }
            ?? "EXISTS (SELECT 1 \(PastEdit.steps))"
        return try Keyset.newestFirst(by: "e.seq").page(
            for: self, columns: PastEdit.columns, from: "edit e",
            where: ["e.owner = \(context.access.caller)", hasSteps],
            in: context
        ) { try PastEdit($0, in: context.transaction) }
    }
}

extension Problem {
    package static func noEdit(_ typed: String?) -> Problem {
        Problem(
            .notFound, "You have no edit\(typed.map { " '\($0)'" } ?? "") to undo.",
            advice: "\(command: "whistle edit --history") lists them.")
    }
}

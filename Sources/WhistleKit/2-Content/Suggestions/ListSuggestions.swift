/// An order for a whistle's suggestions.
public struct SuggestionOrder: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static let oldest: SuggestionOrder = SuggestionOrder(rawValue: "oldest")
    /// The most votes first, and the older of two with as many.
    public static let votes: SuggestionOrder = SuggestionOrder(rawValue: "votes")
    public static let all: [SuggestionOrder] = [.oldest, .votes]
}

/// Lists a whistle's suggestions.
public struct ListSuggestions: PagedRequest {
    public typealias Item = Suggestion
    public typealias Response = Page<Suggestion>

    public let whistle: Whistle.ID
    /// Oldest first when nil.
    public var sort: SuggestionOrder?
    public var limit: Int?
    public var after: String?

    public init(for whistle: Whistle.ID, sort: SuggestionOrder? = nil, limit: Int? = nil) {
        self.whistle = whistle
        self.sort = sort
        self.limit = limit
    }
}

extension ListSuggestions: ReadOperation {
    func run(in context: Context) throws -> Page<Suggestion> {
        let order: SuggestionOrder = sort ?? .oldest
        try order.require(among: SuggestionOrder.all, called: "sort order")
        let key: SQL = order == .votes ? "-(SELECT count(*) FROM vote v WHERE v.suggestion = s.seq)" : "s.seq"
        return try Keyset(name: order.rawValue, key: key, tiebreak: "s.seq", isDescending: false).page(
            for: self, columns: SuggestionTable.columns, from: SuggestionTable.tables,
            where: ["s.whistle = \(context.whistles.requireVisible(whistle).seq)"], in: context, extraBytes: \.textBytes
        ) { try context.suggestions.read($0).record }
    }
}

/// Gets a suggestion on a whistle that the caller may open.
public struct GetSuggestion: Request {
    public typealias Response = Suggestion
    public let id: Suggestion.ID

    public init(_ id: Suggestion.ID) { self.id = id }
}

extension GetSuggestion: ReadOperation {
    func run(in context: Context) throws -> Suggestion { try context.suggestions.requireVisible(id).record }
}

/// Completes the start of an ID, among the suggestions on whistles that the caller could list.
public struct ResolveSuggestionID: Request {
    public typealias Response = Suggestion.ID
    public let prefix: String

    public init(_ prefix: String) { self.prefix = prefix }
}

extension ResolveSuggestionID: ReadOperation {
    func run(in context: Context) throws -> Suggestion.ID {
        let id: Suggestion.ID? = try .resolve(
            prefix, column: "s.id", in: "FROM \(SuggestionTable.tables) WHERE \(context.access.mayList)",
            transaction: context.transaction)
        guard let id else { throw Problem.noSuggestion(prefix) }
        return id
    }
}

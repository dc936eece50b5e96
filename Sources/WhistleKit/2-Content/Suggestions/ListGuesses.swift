/// A song that the caller guessed or backed on someone else's whistle.
public struct Guess: Codable, Hashable, Identifiable, Sendable {
    /// How a guess has fared.
    public struct Standing: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let waiting: Standing = Standing(rawValue: "waiting")
        public static let accepted: Standing = Standing(rawValue: "accepted")
        public static let rejected: Standing = Standing(rawValue: "rejected")
        /// Another guess is the answer.
        public static let beaten: Standing = Standing(rawValue: "beaten")
        package static let all: [Standing] = [.waiting, .accepted, .rejected, .beaten]
    }

    public var id: Suggestion.ID { suggestion.id }
    public let standing: Standing
    public let suggestion: Suggestion
    public let whistle: Whistle
}

/// Lists the caller's guesses and votes, newest first.
public struct ListGuesses: PagedRequest {
    public typealias Item = Guess
    public typealias Response = Page<Guess>
    public var limit: Int?
    public var after: String?

    public init(limit: Int? = nil) { self.limit = limit }
}

extension ListGuesses: ReadOperation {
    func run(in context: Context) throws -> Page<Guess> {
        let access: Access = context.access
        try access.requireAccount()
        return try Keyset.newestFirst(by: "own.seq").page(
            for: self, columns: SuggestionTable.columns, from: "vote own CROSS JOIN \(SuggestionTable.tables)",
            where: [
                "own.voter = \(access.caller) AND s.seq = own.suggestion AND NOT \(access.owns)",
                access.mayBeRemindedOf,
            ],
            in: context, extraBytes: { $0.suggestion.textBytes + $0.whistle.textBytes }
        ) { row in
            let suggestion: Suggestion = try context.suggestions.read(row).record
            let whistle: Whistle = try context.whistles.requireVisible(suggestion.whistle).record
            let unjudged: Guess.Standing = whistle.answer == nil ? .waiting : .beaten
            return Guess(
                standing: [.accepted: .accepted, .rejected: .rejected][suggestion.state] ?? unjudged,
                suggestion: suggestion, whistle: whistle)
        }
    }
}

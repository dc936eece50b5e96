import FoundationEssentials

/// Lists the unsolved whistles that have guesses waiting, and whose askers have vanished. Oldest first; for moderators.
public struct ListAbandoned: PagedRequest {
    public typealias Item = Whistle
    public typealias Response = Page<Whistle>

    public var limit: Int?
    public var after: String?

    public init(limit: Int? = nil) { self.limit = limit }
}

extension ListAbandoned: ReadOperation {
    func run(in context: Context) throws -> Page<Whistle> {
        try context.access.requireModerator(to: "see abandoned whistles")
        let isWaiting: SQL =
            "\(WhistleTable.awaitsAnswer) AND EXISTS (SELECT 1 FROM suggestion WHERE whistle = w.seq AND state = 'proposed')"
        return try WhistleOrder.newest.keyset(reversed: true, in: context).page(
            for: self, columns: StoredWhistle.columns, from: StoredWhistle.tables,
            where: [
                StoredWhistle.joins, context.access.mayList, "NOT \(context.access.owns)", isWaiting,
                context.askerHasVanished,
            ], in: context
        ) { try StoredWhistle($0, access: context.access).record }
    }
}

/// Accepts a suggestion on an unsolved whistle whose asker has vanished. They can undo it if they come back.
/// For moderators who can open the whistle.
public struct AcceptForAsker: Request {
    public typealias Response = Suggestion

    public let suggestion: Suggestion.ID
    public var reason: String?

    /// The reason goes in the moderators' log.
    public init(_ suggestion: Suggestion.ID, reason: String? = nil) {
        self.suggestion = suggestion
        self.reason = reason
    }
}

extension AcceptForAsker: WriteOperation {
    func run(in context: Context) throws -> Suggestion {
        try context.access.requireModerator(to: "accept an answer for someone else")
        let guess: Suggestion = try context.suggestions.requireVisible(suggestion).record
        guard
            let whistle: StoredWhistle = try context.whistles.all(
                where: "w.id = \(guess.whistle) AND \(context.askerHasVanished)"
            ).first
        else {
            throw Problem(
                .forbidden, "Its asker has been here in the last \(TimeSpan.text(context.hosting.absenceSeconds)).",
                hint: "Leave it to them, or ask the host to change the setting server.absence.")
        }
        guard whistle.record.answer == nil, guess.state == .proposed else {
            throw Problem(
                .alreadyDone, "The whistle is solved, or its asker ruled that guess out.", hint: "Their verdict stands."
            )
        }
        try context.log(.accepted, context.item(suggestion.rawValue), reason: reason)
        return try context.accept(suggestion, on: whistle)
    }
}

extension Context {
    /// Of an owner `p`: removed, banned, or with no login or change for a long time.
    fileprivate var askerHasVanished: SQL {
        "(p.is_removed = 1 OR p.is_banned = 1 OR p.active_at <= \(now - hosting.absenceSeconds))"
    }
}

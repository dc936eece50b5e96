import WhistleHTTP
import WhistleKit

/// What the forms about guesses do.
enum GuessActions {
    static let endpoints: [Endpoint] = [
        .action("/w/{id}/guess", retry: WhistlePage.render) { context in
            let whistle: Whistle = try context.whistle()
            try context.signUpIfNew()
            let guess: Suggestion = try save(on: whistle, context)
            return context.next ?? "\(whistle.path)#guess-\(guess.id)"
        },
        action("vote") { id, _ in Vote(for: id) }, action("withdraw") { id, _ in Withdraw(from: id) },
        action("accept") { id, _ in AcceptSuggestion(id) }, action("reject") { id, _ in RejectSuggestion(id) },
        action("merge") { try MergeSuggestions($0, into: Suggestion.ID(checked: .text($1.typed["into"] ?? ""))) },
        .action("/w/{id}/reopen") { try $0.ask(ReopenWhistle($0.requestContext.whistleID())).path },
        .action("/w/{id}/correct", retry: WhistlePage.render) { context in
            let id: Whistle.ID = try context.requestContext.whistleID()
            try context.ask(
                CorrectAnswer(of: id, title: context.typed["answer"], artist: context.typed["answerArtist"]))
            return "/w/\(id)"
        },
    ]

    /// The song in the form, as a guess, or from the whistle's owner as the answer.
    @discardableResult
    static func save(on whistle: Whistle, _ context: PageContext) throws -> Suggestion {
        let guess: Suggestion = try context.ask(
            AddSuggestion(
                to: whistle.id, title: context.typed["song"] ?? "", artist: context.typed["artist"],
                link: context.typed["link"], note: context.typed["note"]))
        return whistle.isOwn ? try context.ask(AcceptSuggestion(guess.id)) : guess
    }

    private static func action(
        _ verb: String, _ request: @escaping @Sendable (Suggestion.ID, PageContext) throws -> some Request
    ) -> Endpoint {
        .action("/w/{id}/\(verb)", retry: WhistlePage.render) { context in
            let id = try Suggestion.ID(checked: .text(context.typed["suggestion"] ?? ""))
            try context.ask(request(id, context))
            return "/w/\(try context.requestContext.whistleID())#\(verb == "vote" ? "guess-\(id)" : "guesses")"
        }
    }
}

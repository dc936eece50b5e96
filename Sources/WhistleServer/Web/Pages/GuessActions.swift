import WhistleHTTP
import WhistleKit

/// What the forms about guesses do.
enum GuessActions {
    static let endpoints: [Endpoint] = [
        .action("/w/{id}/guess", retry: WhistlePage.render) { screen in
            let whistle: Whistle = try screen.whistle()
            try screen.signUpIfNew()
            let guess: Suggestion = try save(on: whistle, screen)
            return screen.next ?? "\(whistle.path)#guess-\(guess.id)"
        },
        action("vote") { id, _ in Vote(for: id) }, action("withdraw") { id, _ in Withdraw(from: id) },
        action("accept") { id, _ in AcceptSuggestion(id) }, action("reject") { id, _ in RejectSuggestion(id) },
        action("merge") { try MergeSuggestions($0, into: Suggestion.ID(checked: .text($1.typed["into"] ?? ""))) },
        .action("/w/{id}/reopen") { try $0.ask(ReopenWhistle($0.visit.whistleID())).path },
        .action("/w/{id}/correct", retry: WhistlePage.render) { screen in
            let id: Whistle.ID = try screen.visit.whistleID()
            try screen.ask(CorrectAnswer(of: id, title: screen.typed["answer"], artist: screen.typed["answerArtist"]))
            return "/w/\(id)"
        },
    ]

    /// The song in the form, as a guess, or from the whistle's owner as the answer.
    @discardableResult
    static func save(on whistle: Whistle, _ screen: Screen) throws -> Suggestion {
        let guess: Suggestion = try screen.ask(
            AddSuggestion(
                to: whistle.id, title: screen.typed["song"] ?? "", artist: screen.typed["artist"],
                link: screen.typed["link"], note: screen.typed["note"]))
        return whistle.origin == nil ? guess : try screen.ask(AcceptSuggestion(guess.id))
    }

    private static func action(
        _ verb: String, _ request: @escaping @Sendable (Suggestion.ID, Screen) throws -> some Request
    ) -> Endpoint {
        .action("/w/{id}/\(verb)", retry: WhistlePage.render) { screen in
            let id: Suggestion.ID = try Suggestion.ID(checked: .text(screen.typed["suggestion"] ?? ""))
            try screen.ask(request(id, screen))
            return "/w/\(try screen.visit.whistleID())#\(verb == "vote" ? "guess-\(id)" : "guesses")"
        }
    }
}

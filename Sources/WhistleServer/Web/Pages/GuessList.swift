import WhistleKit

/// A whistle's guesses, and its answer.
enum GuessList {
    /// How many open guesses a visitor sees before the rest are folded away.
    private static let leading: Int = 5

    /// The answer first, then by votes, with those that are ruled out last.
    static func list(on whistle: Whistle, _ context: PageContext) throws -> HTML {
        var request = ListSuggestions(for: whistle.id, sort: .votes, limit: min(100, context.limits.pageSize))
        request.after = context.query("guesses")
        let page: Page<Suggestion> = try context.ask(request)
        if page.items.isEmpty, !whistle.isBeingAsked { return "<section id=\"guesses\" hidden></section>" }
        let ordered: [Suggestion] = [Suggestion.State.accepted, .proposed, .rejected].flatMap { state in
            page.items.filter { $0.state == state }
        }
        let heading: String = ordered.isEmpty ? "Guesses" : counted(whistle.suggestionCount, "guess", "guesses")
        let none: HTML = .hint(
            "No guesses yet. \(whistle.isOwn ? "They appear here as they come." : "Yours could be the first.")")
        return .element(
            "section", id: "guesses",
            [
                "<h2>\(heading)</h2>", ordered.isEmpty ? none : try rows(ordered, on: whistle, context),
                page.next.map { .pageLink("More guesses", to: "\(whistle.path)?guesses=\($0)#guesses") },
                request.after == nil ? nil : .pageLink("Top guesses", to: "\(whistle.path)#guesses"),
                whistle.isOwn && ordered.count > 1 ? merging(ordered, on: whistle) : nil, .alert(),
            ])
    }

    /// An asker sees all that await their verdict, and a guesser always sees their own.
    private static func rows(_ guesses: [Suggestion], on whistle: Whistle, _ context: PageContext) throws -> HTML {
        var shown: [HTML] = []
        var folded: [HTML] = []
        for guess in guesses {
            let row = GuessRow(guess: guess, whistle: whistle, context: context)
            let awaitsVerdict: Bool = whistle.isOwn && whistle.answer == nil && guess.state == .proposed
            let isShown: Bool = guesses.count <= leading + 1 || shown.count < leading || awaitsVerdict || row.hasVoted
            if isShown { shown.append(try row.html()) } else { folded.append(try row.html()) }
        }
        let rest: HTML = .folded(
            "\(folded.count) more", id: "more-guesses", .element("ol", style: "guesses", HTML(folded)))
        return [.element("ol", style: "guesses", HTML(shown)), folded.isEmpty ? nil : rest]
    }

    private static func merging(_ guesses: [Suggestion], on whistle: Whistle) -> HTML {
        let choices: Choices = guesses.map { ($0.id.rawValue, $0.title + ($0.artist.map { " by " + $0 } ?? "")) }
        let fields: HTML = [
            .menu("Merge", name: "suggestion", choices, selected: choices[1].value),
            .menu("Into", name: "into", choices),
            .hint("The votes add up, and the credit goes to whoever said it first. This cannot be undone."),
            .button("Merge them"),
        ]
        return .folded("Are two of these the same song?", .formInPlace(to: whistle.path + "/merge", fields))
    }

    /// The box on a solved whistle, under the heading that names the song.
    static func answer(of whistle: Whistle, _ context: PageContext) throws -> HTML {
        guard let id: Suggestion.ID = whistle.answer?.suggestion,
            let answer: Suggestion = try context.askIfThere(GetSuggestion(id))
        else { return "<div id=\"answer\"></div>" }
        let author: HTML? = answer.author.map { " by \(HTML.person($0))" }
        let solver: HTML? = answer.automatic ? " by the matcher" : author
        let links: HTML = [answer.firstLink.map(HTML.outsideLink), context.searchLinks(answer)]
        let correction: HTML? = whistle.isOwn ? correction(of: answer, on: whistle, context) : nil
        return """
            <div id="answer"><div class="answer" data-song="\(answer.title)">
            <div class="row">\(try context.player(answer, describedBy: "solver"))
            <div><p id="solver">\(Icon.tick.html)<span>Solved\(solver)</span></p><p class="look">\(links)</p></div></div>
            \(correction)</div></div>
            """
    }

    private static func correction(of answer: Suggestion, on whistle: Whistle, _ context: PageContext) -> HTML {
        let wasSent: Bool = context.typed["answer"] != nil
        let fields: HTML = [
            context.titleField("Title", name: "answer", value: answer.title, isRequired: true),
            context.titleField("By", name: "answerArtist", value: answer.artist),
            context.alert(if: wasSent), .button("Save the correction"),
        ]
        return .folded(
            "Correct the title or artist", isOpen: wasSent, .formInPlace(to: whistle.path + "/correct", fields))
    }
}

import WhistleHTTP
import WhistleKit

/// How one's guesses stand, and who has solved the most.
enum GuesserPages {
    static let endpoints: [Endpoint] = [.page("/guesses", guesses), .page("/leaders", leaders)]

    static func heading(current: String) -> HTML {
        [
            "<h1>Guess</h1>",
            .tabs("Guess", [("/guess", "Queue"), ("/guesses", "Yours"), ("/leaders", "Leaders")], current: current),
        ]
    }

    @Sendable private static func guesses(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "see your guesses", tab: .guess, context) }
        let page: Page<Guess> = try context.page(of: ListGuesses())
        let none: HTML = .empty("No guesses yet", "Someone in <a href=\"/guess\">the queue</a> is waiting for one.")
        return WebPage(
            title: "Your guesses", tab: .guess,
            body: [
                heading(current: "/guesses"), "<h2 class=\"unseen\">Your guesses</h2>",
                page.items.isEmpty ? none : .element("ul", style: "cards", HTML(page.items.map(card))),
                context.pager(next: page.next),
            ])
    }

    private static func card(_ guess: Guess) -> HTML {
        let whistle: Whistle = guess.whistle
        let suggestion: Suggestion = guess.suggestion
        let standing: HTML =
            switch guess.standing {
            case .accepted: .label("The answer", style: "good")
            case .rejected: .label("Ruled out", style: "quiet")
            case .beaten: .label("It was \(words: whistle.answer?.title ?? "")", style: "quiet")
            default: .label("Waiting")
            }
        let song: HTML = .link(
            .song(suggestion.title, by: suggestion.artist), to: "\(whistle.path)#guess-\(suggestion.id)")
        let name: String = whistle.title ?? whistle.comment.map { String($0.prefix(80)) } ?? whistle.publicName
        let facts: HTML = .metaLine(
            ["\(suggestion.yours ? "Guessed" : "Backed") for \(words: whistle.owner): \(words: name)"], labels: standing
        )
        return "<li class=\"card\"><div><h3 dir=\"auto\">\(song)</h3>\(facts)</div></li>"
    }

    @Sendable private static func leaders(_ context: PageContext) throws -> WebPage {
        WebPage(
            title: "Leaderboard", tab: .guess,
            body: try [
                heading(current: "/leaders"),
                .hint("A point goes to the first to name someone else’s public whistle, once its asker accepts."),
                "<h2>This month</h2>", board(.month, context), "<h2>All time</h2>", board(.ever, context),
            ])
    }

    private static func board(_ period: GetLeaderboard.Period, _ context: PageContext) throws -> HTML {
        let rows: [HTML] = try context.ask(GetLeaderboard(period)).map { leader in
            .element(
                "li", style: leader.name == context.ownName ? "own" : "",
                [
                    .meta(["\(leader.rank)"]), .person(leader.name),
                    "<span class=\"count\">\(leader.answers) solved</span>",
                ])
        }
        return rows.isEmpty
            ? .hint("Nobody yet. <a href=\"/guess\">Be the first</a>.") : .element("ol", style: "notices", HTML(rows))
    }
}

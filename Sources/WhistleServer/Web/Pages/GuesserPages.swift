import WhistleHTTP
import WhistleKit

/// How one's guesses stand, and who has solved the most.
enum GuesserPages {
    static let endpoints: [Endpoint] = [.page("/guesses", guesses), .page("/leaders", leaders)]

    static func tabs(current: String) -> HTML {
        let links: [(String, String)] = [
            ("/guess", "Queue"), ("/guesses", "Yours"), ("/leaders", "Leaders"),
        ]
        return Fragment.tabs("Guess", links.map { ($0, $1, $0 == current) })
    }

    @Sendable private static func guesses(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "see your guesses", tab: .guess, context) }
        let page: Page<Guess> = try context.page(of: ListGuesses())
        let rows: [HTML] = page.items.map { guess in
            let whistle: Whistle = guess.whistle
            let suggestion: Suggestion = guess.suggestion
            let standing: HTML =
                switch guess.standing {
                case .accepted: "<span class=\"label good\">The answer</span>"
                case .rejected: "<span class=\"label quiet\">Ruled out</span>"
                case .beaten: "<span class=\"label quiet\">It was \(words: whistle.answer?.title ?? "")</span>"
                default: "<span class=\"label\">Waiting</span>"
                }
            let name: String = whistle.title ?? whistle.comment.map { String($0.prefix(80)) } ?? whistle.publicName
            return """
                <li class="card"><div><h3 dir="auto"><a href="\(whistle.path)#guess-\(suggestion.id)">\(Fragment.song(suggestion.title, suggestion.artist))</a></h3>
                <p class="meta">\(suggestion.yours ? "Guessed" : "Backed") for \(words: whistle.owner): \(words: name) \(standing)</p></div></li>
                """
        }
        let none: HTML = Fragment.empty(
            "No guesses yet", "Someone in <a href=\"/guess\">the queue</a> is waiting for one.")
        return WebPage(
            title: "Your guesses", tab: .guess,
            body: """
                <h1>Guess</h1>\(tabs(current: "/guesses"))<h2 class="unseen">Your guesses</h2>
                \(rows.isEmpty ? none : "<ul class=\"cards\">\(rows)</ul>")\(context.pager(next: page.next))
                """)
    }

    @Sendable private static func leaders(_ context: PageContext) throws -> WebPage {
        func board(_ heading: String, _ period: GetLeaderboard.Period) throws -> HTML {
            let rows: [HTML] = try context.ask(GetLeaderboard(period)).map {
                """
                <li\(if: $0.name == context.requestContext.account?.name, " class=\"own\"")><span class="meta">\($0.rank)</span>\
                \(Fragment.person($0.name))<span>\($0.answers) solved</span></li>
                """
            }
            let none: HTML = "<p class=\"hint\">Nobody yet. <a href=\"/guess\">Be the first</a>.</p>"
            return "<h2>\(heading)</h2>\(rows.isEmpty ? none : "<ol class=\"notices\">\(rows)</ol>")"
        }
        return WebPage(
            title: "Leaderboard", tab: .guess,
            body: try """
            <h1>Guess</h1>\(tabs(current: "/leaders"))
            <p class="hint">A point goes to the first to name someone else’s public whistle, once its asker accepts.</p>
            \(board("This month", .month))\(board("All time", .ever))
            """)
    }
}

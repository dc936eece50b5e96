import WhistleHTTP
import WhistleKit

/// How one's guesses stand, and who has solved the most.
enum GuesserPages {
    static let endpoints: [Endpoint] = [.page("/guesses", guesses), .page("/leaders", leaders)]

    static func tabs(current: String) -> HTML {
        let links: [(String, String)] = [
            ("/guess", "Queue"), ("/guesses", "Yours"), ("/leaders", "Leaders"),
        ]
        return Piece.tabs("Guess", links.map { ($0, $1, $0 == current) })
    }

    @Sendable private static func guesses(_ screen: Screen) throws -> WebPage {
        guard screen.isSignedIn else { return LoginPages.invitation(to: "see your guesses", tab: .guess, screen) }
        let page: Page<Guess> = try screen.page(of: ListGuesses())
        let rows: [HTML] = page.items.map { guess in
            let (whistle, suggestion): (Whistle, Suggestion) = (guess.whistle, guess.suggestion)
            let standing: HTML =
                switch guess.standing {
                case .accepted: "<span class=\"label good\">The answer</span>"
                case .rejected: "<span class=\"label quiet\">Ruled out</span>"
                case .beaten: "<span class=\"label quiet\">It was \(words: whistle.answer?.title ?? "")</span>"
                default: "<span class=\"label\">Waiting</span>"
                }
            let name: String = whistle.title ?? whistle.comment.map { String($0.prefix(80)) } ?? whistle.publicName
            return """
                <li class="card"><div><h3 dir="auto"><a href="\(whistle.path)#guess-\(suggestion.id)">\(Piece.song(suggestion.title, suggestion.artist))</a></h3>
                <p class="meta">\(suggestion.yours ? "Guessed" : "Backed") for \(words: whistle.owner): \(words: name) \(standing)</p></div></li>
                """
        }
        let none: HTML = Piece.empty(
            "No guesses yet", "Someone in <a href=\"/guess\">the queue</a> is waiting for one.")
        return WebPage(
            title: "Your guesses", tab: .guess,
            body: """
                <h1>Guess</h1>\(tabs(current: "/guesses"))<h2 class="unseen">Your guesses</h2>
                \(rows.isEmpty ? none : "<ul class=\"cards\">\(rows)</ul>")\(screen.pager(next: page.next))
                """)
    }

    @Sendable private static func leaders(_ screen: Screen) throws -> WebPage {
        func board(_ heading: String, _ period: GetLeaderboard.Period) throws -> HTML {
            let rows: [HTML] = try screen.ask(GetLeaderboard(period)).map {
                """
                <li\(if: $0.name == screen.visit.account?.name, " class=\"own\"")><span class="meta">\($0.rank)</span>\
                \(Piece.person($0.name))<span>\($0.answers) solved</span></li>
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

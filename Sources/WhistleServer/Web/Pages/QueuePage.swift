import WhistleHTTP
import WhistleKit

/// Other people's unsolved whistles, one at a time. The script remembers which this browser has heard, and fetches
/// ahead. Without it, each is a page.
enum QueuePage {
    static let endpoints: [Endpoint] = [
        .page("/guess", render), .fragment("/w/{id}/round") { try round($0.whistle(), $0, next: nil) },
    ]

    @Sendable private static func render(_ screen: Screen) throws -> WebPage {
        var request: ListWhistles = ListWhistles(genre: screen.query("genre"), status: .open, limit: 1)
        (request.unanswered, request.after) = (true, screen.query("after"))
        (request.reversed, request.unguessed) = (
            screen.query("order") == "oldest", screen.query("order") == "unguessed"
        )
        let page: Page<Whistle> = try screen.ask(request)
        let next: String = page.next.map { screen.address(changing: ["after": $0]) } ?? "/whistles"
        let done: HTML = Piece.empty(
            "Nothing more to guess",
            "Come back later, or <a href=\"/following\">follow a genre</a> to be told of new ones.")
        let first: HTML = try page.items.first.map { try round($0, screen, next: next) } ?? done
        let genres: [(String, String)] = [("", "Any genre")] + (try screen.ask(ListGenres())).map { ($0, $0) }
        let orders: [(String, String)] = [("", "Newest"), ("oldest", "Oldest"), ("unguessed", "No guesses yet")]
        return WebPage(
            title: "Guess", tab: .guess, script: "queue.js",
            body: """
                <h1>Guess</h1>\(GuesserPages.tabs(current: "/guess"))<form class="filters">
                <select name="genre" aria-label="Genre">\(Piece.options(genres, selected: screen.query("genre")))</select>
                <select name="order" aria-label="Order">\(Piece.options(orders, selected: screen.query("order")))</select><button>Go</button></form>
                <noscript>\(first)</noscript>
                <section class="js-only queue" data-queue tabindex="-1" aria-label="The whistle to guess">
                <div class="row last" data-last hidden><button type="button" class="small" data-back>Back</button><span></span>
                <button type="button" class="small" data-undo-last>Undo</button></div>
                <p class="alert" role="alert"></p><div data-round></div>
                <div data-done hidden>\(done)<p class="row pager"><button type="button" data-again>Hear the skipped ones again</button></p></div>
                <p class="meta tally" data-tally></p>
                <p class="meta keys"><kbd>Space</kbd> play <kbd>G</kbd> guess <kbd>S</kbd> skip <kbd>B</kbd> back <kbd>Esc</kbd> leave the box</p>
                </section>
                """)
    }

    private static func round(_ whistle: Whistle, _ screen: Screen, next: String?) throws -> HTML {
        let skip: HTML =
            next.map { "<a class=\"button\" href=\"\($0)\">Skip</a>" }
            ?? "<button type=\"button\" data-skip>Skip</button>"
        let familiar: HTML = Piece.button(
            "Sounds familiar: tell me when it’s solved", to: "/follow", id: "familiar", style: "small",
            fields: ["whistle": whistle.id.rawValue, "next": next ?? whistle.path])
        return try """
        <div id="round">\(WhistlePage.introduction(whistle, heading: "h2"))\(screen.player(whistle))
        \(if: whistle.suggestionCount > 0, Guesses.list(on: whistle, screen))\(Guesses.form(on: whistle, screen, next: next, beside: skip))
        <div class="heading">\(if: screen.isSignedIn, familiar)<a href="\(whistle.path)">Open its page</a></div></div>
        """
    }
}

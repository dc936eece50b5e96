import WhistleHTTP
import WhistleKit

/// Other people's unsolved whistles, one at a time. The script remembers which this browser has heard, and fetches
/// ahead. Without it, each is a page.
enum QueuePage {
    static let endpoints: [Endpoint] = [
        .page("/guess", render), .fragment("/w/{id}/round") { try round($0.whistle(), $0, next: nil) },
    ]

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        var request = ListWhistles(genre: context.query("genre"), status: .open, limit: 1)
        request.unanswered = true
        request.after = context.query("after")
        request.reversed = context.query("order") == "oldest"
        request.unguessed = context.query("order") == "unguessed"
        let page: Page<Whistle> = try context.ask(request)
        let next: String = page.next.map { context.address(changing: ["after": $0]) } ?? "/whistles"
        let done: HTML = Fragment.empty(
            "Nothing more to guess",
            "Come back later, or <a href=\"/following\">follow a genre</a> to be told of new ones.")
        let first: HTML = try page.items.first.map { try round($0, context, next: next) } ?? done
        let genres: [(String, String)] = [("", "Any genre")] + (try context.ask(ListGenres())).map { ($0, $0) }
        let orders: [(String, String)] = [("", "Newest"), ("oldest", "Oldest"), ("unguessed", "No guesses yet")]
        return WebPage(
            title: "Guess", tab: .guess, script: "queue.js",
            body: """
                <h1>Guess</h1>\(GuesserPages.tabs(current: "/guess"))<form class="filters">
                <select name="genre" aria-label="Genre">\(Fragment.options(genres, selected: context.query("genre")))</select>
                <select name="order" aria-label="Order">\(Fragment.options(orders, selected: context.query("order")))</select><button>Go</button></form>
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

    private static func round(_ whistle: Whistle, _ context: PageContext, next: String?) throws -> HTML {
        let skip: HTML =
            next.map { "<a class=\"button\" href=\"\($0)\">Skip</a>" }
            ?? "<button type=\"button\" data-skip>Skip</button>"
        let familiar: HTML = Fragment.button(
            "Sounds familiar: tell me when it’s solved", to: "/follow", id: "familiar", style: "small",
            fields: ["whistle": whistle.id.rawValue, "next": next ?? whistle.path])
        return try """
        <div id="round">\(WhistlePage.introduction(whistle, heading: "h2"))\(context.player(whistle))
        \(if: whistle.suggestionCount > 0, GuessList.list(on: whistle, context))\(GuessList.form(on: whistle, context, next: next, beside: skip))
        <div class="heading">\(if: context.isSignedIn, familiar)<a href="\(whistle.path)">Open its page</a></div></div>
        """
    }
}

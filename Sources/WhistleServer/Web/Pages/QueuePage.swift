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
        let first: HTML = try page.items.first.map { try round($0, context, next: next) } ?? done
        return WebPage(
            title: "Guess", tab: .guess, script: "queue.js",
            body: [
                GuesserPages.heading(current: "/guess"), try filterForm(context), .element("noscript", first), stage,
            ])
    }

    private static func filterForm(_ context: PageContext) throws -> HTML {
        let orders: Choices = [("", "Newest"), ("oldest", "Oldest"), ("unguessed", "No guesses yet")]
        return .element(
            "form", style: "filters",
            [
                .select(
                    "genre", spokenAs: "Genre", try context.genres(first: "Any genre"), selected: context.query("genre")
                ),
                .select("order", spokenAs: "Order", orders, selected: context.query("order")), .button("Go"),
            ])
    }

    private static let done: HTML = .empty(
        "Nothing more to guess", "Come back later, or <a href=\"/following\">ask to be told</a> of new ones.")

    /// What the script fills.
    private static let stage: HTML = """
        <section class="js-only queue" data-queue tabindex="-1" aria-label="The whistle to guess">
        <div class="row last" data-last hidden>
        <button type="button" class="small">Back</button><span></span><button type="button" class="small" data-undo-last>Undo</button>
        </div>
        \(HTML.alert())<div data-round></div>
        <div data-done hidden>\(done)
        <p class="row pager"><button type="button" data-again>Hear the skipped ones again</button></p></div>
        <p class="meta tally" data-tally></p>
        <p class="meta keys"><kbd>Space</kbd> play <kbd>G</kbd> guess <kbd>S</kbd> skip <kbd>B</kbd> back <kbd>Esc</kbd> leave the box</p>
        </section>
        """

    private static func round(_ whistle: Whistle, _ context: PageContext, next: String?) throws -> HTML {
        let skip: HTML = next.map { .link("Skip", to: $0, style: "button") } ?? .scriptButton("Skip", role: "data-skip")
        let familiar: HTML = .action(
            "Sounds familiar: tell me when it’s solved", to: "/follow", id: "familiar",
            fields: ["whistle": whistle.id.rawValue, "next": next ?? whistle.path])
        return .element(
            "div", id: "round",
            try [
                WhistlePage.introduction(whistle, heading: "h2"), context.player(whistle),
                whistle.suggestionCount > 0 ? GuessList.list(on: whistle, context) : nil,
                GuessForm.form(on: whistle, context, next: next, beside: skip),
                .spread([context.isSignedIn ? familiar : nil, .link("Open its page", to: whistle.path)]),
            ])
    }
}

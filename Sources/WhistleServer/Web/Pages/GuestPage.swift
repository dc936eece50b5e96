import WhistleHTTP
import WhistleKit

/// `/g/CODE`: one whistle, for someone who has no account.
enum GuestPage {
    static let endpoints: [Endpoint] = [
        .page("/g/{code}", render),
        .action("/g/{code}", retry: render) { context in
            var guess = GuessAsGuest(
                code: code(context), nickname: context.typed["guest"] ?? "", title: context.typed["song"] ?? "")
            guess.artist = context.typed["artist"]
            try context.ask(guess)
            return path(context) + Parameters([("from", guess.nickname)]).queryText
        },
    ]

    private static func code(_ context: PageContext) -> String { context.requestContext.parameters["code"] ?? "" }

    private static func path(_ context: PageContext) -> String { "/g/" + code(context).percentEncoded }

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        let view: GuestView = try context.ask(GetGuestView(code: code(context)))
        let audioPath: String = "\(Route.prefix)/guests/\(code(context).percentEncoded)/audio"
        let title: String = view.answer ?? view.title ?? (view.question ? "What is this tune?" : "Something to hear")
        let heading: HTML = view.answer.map { .song($0, by: view.answerArtist) } ?? "\(title)"
        let wish: String = view.question ? "asks you to name this tune" : "has something for you to hear"
        let plea: String = "\(view.asker) \(view.answer == nil ? wish : "has the answer now")."
        return WebPage(
            title: title, isSecret: true, script: "guest.js",
            head: context.linkPreview(title: title, summary: plea, path: path(context), audioPath: audioPath),
            body: [
                context.query("from").map { .status("Thank you, \(words: $0). Your guess is in.") },
                .element("h1", style: title.count > 45 ? "long" : "", attributes: "dir=\"auto\"", heading),
                .quotation(plea, style: "meta"),
                view.comment.map(WhistlePage.comment),
                WhistlePage.facts(view.clues.sorted { $0.key < $1.key }),
                .player(audioPath, id: "guest", seconds: view.seconds, waveform: view.waveform),
                view.answer == nil && view.question ? form(asker: view.asker, context) : context.alert,
                guesses(view.guesses),
                .metaLine(["This link works until \(HTML.day(view.expiresAt))."]),
            ])
    }

    private static func form(asker: String, _ context: PageContext) -> HTML {
        .form(
            to: path(context),
            [
                context.titleField("Which song is it?", name: "song", isRequired: true),
                .folded("Add the artist", context.titleField("Artist", name: "artist")),
                context.nameField("Your nickname", name: "guest", value: context.query("from"), completing: "nickname"),
                .hint(
                    "Your guess goes to \(words: asker), and to the others who can hear this tune. No account is made."),
                context.alert, .button("Guess", style: "primary"),
            ])
    }

    private static func guesses(_ guesses: [GuestView.Guess]) -> HTML? {
        let states: [Suggestion.State: HTML] = [
            .accepted: .label("The answer", style: "good"), .rejected: .label("Ruled out"),
        ]
        let rows: [HTML] = guesses.map {
            .entry(["\(words: $0.title)", states[$0.state]], facts: ["From \(words: $0.name)"])
        }
        return rows.isEmpty ? nil : ["<h2>Guesses from this link</h2>", .list(rows, style: "notices ledger")]
    }
}

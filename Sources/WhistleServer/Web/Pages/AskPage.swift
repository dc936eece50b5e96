import WhistleHTTP
import WhistleKit

/// The front page: record, choose a file or type some words, hear what the matcher thinks, and post.
enum AskPage {
    static let endpoints: [Endpoint] = [
        .page("/", render),
        Endpoint("GET", "/ask") { _ in .reply(HTTPResponse(303, headers: [("Location", "/")])) },
        .recordingAction("/ask", retry: render, post),
    ]

    @Sendable private static func post(_ recording: ReceivedRecording, _ context: PageContext) throws -> String {
        guard recording.staged.size > 0 else {
            throw Problem(.emptyFile, "No recording came with the form.", hint: "Choose a file, then post again.")
        }
        try context.signUpIfNew()
        var submission = Submission(context.typedDetails)
        // The form starts at public, so that is no choice to publish a private memo's twin.
        if submission.details.visibility == .public { submission.details.visibility = nil }
        // A plain form has no key, and going back and posting again must not make a twin.
        submission.fileName = recording.fileName
        submission.skipDuplicate = context.requestContext.idempotencyKey == nil
        submission.utcOffset = context.typed["utcOffset"].flatMap { Int($0) }
        let result: UploadResult = try context.requestContext.library.accept(
            recording.staged, as: submission, name: recording.fileName ?? "the recording",
            key: context.requestContext.idempotencyKey,
            Cancellation())
        if context.typed["song"]?.isEmpty == false, result.whistle.answer == nil {
            try GuessActions.save(on: result.whistle, context)
        }
        if let channel: String = result.whistle.channel, !result.isDuplicate { return Channel.path(of: channel) }
        let isTwin: Bool = submission.details.visibility == nil && result.whistle.visibility == .private
        return result.whistle.path + "?posted=" + (result.isDuplicate ? "before" : isTwin ? "twin" : "now")
    }

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        let summary: String = "Hum a tune, play a snippet or type some of its words, and find out what it is."
        let refusal: HTML? = context.problem.map { .alert("\($0.forTheWeb) Choose the file again too.") }
        let asking: HTML = try [refusal, welcome(context), .recorder(label: "Record"), form(context)]
        return WebPage(
            title: "Name that tune", tab: .ask, script: "ask.js",
            head: "<meta name=\"description\" content=\"\(summary)\">",
            body: try [
                .element("section", style: "ask", attributes: attributes(of: context.limits), asking),
                NextSteps.forANewSite(context).map { .element("div", style: "waiting", $0) },
                context.isSignedIn ? ownQuestions(context) : nil, othersQuestions(context),
            ])
    }

    /// What the script needs to know before it sends a take.
    private static func attributes(of limits: Limits) -> HTML {
        """
        data-ask data-state="idle" data-longest="\(limits.maximumSeconds)" data-largest="\(limits.maximumBytes)" \
        data-searched="\(min(limits.maximumSeconds, Peaks.mostClipSeconds))" data-silence="\(limits.silenceDecibels)"
        """
    }

    private static func welcome(_ context: PageContext) throws -> HTML {
        """
        <div class="welcome"><h1>Got a tune stuck in your head?</h1>
        <p class="lead">Hum it, record the real thing, or type its words.
        The matcher tries its <a href="/tunes">\(try TunePages.songsKnown(context))</a>, and people do the rest.</p>
        </div>
        """
    }

    private static func form(_ context: PageContext) throws -> HTML {
        .form(
            to: "/ask", style: "", attributes: "enctype=\"multipart/form-data\"",
            [
                picker, review, wordsField(context), context.candidatesPanel(style: "panel"),
                "<p class=\"note\" data-named-by-words role=\"status\"></p>", try details(context), .alert(),
                .scriptButton("Back to the previous take", style: "small", role: "data-undo hidden"),
            ])
    }

    private static let picker: HTML = """
        <label class="picker">
        <span class="js-only">Or <u>choose a file</u> (audio or video)<span class="roomy">, or drop one here</span></span>
        <span class="no-js">A recording of it</span>
        <input type="file" name="file" accept="\(PageContext.recordingTypes)" required>
        </label>
        """

    private static let review: HTML = """
        <div class="review js-only"><div class="panel" data-take>
        <h1 tabindex="-1">Your take</h1>
        <div data-trim>\(HTML.trimmer(bars: ""))</div>
        \(HTML.trimmerControls(.scriptButton("Retake", style: "small", role: "data-retake")))
        </div></div>
        """

    /// It is searched for with or without a take, and posted with one.
    private static func wordsField(_ context: PageContext) -> HTML {
        let attributes: HTML = """
            type="search" autocomplete="off" maxlength="\(WordQuery.mostCharacters)" placeholder="Half a line will do"
            """
        return .element("div", style: "words", context.field("Any words you remember", name: "words", attributes))
    }

    private static func details(_ context: PageContext) throws -> HTML {
        let fields: HTML = try [
            context.detailFields(of: nil), context.nicknameField(), .button("Post it", style: "primary wide"),
            .progress("Uploading"),
        ]
        return """
            <div class="details panel"><h2>Ask people</h2>
            <p class="hint" data-keeping hidden>You have your answer. Posting it is optional, and teaches the matcher.</p>
            \(HTML.hidden("song", ""))\(HTML.hidden("artist", ""))\(context.membersOnly ?? fields)
            </div>
            """
    }

    private static func othersQuestions(_ context: PageContext) throws -> HTML? {
        var request = ListWhistles(status: .open, visibility: .public, limit: 3)
        request.unanswered = true
        let waiting: [Whistle] = try context.ask(request).items
        if waiting.isEmpty { return nil }
        return section("Can you name these?", link: .link("Start guessing", to: "/guess"), try context.cards(waiting))
    }

    /// The reader's unsolved whistles, those with new guesses first.
    private static func ownQuestions(_ context: PageContext) throws -> HTML? {
        var request = ListWhistles(status: .open, limit: min(50, context.limits.pageSize))
        request.asked = true
        let open: [Whistle] = try context.ask(request).items
        if open.isEmpty { return nil }
        let unread: [Notice] = try context.ask(ListNotices(unreadOnly: true)).items
        let news: [Whistle.ID?] = unread.filter { $0.kind == .suggested }.map(\.whistle)
        let ordered: [Whistle] = open.filter { news.contains($0.id) } + open.filter { !news.contains($0.id) }
        let cards: HTML = try context.cards(Array(ordered.prefix(5))) { whistle in
            try progress(of: whistle, newGuesses: news.count { $0 == whistle.id }, context)
        }
        return section("Your questions", link: .link("All of them", to: "/mine?status=open"), cards)
    }

    private static func progress(of whistle: Whistle, newGuesses: Int, _ context: PageContext) throws -> HTML {
        let request = ListSuggestions(for: whistle.id, sort: .votes, limit: min(10, context.limits.pageSize))
        let titles: [String] =
            try context.askIfThere(request)?.items.filter { $0.state == .proposed }.map(\.title) ?? []
        let summary: String =
            titles.isEmpty ? "Waiting for guesses" : "Guessed: " + titles.prefix(3).joined(separator: " · ")
        return .paragraph(
            [newGuesses > 0 ? .label("\(newGuesses) new", style: "fresh") : nil, "\(words: summary)"], style: "excerpt")
    }

    private static func section(_ heading: String, link: HTML, _ cards: HTML) -> HTML {
        .element("section", style: "waiting", [.spread(["<h2>\(heading)</h2>", link]), cards])
    }
}

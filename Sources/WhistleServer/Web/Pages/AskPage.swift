import WhistleHTTP
import WhistleKit

/// The front page: record, choose a file or type some words, hear what the matcher thinks, and post.
enum AskPage {
    static let endpoints: [Endpoint] = [
        .page("/", render),
        Endpoint("GET", "/ask") { _ in .reply(HTTPResponse(303, headers: [("Location", "/")])) },
        Endpoint("POST", "/ask") { requestContext in
            // A newcomer has no account until the nickname in the form has been read.
            try requestContext.receivingRecording(
                isKept: requestContext.account != nil || requestContext.policy.signUp != .open
            ) {
                recording in
                try PageContext(requestContext, form: recording.fields).act(retry: render) { try post(recording, $0) }
            }
        },
    ]

    private static func post(_ recording: ReceivedRecording, _ context: PageContext) throws -> String {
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
        if let channel: String = result.whistle.channel, !result.isDuplicate { return "/c/" + channel.percentEncoded }
        let isTwin: Bool = submission.details.visibility == nil && result.whistle.visibility == .private
        return result.whistle.path + "?posted=" + (result.isDuplicate ? "before" : isTwin ? "twin" : "now")
    }

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        var others = ListWhistles(status: .open, visibility: .public, limit: 3)
        others.unanswered = true
        let waiting: [Whistle] = try context.ask(others).items
        let details: HTML =
            try context.membersOnly ?? """
                \(context.detailFields(of: nil))\(context.nicknameField)
                <button class="primary wide">Post it</button>
                <progress hidden aria-label="Uploading"></progress>
                """
        let cards: HTML = try context.cards(waiting)
        let own: HTML = try context.isSignedIn ? ownQuestions(context) : ""
        let summary: String = "Hum a tune, play a snippet or type some of its words, and find out what it is."
        return WebPage(
            title: "Name that tune", tab: .ask, script: "ask.js",
            head: "<meta name=\"description\" content=\"\(summary)\">",
            body: """
                <section class="ask" data-ask data-state="idle" \(attributes(of: context.limits))>
                \(with: context.problem, { "<p class=\"alert\" role=\"alert\">\($0.forTheWeb) Choose the file again too.</p>" })
                \(try welcome(context))
                \(recorder(label: "Record"))
                <form method="post" action="/ask" enctype="multipart/form-data">
                <label class="picker"><span class="js-only">Or <u>choose a file</u> (audio or video)\
                <span class="roomy">, or drop one here</span></span>
                <span class="no-js">A recording of it</span>
                <input type="file" name="file" accept="\(PageContext.recordingTypes)" required></label>
                \(review)
                \(wordsField(context))
                \(context.candidatesPanel(style: "panel"))
                <p class="note" data-named-by-words role="status"></p>
                <div class="details panel"><h2>Ask people</h2><p class="hint" data-keeping hidden>You have your answer. Posting it is optional, and teaches the matcher.</p>
                <input type="hidden" name="song"><input type="hidden" name="artist">\(details)</div>
                <p class="alert" role="alert"></p>
                <button type="button" class="small" data-undo hidden>Back to the previous take</button>
                </form>
                </section>
                \(own)
                \(if: !waiting.isEmpty, """
                    <section class="waiting"><div class="heading"><h2>Can you name these?</h2><a href="/guess">Start guessing</a></div>\(cards)</section>
                    """)
                """)
    }

    /// What the script needs to know before it sends a take.
    private static func attributes(of limits: Limits) -> HTML {
        """
        data-longest="\(limits.maximumSeconds)" data-largest="\(limits.maximumBytes)" \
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

    /// It is searched for with or without a take, and posted with one.
    private static func wordsField(_ context: PageContext) -> HTML {
        let attributes: HTML = """
            type="search" autocomplete="off" maxlength="\(WordQuery.mostCharacters)" placeholder="Half a line will do"
            """
        return "<div class=\"words\">\(context.field("Any words you remember", name: "words", attributes))</div>"
    }

    /// The reader's unsolved whistles, those with new guesses first.
    private static func ownQuestions(_ context: PageContext) throws -> HTML {
        var request = ListWhistles(status: .open, limit: min(50, context.limits.pageSize))
        request.asked = true
        let open: [Whistle] = try context.ask(request).items
        let news: [Whistle.ID?] = try context.ask(ListNotices(unreadOnly: true)).items.filter { $0.kind == .suggested }
            .map(\.whistle)
        let shown: [Whistle] = Array(
            (open.filter { news.contains($0.id) } + open.filter { !news.contains($0.id) }).prefix(5))
        let cards: HTML = try context.cards(shown) { whistle in
            let guesses: [String] =
                try context.askIfThere(
                    ListSuggestions(for: whistle.id, sort: .votes, limit: min(10, context.limits.pageSize)))?
                .items.filter { $0.state == .proposed }.map(\.title) ?? []
            let count: Int = news.count { $0 == whistle.id }
            return """
                <p class="excerpt">\(if: count > 0, "<span class=\"label fresh\">\(count) new</span> ")\
                \(words: guesses.prefix(3).joined(separator: " · ").nonEmpty.map { "Guessed: " + $0 } ?? "Waiting for guesses")</p>
                """
        }
        return shown.isEmpty
            ? ""
            : "<section class=\"waiting\"><div class=\"heading\"><h2>Your questions</h2><a href=\"/mine?status=open\">All of them</a></div>\(cards)</section>"
    }

    /// The one large button, with its meter and timer.
    static func recorder(label: String) -> HTML {
        """
        <div class="booth js-only" data-booth>
        <button type="button" class="record">\(Icon.microphone.html)<span data-label>\(label)</span></button>
        <div class="gauges"><meter min="0" max="1" value="0" aria-label="Microphone level"></meter><span class="clock" role="timer">0:00</span></div>
        <p class="alert" role="alert"></p>
        </div>
        """
    }

    private static let review: HTML = """
        <div class="review js-only">
        <div class="panel" data-take>
        <h1 tabindex="-1">Your take</h1>
        <div data-trim>
        \(Fragment.trimmer(bars: ""))
        </div>
        <div class="transport"><button type="button" class="play" data-listen aria-label="Play"></button>
        <span class="clock" data-length></span><button type="button" class="small" data-retake>Retake</button></div>
        </div>
        </div>
        """
}

extension PageContext {
    var typedDetails: WhistleChanges {
        var changes = WhistleChanges(
            title: typed["title"], comment: typed["comment"], genre: typed["genre"])
        let fieldNames: [String] = PageContext.promptedFields.map(\.name) + ["words"]
        changes.fields = fieldNames.reduce(into: [:]) { $0[$1] = typed[$1] }
        guard let audience: String = typed["visibility"] else { return changes }
        (changes.visibility, changes.channel) =
            audience.count > 1 && audience.hasPrefix("#") ? (nil, audience) : (Visibility(rawValue: audience), "")
        return changes
    }
}

import WhistleHTTP
import WhistleKit

/// The front page: record or choose a file, hear what the matcher thinks, and post.
enum AskPage {
    static let endpoints: [Endpoint] = [
        .page("/", render),
        Endpoint("GET", "/ask") { _ in .reply(HTTPResponse(303, headers: [("Location", "/")])) },
        Endpoint("POST", "/ask") { visit in
            // A newcomer has no account until the nickname in the form has been read.
            try visit.receivingRecording(isKept: visit.account != nil || visit.site.options.hosting.signUp != .open) {
                arrival in
                try Screen(visit, form: arrival.fields).act(retry: render) { try post(arrival, $0) }
            }
        },
    ]

    private static func post(_ arrival: Arrival, _ screen: Screen) throws -> String {
        guard arrival.staged.size > 0 else {
            throw Problem(.emptyFile, "No recording came with the form.", hint: "Choose a file, then post again.")
        }
        try screen.signUpIfNew()
        var submission: Submission = Submission(screen.typedDetails)
        // A plain form has no key, and going back and posting again must not make a twin.
        (submission.fileName, submission.skipDuplicate) = (arrival.fileName, screen.visit.idempotencyKey == nil)
        let result: UploadResult = try screen.visit.library.accept(
            arrival.staged, as: submission, name: arrival.fileName ?? "the recording", key: screen.visit.idempotencyKey,
            Cancellation())
        if let channel: String = result.whistle.channel, !result.isDuplicate { return "/c/" + channel.percentEncoded }
        return result.whistle.path + (result.isDuplicate ? "?posted=before" : "?posted=now")
    }

    @Sendable private static func render(_ screen: Screen) throws -> WebPage {
        let waiting: [Whistle] = try screen.ask(ListWhistles(status: .open, visibility: .public, limit: 3)).items
        let details: HTML =
            try screen.membersOnly ?? """
                \(screen.detailFields(of: nil))\(screen.nicknameField)
                <button class="primary wide">Post it</button>
                <progress hidden aria-label="Uploading"></progress>
                """
        let cards: HTML = try screen.cards(waiting)
        return WebPage(
            title: "Name that tune", tab: .ask, script: "ask.js",
            head:
                "<meta name=\"description\" content=\"Whistle or hum the tune that is stuck in your head, and find out what it is.\">",
            body: """
                <section class="ask" data-ask data-state="idle" data-longest="\(screen.limits.maximumSeconds)" data-largest="\(screen.limits.maximumBytes)">
                \(with: screen.problem, { "<p class=\"alert\" role=\"alert\">\($0.forTheWeb) Choose the file again too.</p>" })
                <div class="welcome"><h1>Got a tune stuck in your head?</h1>
                <p class="lead">Whistle or hum ten seconds of it. The matcher tries its <a href="/tunes">\(try TunePages.songsKnown(screen))</a> at once, and people do the rest.</p></div>
                \(booth(label: "Record"))
                <form method="post" action="/ask" enctype="multipart/form-data">
                <label class="picker"><span class="js-only">Or <u>choose a file</u><span class="roomy">, or drop one here</span></span>
                <span class="no-js">A recording of it</span>
                <input type="file" name="file" accept="audio/*,video/*,.m4a,.opus,.amr,.3gp" required></label>
                \(review)
                <div class="details panel"><h2>Ask people</h2>\(details)</div>
                <p class="alert" role="alert"></p>
                <button type="button" class="small" data-undo hidden>Back to the previous take</button>
                </form>
                </section>
                \(if: !waiting.isEmpty, """
                    <section class="waiting"><div class="heading"><h2>Can you name these?</h2><a href="/guess">Start guessing</a></div>\(cards)</section>
                    """)
                """)
    }

    /// The one large button, with its meter and timer.
    static func booth(label: String) -> HTML {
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
        <div class="stage"><svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true"><path class="bars"/></svg>
        <svg class="kept" viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true"><path class="bars"/></svg></div>
        <label class="trim">Start<input type="range" data-start min="0" step="0.1"></label>
        <label class="trim">End<input type="range" data-end min="0" step="0.1"></label>
        </div>
        <div class="transport"><button type="button" class="play" data-listen aria-label="Play"></button>
        <span class="clock" data-length></span><button type="button" class="small" data-retake>Retake</button></div>
        </div>
        <div class="panel" data-candidates aria-live="polite"></div>
        </div>
        """
}

extension Screen {
    var typedDetails: WhistleChanges {
        var changes: WhistleChanges = WhistleChanges(
            title: typed["title"], comment: typed["comment"], genre: typed["genre"])
        guard let audience: String = typed["visibility"] else { return changes }
        (changes.visibility, changes.channel) =
            audience.count > 1 && audience.hasPrefix("#") ? (nil, audience) : (Visibility(rawValue: audience), "")
        return changes
    }
}

import WhistleKit

/// The talk under a whistle, apart from its guesses.
enum Comments {
    static let endpoint: Endpoint = Endpoint("POST", "/w/{id}/comment") { visit in
        try visit.receivingRecording(isKept: visit.account != nil || visit.policy.signUp != .open) {
            arrival in
            try Screen(visit, form: arrival.fields).act(retry: WhistlePage.render) { try post(arrival, $0) }
        }
    }

    private static func post(_ arrival: Arrival, _ screen: Screen) throws -> String {
        let whistle: Whistle = try screen.whistle()
        try screen.signUpIfNew()
        var request: AddComment = AddComment(on: whistle.id, text: screen.typed["text"])
        if arrival.staged.size > 0 {
            var submission: Submission = Submission(WhistleChanges(visibility: .private))
            (submission.fileName, submission.identify) = (arrival.fileName, false)
            request.clip = try screen.visit.library.accept(
                arrival.staged, as: submission, name: arrival.fileName ?? "the clip", Cancellation()
            ).whistle.id
        }
        try screen.ask(request)
        return whistle.path + "#comments"
    }

    static func list(on whistle: Whistle, _ screen: Screen) throws -> HTML {
        var request: ListComments = ListComments(on: whistle.id, limit: min(100, screen.limits.pageSize))
        (request.reversed, request.after) = (true, screen.query("comments"))
        let page: Page<Message> = try screen.ask(request)
        let isWhole: Bool = page.next == nil && request.after == nil
        let heading: String = isWhole && !page.items.isEmpty ? counted(page.items.count, "comment") : "Comments"
        return try """
        <section id="comments"><h2>\(heading)</h2>
        \(with: page.next, { Piece.pageLink("Earlier comments", to: "\(whistle.path)?comments=\($0)#comments") })
        \(if: !page.items.isEmpty, screen.messageList(page.items.reversed(), at: whistle.path, mayDeleteAny: whistle.origin != nil))
        \(if: request.after != nil, Piece.pageLink("Latest comments", to: "\(whistle.path)#comments"))<p class="alert" role="alert"></p></section>
        """
    }

    static func form(on whistle: Whistle, _ screen: Screen) -> HTML {
        if screen.membersOnly != nil { return "" }
        let wasRefused: Bool = screen.typed["text"] != nil
        return """
            <details class="panel find" id="reply"\(if: wasRefused, " open")><summary>\(whistle.isMemo ? "Add a comment or a clip" : "Ask a question, or reply with a clip")</summary>
            <form method="post" action="\(whistle.path)/comment" enctype="multipart/form-data" data-longest="\(screen.limits.maximumSeconds)">
            \(screen.field("Comment", name: "text", "autocomplete=\"off\" maxlength=\"\(screen.limits.textLength)\" placeholder=\"Which decade?\""))
            \(AskPage.booth(label: "Record"))
            <label class="field"><span>A clip <small>optional</small></span><input type="file" name="file" accept="\(Screen.recordingTypes)"></label>
            <div class="row" data-taken hidden><button type="button" class="play" aria-label="Play"></button><button type="button" class="small">Remove the clip</button></div>
            \(screen.nicknameField(labelled: "Your name here"))\(wasRefused ? screen.alert : "<p class=\"alert\" role=\"alert\"></p>")
            <button class="primary">Post the comment</button></form></details>
            """
    }
}

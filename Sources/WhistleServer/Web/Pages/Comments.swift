import WhistleKit

/// The talk under a whistle, apart from its guesses.
enum Comments {
    static let endpoint: Endpoint = Endpoint("POST", "/w/{id}/comment") { requestContext in
        try requestContext.receivingRecording(
            isKept: requestContext.account != nil || requestContext.policy.signUp != .open
        ) {
            recording in
            try PageContext(requestContext, form: recording.fields).act(retry: WhistlePage.render) {
                try post(recording, $0)
            }
        }
    }

    private static func post(_ recording: ReceivedRecording, _ context: PageContext) throws -> String {
        let whistle: Whistle = try context.whistle()
        try context.signUpIfNew()
        var request = AddComment(on: whistle.id, text: context.typed["text"])
        if recording.staged.size > 0 {
            var submission = Submission(WhistleChanges(visibility: .private))
            submission.fileName = recording.fileName
            submission.identify = false
            request.clip = try context.requestContext.library.accept(
                recording.staged, as: submission, name: recording.fileName ?? "the clip", Cancellation()
            ).whistle.id
        }
        try context.ask(request)
        return whistle.path + "#comments"
    }

    static func list(on whistle: Whistle, _ context: PageContext) throws -> HTML {
        var request = ListComments(on: whistle.id, limit: min(100, context.limits.pageSize))
        request.reversed = true
        request.after = context.query("comments")
        let page: Page<Message> = try context.ask(request)
        let isWhole: Bool = page.next == nil && request.after == nil
        let heading: String = isWhole && !page.items.isEmpty ? counted(page.items.count, "comment") : "Comments"
        return try """
        <section id="comments"><h2>\(heading)</h2>
        \(with: page.next, { Fragment.pageLink("Earlier comments", to: "\(whistle.path)?comments=\($0)#comments") })
        \(if: !page.items.isEmpty, context.messageList(page.items.reversed(), at: whistle.path, mayDeleteAny: whistle.origin != nil))
        \(if: request.after != nil, Fragment.pageLink("Latest comments", to: "\(whistle.path)#comments"))<p class="alert" role="alert"></p></section>
        """
    }

    static func form(on whistle: Whistle, _ context: PageContext) -> HTML {
        if context.membersOnly != nil { return "" }
        let wasRefused: Bool = context.typed["text"] != nil
        return """
            <details class="panel find" id="reply"\(if: wasRefused, " open")><summary>\(whistle.isMemo ? "Add a comment or a clip" : "Ask a question, or reply with a clip")</summary>
            <form method="post" action="\(whistle.path)/comment" enctype="multipart/form-data" data-longest="\(context.limits.maximumSeconds)">
            \(context.field("Comment", name: "text", "autocomplete=\"off\" maxlength=\"\(context.limits.textLength)\" placeholder=\"Which decade?\""))
            \(AskPage.recorder(label: "Record"))
            <label class="field"><span>A clip <small>optional</small></span><input type="file" name="file" accept="\(PageContext.recordingTypes)"></label>
            <div class="row" data-taken hidden><button type="button" class="play" aria-label="Play"></button><button type="button" class="small">Remove the clip</button></div>
            \(context.nicknameField(labelled: "Your name here"))\(wasRefused ? context.alert : "<p class=\"alert\" role=\"alert\"></p>")
            <button class="primary">Post the comment</button></form></details>
            """
    }
}

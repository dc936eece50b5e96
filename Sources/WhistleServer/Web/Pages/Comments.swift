import WhistleKit

/// The talk under a whistle, apart from its guesses.
enum Comments {
    static let endpoint: Endpoint = .recordingAction("/w/{id}/comment", retry: WhistlePage.render, post)

    @Sendable private static func post(_ recording: ReceivedRecording, _ context: PageContext) throws -> String {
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
        if isWhole, page.items.isEmpty { return "<section id=\"comments\"></section>" }
        return .element(
            "section", id: "comments",
            [
                "<h2>\(isWhole ? counted(page.items.count, "comment") : "Comments")</h2>",
                page.next.map { .pageLink("Earlier comments", to: "\(whistle.path)?comments=\($0)#comments") },
                try context.messageList(page.items.reversed(), at: whistle.path, mayDeleteAny: whistle.isOwn),
                request.after == nil ? nil : .pageLink("Latest comments", to: "\(whistle.path)#comments"), .alert(),
            ])
    }

    static func form(on whistle: Whistle, _ context: PageContext) -> HTML? {
        if context.membersOnly != nil { return nil }
        let wasSent: Bool = context.typed["text"] != nil
        let example: String? = whistle.isBeingAsked ? "Which decade?" : nil
        let form: HTML = .form(
            to: whistle.path + "/comment", style: "panel",
            attributes: "enctype=\"multipart/form-data\" data-longest=\"\(context.limits.maximumSeconds)\"",
            [
                context.field(
                    "Comment", name: "text", "autocomplete=\"off\" \(context.textLimit)\("placeholder", is: example)"),
                clipFields, context.nicknameField(labelled: "Your name here"), context.alert(if: wasSent),
                .button("Post the comment", style: "primary"),
            ])
        let isQuestion: Bool = whistle.isBeingAsked && !whistle.isMemo
        let summary: HTML = isQuestion ? "Ask a question, or reply with a clip" : "Add a comment or a clip"
        return .folded(summary, style: "find", id: "reply", isOpen: wasSent, form)
    }

    private static let clipFields: HTML = [
        .recorder(label: "Record"),
        .labelled(
            "A clip <small>optional</small>",
            "<input type=\"file\" name=\"file\" accept=\"\(PageContext.recordingTypes)\">"),
        """
        <div class="row" data-taken hidden>
        <button type="button" class="play" aria-label="Play"></button><button type="button" class="small">Remove the clip</button>
        </div>
        """,
    ]
}

import WhistleHTTP
import WhistleKit

/// Editing, publishing, downloading and deleting several of one's own whistles at once.
enum SelectionPages {
    static let endpoints: [Endpoint] = [
        .page("/mine/edit", edit),
        .action("/mine/edit", retry: edit) { context in
            var changes = WhistleChanges(
                genre: context.typed["genre"]?.nonEmpty,
                visibility: context.typed["visibility"]?.nonEmpty.map(Visibility.init),
                recordedAt: try context.typedDate())
            changes.question = context.typedQuestion
            changes.fields = context.typed["fieldName"]?.trimmed.nonEmpty.map {
                [$0: context.typed["fieldValue"] ?? ""]
            }
            if let name: String = changes.fields?.keys.first, let choice: String = context.typed["fieldShown"]?.nonEmpty
            {
                changes.shownFields = [name: choice == "shown"]
                if changes.fields?[name]?.trimmed == "" { changes.fields = nil }
            }
            try context.ask(EditWhistles(selected(context), changes: changes))
            return context.next ?? "/mine"
        },
        .page("/mine/publish", publish),
        .page("/mine/delete") { context in
            try form("Delete", to: "/mine/delete", style: "danger", context) { doomed in
                .paragraph("They will be gone for good, with \(doomed.losses(besides: "their recordings")).")
            }
        },
        .action("/mine/delete") { context in
            try context.ask(DeleteWhistles(selected(context)))
            return context.next ?? "/mine"
        },
        Endpoint("GET", "/mine/download") { requestContext in
            let ids: [Whistle.ID] = try selected(PageContext(requestContext))
            try requestContext.spendWrites()
            return requestContext.answer(on: requestContext.server.workers.downloading) {
                let zip: ZipWriter = try requestContext.library.zipWriter(of: ids, requestContext.request.cancellation)
                let server: ServerState = requestContext.server
                return try server.zips.response(sending: zip, to: requestContext.sender, log: server.log)
            }
        },
    ]

    private static let mostAtOnce: Int = 5000

    /// From a form, or else from the address, where "all" stands for whatever its filters find.
    static func selected(_ context: PageContext) throws -> [Whistle.ID] {
        try context.ask(WhoAmI())
        let pairs: [(name: String, value: String)] = context.typed.pairs + context.requestContext.request.query.pairs
        var ids: [Whistle.ID] = try pairs.filter { $0.name == "id" }.map { try Whistle.ID(checked: .text($0.value)) }
        if context.query("all") != nil {
            var request: ListWhistles = try context.archiveFilters()
            request.limit = context.limits.pageSize
            repeat {
                let page: Page<Whistle> = try context.ask(request)
                ids += page.items.map(\.id)
                request.after = page.next
            } while request.after != nil && ids.count <= 2 * mostAtOnce
        }
        ids = ids.distinct
        guard (1...mostAtOnce).contains(ids.count) else {
            throw Problem(
                .invalidInput, ids.isEmpty ? "Nothing is selected." : "That is more than \(mostAtOnce) whistles.",
                hint: ids.isEmpty
                    ? "Go back, and tick the whistles first." : "Go back, and choose a folder or a filter first.")
        }
        return ids
    }

    @Sendable private static func edit(_ context: PageContext) throws -> WebPage {
        func menu(_ label: HTML, name: String, _ choices: Choices) -> HTML {
            context.menu(label, name: name, [("", "Leave as it is")] + choices)
        }
        return try form("Edit", to: "/mine/edit", context) { _ in
            [
                .hint(
                    "Only what you fill in changes. A field with no value is removed, unless you choose who sees it."),
                .pair(
                    context.field("Field", name: "fieldName", "placeholder=\"mood\""),
                    context.field("Value", name: "fieldValue", "placeholder=\"calm, slow\"")),
                menu(
                    "Who sees that field?", name: "fieldShown",
                    [("shown", "Whoever can hear the whistle"), ("private", "Only me")]),
                context.dateField(nil), menu("Genre", name: "genre", try context.genres()),
                menu("Who can hear them?", name: "visibility", PageContext.audiences),
                menu("What are they for?", name: "question", [("yes", "Questions"), ("no", "Just something to hear")]),
            ]
        }
    }

    @Sendable private static func publish(_ context: PageContext) throws -> WebPage {
        let audience: String = context.isClosedSite ? "Every member" : "Anyone"
        return try form("Publish", to: "/mine/edit", context) { _ in
            [
                .paragraph(
                    """
                    \(audience) will be able to hear them, and read their titles, their notes and the fields that you have shown.
                    Imported fields, comments, file names and folders stay yours.
                    """),
                context.questionField(isQuestion: nil), .hint("Only questions go to the guessing queue."),
                .hidden("visibility", "public"),
            ]
        }
    }

    /// It names each whistle by its ID, so that what was shown is what is changed.
    private static func form(
        _ verb: String, to action: String, style: String = "primary", _ context: PageContext,
        fields: ([Deletion]) throws -> HTML
    ) throws -> WebPage {
        let chosen: [Deletion] = try context.ask(PreviewDeletion(of: selected(context)))
        let heading: String = "\(verb) \(counted(chosen.count, "whistle"))"
        let filters = Parameters(
            context.requestContext.request.query.pairs.filter { !["id", "all", "next"].contains($0.name) })
        let back: String = context.next ?? "/mine" + filters.queryText
        let names: String = chosen.prefix(5).map(\.whistle.displayName).joined(separator: ", ")
        let more: String = chosen.count > 5 ? " and \(chosen.count - 5) more" : ""
        let form: HTML = .form(
            to: action, attributes: "autocomplete=\"off\"",
            [
                try fields(chosen), HTML(chosen.map { .hidden("id", $0.whistle.id.rawValue) }), .hidden("next", back),
                context.alert, .decision(heading, style: style, back: back),
            ])
        return WebPage(
            title: heading, tab: .you, isSecret: true, script: "dates.js",
            body: ["<h1>\(heading)</h1>", .hint("\(words: names)\(more)"), form])
    }
}

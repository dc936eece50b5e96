import FoundationEssentials
import WhistleKit

/// One's own edits, and taking them back.
enum UndoPages {
    static let endpoints: [Endpoint] = [
        .page("/mine/edits", list),
        .page("/mine/edits/{edit}", preview),
        .action("/mine/edits/{edit}", retry: preview) { context in
            try context.ask(UndoEdit(chosenEdit(context)))
            return context.next ?? "/mine/edits"
        },
    ]

    /// For how long a page offers to undo the last edit.
    private static let offerSeconds: Double = 600

    /// Nothing, unless the reader has just edited this whistle, or with nil, any.
    static func offer(for whistle: Whistle.ID?, _ context: PageContext) throws -> HTML {
        guard let edit: PastEdit = try context.ask(ListEdits(of: whistle, limit: 1)).items.first, !edit.isUndone,
            Date().timeIntervalSince(edit.createdAt) < offerSeconds
        else { return "" }
        let link: HTML = undoLink(edit, label: edit.isUndo ? "Redo" : "Undo", next: context.here)
        return
            "<p class=\"note\" role=\"status\">You \(edit.isUndo ? "restored" : "changed") \(edit.summary). \(link)</p>"
    }

    private static func undoLink(_ edit: PastEdit, label: String, next: String) -> HTML {
        "<a class=\"button small\" href=\"/mine/edits/\(edit.id)?next=\(next.percentEncoded)\">\(label)</a>"
    }

    private static func chosenEdit(_ context: PageContext) throws -> PastEdit.ID {
        try PastEdit.ID(checked: .text(context.requestContext.parameters["edit"] ?? ""))
    }

    @Sendable private static func list(_ context: PageContext) throws -> WebPage {
        let page: Page<PastEdit> = try context.page(of: ListEdits())
        let rows: [HTML] = page.items.map { edit in
            let action: HTML =
                edit.isUndone
                ? "<span class=\"label\">Undone</span>" : undoLink(edit, label: "Undo", next: "/mine/edits")
            return
                "<li class=\"heading\"><p>\(edit.isUndo ? "Restored" : "Changed") \(edit.summary), \(Fragment.time(edit.createdAt))</p>\(action)</li>"
        }
        let none: HTML = Fragment.empty("No edits yet", "When you change a whistle, you can take that back here.")
        return WebPage(
            title: "Your edits", tab: .you, isSecret: true,
            body: """
                <h1>Your edits</h1>\(AccountPage.tabs(context, current: "/mine"))
                \(rows.isEmpty ? none : "<ol class=\"messages\">\(rows)</ol>")
                \(context.pager(next: page.next, words: ("Newest", "Older")))
                """)
    }

    @Sendable private static func preview(_ context: PageContext) throws -> WebPage {
        let undo: UndoEdit.Response = try context.ask(UndoEdit(chosenEdit(context), dryRun: true))
        let back: String = context.next ?? "/mine/edits"
        let spared: HTML =
            "<p>On \(counted(undo.spared.count, "whistle")), what has changed since will stay as it is.</p>"
        let exposed: HTML =
            "<p class=\"note\">More people will be able to hear or read \(counted(undo.exposed.count, "whistle")).</p>"
        let newLinks: HTML =
            "<p class=\"hint\">A public whistle that goes back to people with the link gets a new link.</p>"
        return WebPage(
            title: "Undo", tab: .you, isSecret: true,
            body: """
                <h1>Undo this edit?</h1>
                <form class="panel" method="post" action="/mine/edits/\(undo.edit.id)">
                <p>It changed \(undo.edit.summary), \(Fragment.time(undo.edit.createdAt)).</p>
                \(if: undo.edit.details.contains("visibility"), newLinks)
                \(if: !undo.spared.isEmpty, spared)\(if: !undo.exposed.isEmpty, exposed)\(Fragment.hidden("next", back))\(context.alert)
                <div class="row"><button class="primary">Undo it</button><a class="button" href="\(back)">Keep it</a></div>
                </form>
                """)
    }
}

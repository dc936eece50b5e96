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
    static func offer(for whistle: Whistle.ID?, _ context: PageContext) throws -> HTML? {
        guard let edit: PastEdit = try context.ask(ListEdits(of: whistle, limit: 1)).items.first, !edit.isUndone,
            Date().timeIntervalSince(edit.createdAt) < offerSeconds
        else { return nil }
        let link: HTML = undoLink(edit, label: edit.isUndo ? "Redo" : "Undo", next: context.here)
        return .status("You \(edit.isUndo ? "restored" : "changed") \(edit.summary). \(link)")
    }

    private static func undoLink(_ edit: PastEdit, label: HTML, next: String) -> HTML {
        .link(label, to: "/mine/edits/\(edit.id)?next=\(next.percentEncoded)", style: "button small")
    }

    private static func chosenEdit(_ context: PageContext) throws -> PastEdit.ID {
        try PastEdit.ID(checked: .text(context.requestContext.parameters["edit"] ?? ""))
    }

    @Sendable private static func list(_ context: PageContext) throws -> WebPage {
        let page: Page<PastEdit> = try context.page(of: ListEdits())
        let rows: [HTML] = page.items.map { edit in
            [
                .paragraph("\(edit.isUndo ? "Restored" : "Changed") \(edit.summary), \(HTML.time(edit.createdAt))"),
                edit.isUndone ? .label("Undone") : undoLink(edit, label: "Undo", next: "/mine/edits"),
            ]
        }
        let none: HTML = .empty("No edits yet", "When you change a whistle, you can take that back here.")
        return WebPage(
            title: "Your edits", tab: .you, isSecret: true,
            body: [
                "<h1>Your edits</h1>", AccountPage.tabs(context, current: "/mine"),
                .list(rows, style: "notices ledger", ifEmpty: none), context.pager(next: page.next),
            ])
    }

    @Sendable private static func preview(_ context: PageContext) throws -> WebPage {
        let undo: UndoEdit.Response = try context.ask(UndoEdit(chosenEdit(context), dryRun: true))
        let back: String = context.next ?? "/mine/edits"
        let newLinks: HTML = .hint("A public whistle that goes back to people with the link gets a new link.")
        let spared: HTML = .paragraph(
            "On \(counted(undo.spared.count, "whistle")), what has changed since will stay as it is.")
        let exposed: HTML = .note("More people will be able to hear or read \(counted(undo.exposed.count, "whistle")).")
        let form: HTML = .form(
            to: "/mine/edits/\(undo.edit.id)",
            [
                .paragraph("It changed \(undo.edit.summary), \(HTML.time(undo.edit.createdAt))."),
                undo.edit.details.contains("visibility") ? newLinks : nil, undo.spared.isEmpty ? nil : spared,
                undo.exposed.isEmpty ? nil : exposed, .hidden("next", back), context.alert,
                .decision("Undo it", or: "Keep it", back: back),
            ])
        return WebPage(title: "Undo", tab: .you, isSecret: true, body: ["<h1>Undo this edit?</h1>", form])
    }
}

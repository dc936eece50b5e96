import WhistleKit

/// One's own whistles as a table, in which each can be played, renamed and starred, and several selected.
struct MemoTable {
    /// A star is a private field, so that it is listed, exported and undone as fields are.
    static let starField: String = "starred"

    static let endpoints: [Endpoint] = [
        .fragment("/w/{id}/row") { context in
            let table = MemoTable(formID: "", context: context)
            return try [table.name(of: context.whistle()), table.star(on: context.whistle())]
        },
        .action("/w/{id}/rename") { context in
            try context.ask(
                EditWhistle(context.requestContext.whistleID(), changes: WhistleChanges(title: context.typed["title"])))
            return context.next ?? "/mine"
        },
        .action("/w/{id}/star") { context in
            let changes: WhistleChanges = .settingPrivateField(starField, to: context.typed["star"] ?? "")
            try context.ask(EditWhistle(context.requestContext.whistleID(), changes: changes))
            return context.next ?? "/mine"
        },
    ]

    /// Each row has forms of its own, so its box joins the selection's form by this ID.
    let formID: String
    let context: PageContext

    static func selectAll(_ label: String) -> HTML {
        "<label class=\"js-only\"><input type=\"checkbox\" data-all> \(label)</label>"
    }

    /// A pencil that opens a form for one name.
    static func renaming(_ subject: String, to action: String, name: String?, fields: HTML, _ context: PageContext)
        -> HTML
    {
        let input: HTML =
            "<input name=\"title\" value=\"\(name ?? "")\" dir=\"auto\" aria-label=\"Name\" \(context.titleLimit)>"
        let form: HTML = .formInPlace(
            to: action, style: "row", [fields, input, .button("Save", style: "small primary")])
        return .folded("\(Icon.pencil.html)\(unseen: "Rename " + subject)", style: "rename", form)
    }

    /// `controls` go in the selection's form, before its buttons.
    func html(_ whistles: [Whistle], controls: HTML) throws -> HTML {
        let buttons: [HTML] = ["Edit", "Publish", "Download", "Delete"].map {
            .button("\($0)", style: "small", attributes: "formaction=\"/mine/\($0.lowercased())\"")
        }
        return """
            <div data-selection>
            <form id="\(formID)" class="row actions" action="/mine/edit">\(controls)<span class="row">\(buttons)</span></form>
            <table class="memos"><thead>\(MemoTable.headings)</thead><tbody>\(try whistles.map(row))</tbody></table>
            </div>
            """
    }

    private static let headings: HTML = """
        <tr><th scope="col" colspan="2">\(unseen: "Select and play")</th><th scope="col">Name</th><th scope="col">Sound</th>
        <th scope="col">Recorded</th><th scope="col">Folder</th><th scope="col">Fields</th><th scope="col">\(unseen: "Star")</th></tr>
        """

    private func row(_ whistle: Whistle) throws -> HTML {
        """
        <tr><td><input type="checkbox" form="\(formID)" name="id" value="\(whistle.id)" aria-labelledby="name-\(whistle.id)"></td>
        <td>\(whistle.playButton)</td><th scope="row">\(name(of: whistle))</th>
        <td class="sound">\(try context.glimpse(of: whistle))\(whistle.length)</td>
        <td class="day">\(HTML.day(whistle.recordedAt ?? whistle.createdAt))</td>
        <td>\(whistle.folderLink)</td><td>\(fields(of: whistle))</td><td class="end">\(star(on: whistle))</td></tr>
        """
    }

    private func name(of whistle: Whistle) -> HTML {
        let name = String((whistle.title ?? whistle.answer?.title ?? whistle.displayName).prefix(160))
        let link: HTML = .link("\(name)", to: whistle.path, attributes: "id=\"name-\(whistle.id)\" dir=\"auto\"")
        let renaming: HTML = MemoTable.renaming(
            name, to: whistle.path + "/rename", name: whistle.title, fields: .hidden("next", context.here), context)
        let parts: HTML = [.element("span", [link, whistle.labels]), whistle.sealed ? nil : renaming]
        return .element("div", style: "name", id: "title-\(whistle.id)", parts)
    }

    private func star(on whistle: Whistle) -> HTML {
        let isStarred: Bool = whistle.fields[MemoTable.starField] != nil
        let button: HTML = .button(
            Icon.star.html, style: "star", id: "star-\(whistle.id)",
            attributes: "aria-label=\"Star\" aria-describedby=\"name-\(whistle.id)\" aria-pressed=\"\(isStarred)\"")
        let form: HTML = .formInPlace(
            to: whistle.path + "/star",
            [.hidden("star", isStarred ? "" : "yes"), .hidden("next", context.here), button])
        return .element("div", id: "starring-\(whistle.id)", whistle.sealed ? "" : form)
    }

    private func fields(of whistle: Whistle) -> HTML {
        let pairs: [HTML] = whistle.fields.filter { $0.key != MemoTable.starField }.sorted { $0.key < $1.key }.prefix(6)
            .map {
                "<span><small>\(words: String($0.prefix(40)))</small> \(words: String($1.prefix(60)))</span>"
            }
        return HTML(pairs)
    }
}

extension WhistleChanges {
    /// Empty text removes it.
    static func settingPrivateField(_ name: String, to text: String) -> WhistleChanges {
        var changes = WhistleChanges(fields: [name: text])
        changes.shownFields = text.trimmed.isEmpty ? nil : [name: false]
        return changes
    }
}

import WhistleHTTP
import WhistleKit

/// Editing, publishing, downloading and deleting several of one's own whistles at once.
enum SelectionPages {
    static let endpoints: [Endpoint] = [
        .page("/mine/edit", edit),
        .action("/mine/edit", retry: edit) { screen in
            var changes: WhistleChanges = WhistleChanges(
                genre: screen.typed["genre"]?.nonEmpty,
                visibility: screen.typed["visibility"]?.nonEmpty.map(Visibility.init),
                recordedAt: try screen.typedDate())
            changes.fields = screen.typed["fieldName"]?.trimmed.nonEmpty.map { [$0: screen.typed["fieldValue"] ?? ""] }
            try screen.ask(EditWhistles(selected(screen), changes: changes))
            return screen.next ?? "/mine"
        },
        .page("/mine/publish") { screen in
            try form("Publish", to: "/mine/edit", screen) { _ in
                "<p>Anyone will be able to hear them, and read their titles, comments and fields. File names and folders stay yours.</p>\(Piece.hidden("visibility", "public"))"
            }
        },
        .page("/mine/delete") { screen in
            try form("Delete", to: "/mine/delete", style: "danger", screen) { doomed in
                let guesses: Int = doomed.reduce(0) { $0 + $1.suggestions }
                return
                    "<p>They will be gone for good, with their recordings\(if: guesses > 0, " and \(counted(guesses, "guess", "guesses"))").</p>"
            }
        },
        .action("/mine/delete") { screen in
            try screen.ask(DeleteWhistles(selected(screen)))
            return screen.next ?? "/mine"
        },
        Endpoint("GET", "/mine/download") { visit in
            let ids: [Whistle.ID] = try selected(Screen(visit))
            try visit.spendWrites()
            return visit.answer(on: visit.site.workers.downloading) {
                let zip: File = try visit.library.zipFile(of: ids, visit.request.cancellation)
                let headers: HTTPResponse.Headers = [
                    ("Content-Type", "application/zip"), ("Cache-Control", "no-store"),
                    ("Content-Disposition", "attachment; filename=whistles.zip"),
                ]
                return HTTPResponse(200, headers: headers, body: .file(zip, 0..<(try zip.status().size)))
            }
        },
    ]

    private static let mostAtOnce: Int = 5000

    /// From a form, or else from the address, where "all" stands for whatever its filters find.
    private static func selected(_ screen: Screen) throws -> [Whistle.ID] {
        try screen.ask(WhoAmI())
        let pairs: [(name: String, value: String)] = screen.typed.pairs + screen.visit.request.query.pairs
        var ids: [Whistle.ID] = try pairs.filter { $0.name == "id" }.map { try Whistle.ID(checked: .text($0.value)) }
        if screen.query("all") != nil {
            var request: ListWhistles = try screen.archiveFilters()
            request.limit = screen.limits.pageSize
            repeat {
                let page: Page<Whistle> = try screen.ask(request)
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

    @Sendable private static func edit(_ screen: Screen) throws -> WebPage {
        try form("Edit", to: "/mine/edit", screen) { _ in
            let same: [(String, String)] = [("", "Leave as it is")]
            return """
                <p class="hint">Only what you fill in changes. A field with no value is removed.</p>
                <div class="pair">\(screen.field("Field", name: "fieldName", "placeholder=\"mood\""))\(screen.field("Value", name: "fieldValue", "placeholder=\"calm, slow\""))</div>
                \(screen.dateField(nil))
                <label class="field"><span>Genre</span><select name="genre">\(Piece.options(same + (try screen.ask(ListGenres())).map { ($0, $0) }, selected: screen.typed["genre"]))</select></label>
                <label class="field"><span>Who can hear them?</span><select name="visibility">\(Piece.options(same + Screen.audiences, selected: screen.typed["visibility"]))</select></label>
                """
        }
    }

    /// It names each whistle by its ID, so that what was shown is what is changed.
    private static func form(
        _ verb: String, to action: String, style: String = "primary", _ screen: Screen,
        fields: ([Deletion]) throws -> HTML
    ) throws -> WebPage {
        let chosen: [Deletion] = try screen.ask(PreviewDeletion(of: selected(screen)))
        let heading: String = "\(verb) \(counted(chosen.count, "whistle"))"
        let filters: Parameters = Parameters(
            screen.visit.request.query.pairs.filter { !["id", "all", "next"].contains($0.name) })
        let back: String = screen.next ?? "/mine" + filters.queryText
        let names: String = chosen.prefix(5).map(\.whistle.displayName).joined(separator: ", ")
        return WebPage(
            title: heading, tab: .you, isSecret: true, script: "dates.js",
            body: """
                <h1>\(heading)</h1><p class="hint">\(words: names)\(if: chosen.count > 5, " and \(chosen.count - 5) more")</p>
                <form class="panel" method="post" action="\(action)" autocomplete="off">\(try fields(chosen))
                \(chosen.map { Piece.hidden("id", $0.whistle.id.rawValue) })\(Piece.hidden("next", back))\(screen.alert)
                <div class="row"><button class="\(style)">\(heading)</button><a class="button" href="\(back)">Cancel</a></div></form>
                """)
    }
}

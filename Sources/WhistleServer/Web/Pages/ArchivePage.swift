import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// `/mine`: one's own whistles as a table, by folder. Its filters, order and place are in the address.
enum ArchivePage {
    static let endpoints: [Endpoint] = [.page("/mine", render)]

    private static let mostFolders: Int = 200

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "see your whistles", tab: .you, context) }
        var request: ListWhistles = try context.archiveFilters()
        request.limit = min(50, context.limits.pageSize)
        let summary: ArchiveSummary = try context.requestContext.library.summary(of: request)
        let page: Page<Whistle> = try context.page(of: request)
        let none: HTML =
            context.address() == "/mine"
            ? .empty(
                "You have no whistles yet", "<a href=\"/\">Record one</a> or import a folder, and it will be kept here."
            )
            : .nothingMatches(clearedAt: "/mine")
        let results: HTML = [
            folders(summary, context), page.items.isEmpty ? none : try table(page.items, summary, context),
            context.pager(next: page.next, words: ("First", "More")),
        ]
        return WebPage(
            title: "My whistles", tab: .you, script: "archive.js", head: StaticFiles.styleSheet("archive.css"),
            isWide: true,
            body: try [
                "<h1>My whistles</h1>", AccountPage.tabs(context, current: "/mine"),
                AccountPage.recoveries(context, withinDays: 30),
                NextSteps.forANewSite(context), UndoPages.offer(for: nil, context), aids(context),
                filterForm(context, fieldNames: summary.fieldNames), .element("div", id: "archive", results),
            ])
    }

    private static func aids(_ context: PageContext) -> HTML {
        let finder: HTML = """
            <details class="panel js-only find" data-find><summary>Find one by whistling it</summary>
            \(HTML.recorder(label: "Whistle"))\(context.candidatesPanel())</details>
            """
        let links: HTML = [
            .link("Starred", to: "/mine?field=" + MemoTable.starField), .link("Takes", to: "/takes"),
            .link("Undo an edit", to: "/mine/edits"),
        ]
        return .element("div", style: "aids", [finder, FolderImport.panel(context), .paragraph(links, style: "panel")])
    }

    private static func filterForm(_ context: PageContext, fieldNames: [String]) throws -> HTML {
        let orders: Choices = [
            ("", "Last added"), ("date", "Last recorded"), ("-date", "First recorded"), ("title", "By name"),
            ("length", "Longest"), ("-length", "Shortest"),
        ]
        let search: HTML = [
            context.searchBox(placeholder: "Titles, file names, fields…"),
            .select("sort", spokenAs: "Order", orders, selected: context.query("sort")), .button("Search"),
        ]
        let isFiltered: Bool = ["field", "since", "until", "genre", "visibility", "status"].contains {
            context.query($0) != nil
        }
        return .element(
            "form", attributes: "role=\"search\"",
            [
                .hidden("path", context.query("path")), .element("div", style: "filters", search),
                .folded(
                    "Filter by field or date", isOpen: isFiltered, try moreFilters(context, fieldNames: fieldNames)),
            ])
    }

    private static func moreFilters(_ context: PageContext, fieldNames: [String]) throws -> HTML {
        func menu(_ label: HTML, _ name: String, _ choices: Choices) -> HTML {
            .menu(label, name: name, [("", "Any")] + choices, selected: context.query(name))
        }
        func box(_ label: HTML, _ name: String, _ attributes: HTML) -> HTML {
            context.field(label, name: name, value: context.query(name), attributes)
        }
        let names: [String] = (fieldNames + [context.query("field")].compactMap { $0 }).distinct
        return .element(
            "div", style: "more-filters",
            [
                menu("Field", "field", names.map { ($0, $0) }), box("Its value", "value", "placeholder=\"Any\""),
                box("Recorded from", "since", "type=\"date\""), box("Recorded until", "until", "type=\"date\""),
                menu("Genre", "genre", try context.genres()), menu("Heard by", "visibility", PageContext.audiences),
                menu("Status", "status", [("open", "Unsolved"), ("solved", "Solved")]), .button("Filter"),
            ])
    }

    /// Each link holds the whole path, so a trail with no limit would grow with the square of its depth.
    private static let longestTrail: Int = 20

    private static func folders(_ summary: ArchiveSummary, _ context: PageContext) -> HTML {
        func link(_ label: HTML, to path: String?, style: String = "") -> HTML {
            .link(label, to: context.address(changing: ["path": path, "after": nil]), style: style)
        }
        let parts: [Substring] = (context.query("path") ?? "").split(separator: "/")
        // The folders above the one that was imported are no part of the collection.
        let first: Int = min(parts.count, summary.root?.split(separator: "/").count ?? parts.count)
        let trail: [HTML] = parts.indices.dropFirst(max(0, first - 1)).suffix(longestTrail).map {
            link("\(words: String(parts[$0]))", to: "/" + parts[...$0].joined(separator: "/"))
        }
        let inside: [HTML] = summary.folders.prefix(mostFolders).map {
            link("\(words: LocalPath($0.path).name) <small>\($0.count)</small>", to: $0.path, style: "button small")
        }
        let more: Int = summary.folders.count - inside.count
        return .element(
            "nav", style: "folders", attributes: "aria-label=\"Folders\"",
            [
                parts.isEmpty ? nil : .paragraph(HTML([link("All folders", to: nil)] + trail, separator: " / ")),
                .list(inside, style: "row"), more > 0 ? .hint("And \(more) more. A search narrows them.") : nil,
            ])
    }

    private static func table(_ whistles: [Whistle], _ summary: ArchiveSummary, _ context: PageContext) throws -> HTML {
        let filters: [HTML] = context.requestContext.request.query.pairs.filter { !$0.value.isEmpty }.map(HTML.hidden)
        let hasMorePages: Bool = summary.count > whistles.count
        let total: String = "\(counted(summary.count, "whistle")), \(TimeSpan.text(summary.seconds.rounded()))"
        let everyMatch: HTML =
            "<label><input type=\"checkbox\" name=\"all\" value=\"1\"> All \(summary.count), on every page</label>"
        let controls: HTML = [
            HTML(filters), "<strong class=\"total\">\(total)</strong>",
            MemoTable.selectAll(hasMorePages ? "Select this page" : "Select all"), hasMorePages ? everyMatch : nil,
        ]
        return try MemoTable(formID: "selection", context: context).html(whistles, controls: controls)
    }
}

extension PageContext {
    func archiveFilters() throws -> ListWhistles {
        func period(_ name: String) throws -> ClosedRange<Date>? {
            try query(name).map { typed in
                guard let period: ClosedRange<Date> = TypedDate.period(typed) else {
                    throw Problem(.invalidInput, "'\(typed)' is not a date.", hint: "Write it as 2019-04-23.")
                }
                // From the server's clock to the reader's.
                let shift =
                    Double(query("utcOffset").flatMap { Int16($0) }.map { period.lowerBound.utcOffset - Int($0) } ?? 0)
                    * 60
                return period.lowerBound + shift...period.upperBound + shift
            }
        }
        var request: ListWhistles = filters
        request.user = requestContext.account?.name
        request.path = query("path")
        request.visibility = query("visibility").map(Visibility.init)
        request.fields = query("field").map { [$0: query("value") ?? ""] }
        request.since = try period("since")?.lowerBound
        request.until = try period("until")?.upperBound
        request.sort = query("sort").map { WhistleOrder(rawValue: String($0.trimmingPrefix("-"))) }
        request.reversed = query("sort")?.hasPrefix("-")
        return request
    }

}

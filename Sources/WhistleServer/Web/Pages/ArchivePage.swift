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
        request.limit = min(100, context.limits.pageSize)
        let summary: ArchiveSummary = try context.requestContext.library.summary(of: request)
        let page: Page<Whistle> = try context.page(of: request)
        let none: HTML =
            context.address() == "/mine"
            ? Fragment.empty(
                "You have no whistles yet", "<a href=\"/\">Record one</a> or import a folder, and it will be kept here."
            )
            : Fragment.empty("Nothing matches", "Try fewer words, or <a href=\"/mine\">clear the filters</a>.")
        return WebPage(
            title: "My whistles", tab: .you, script: "archive.js", head: StaticFiles.archiveStyle, isWide: true,
            body: try """
            <h1>My whistles</h1>\(AccountPage.tabs(context, current: "/mine"))\(AccountPage.recoveries(context, withinDays: 30))
                \(UndoPages.offer(for: nil, context))
            <div class="aids"><details class="panel js-only find" data-find><summary>Find one by whistling it</summary>
            \(AskPage.recorder(label: "Whistle"))\(context.candidatesPanel())</details>
            \(FolderImport.panel(context))<p class="panel"><a href="/takes">See the takes of each idea</a> · <a href="/mine/edits">Undo an edit</a></p></div>
            \(filterForm(context, fieldNames: summary.fieldNames))
            <div id="archive">\(folders(summary, context))
            \(page.items.isEmpty ? none : table(page.items, summary, context))
            \(context.pager(next: page.next, words: ("First", "More")))</div>
            """)
    }

    private static func filterForm(_ context: PageContext, fieldNames: [String]) throws -> HTML {
        func menu(_ label: String, _ name: String, _ choices: [(String, String)]) -> HTML {
            "<label class=\"field\"><span>\(label)</span><select name=\"\(name)\">\(Fragment.options(choices, selected: context.query(name)))</select></label>"
        }
        func box(_ label: HTML, _ name: String, _ attributes: HTML = "") -> HTML {
            context.field(label, name: name, value: context.query(name), attributes)
        }
        let any: [(String, String)] = [("", "Any")]
        let names: [String] = (fieldNames + [context.query("field")].compactMap { $0 }).distinct
        let isUsed: Bool = ["field", "since", "until", "genre", "visibility", "status"].contains {
            context.query($0) != nil
        }
        let orders: [(String, String)] = [
            ("", "Last added"), ("date", "Last recorded"), ("-date", "First recorded"), ("title", "By name"),
            ("length", "Longest"), ("-length", "Shortest"),
        ]
        return """
            <form role="search">\(Fragment.hidden("path", context.query("path")))<div class="filters">
            <input type="search" name="search" value="\(context.query("search") ?? "")" placeholder="Titles, file names, fields…" aria-label="Search" maxlength="\(context.limits.titleLength)">
            <select name="sort" aria-label="Order">\(Fragment.options(orders, selected: context.query("sort")))</select><button>Search</button></div>
            <details\(if: isUsed, " open")><summary>Filter by field or date</summary><div class="more-filters">
            \(menu("Field", "field", any + names.map { ($0, $0) }))\(box("Its value", "value", "placeholder=\"Any\""))
            \(box("Recorded from", "since", "type=\"date\""))\(box("Recorded until", "until", "type=\"date\""))
            \(menu("Genre", "genre", any + (try context.ask(ListGenres())).map { ($0, $0) }))
            \(menu("Heard by", "visibility", any + PageContext.audiences))
            \(menu("Status", "status", any + [("open", "Unsolved"), ("solved", "Solved")]))
            <button>Filter</button></div></details></form>
            """
    }

    /// Each link holds the whole path, so a trail with no limit would grow with the square of its depth.
    private static let longestTrail: Int = 20

    private static func folders(_ summary: ArchiveSummary, _ context: PageContext) -> HTML {
        func link(_ path: String?) -> String { context.address(changing: ["path": path, "after": nil]) }
        let parts: [Substring] = (context.query("path") ?? "").split(separator: "/")
        // The folders above the one that was imported are no part of the collection.
        let first: Int = min(parts.count, summary.root?.split(separator: "/").count ?? parts.count)
        let trail: [HTML] = parts.indices.dropFirst(max(0, first - 1)).suffix(longestTrail).map {
            " / <a href=\"\(link("/" + parts[...$0].joined(separator: "/")))\">\(words: String(parts[$0]))</a>"
        }
        let inside: [HTML] = summary.folders.prefix(mostFolders).map {
            "<li><a class=\"button small\" href=\"\(link($0.path))\">\(words: LocalPath($0.path).name) <small>\($0.count)</small></a></li>"
        }
        let more: Int = summary.folders.count - inside.count
        return """
            <nav class="folders" aria-label="Folders">\(if: !parts.isEmpty, "<p><a href=\"\(link(nil))\">All folders</a>\(trail)</p>")
            <ul class="row">\(inside)\(if: more > 0, "<li class=\"hint\">And \(more) more. A search narrows them.</li>")</ul></nav>
            """
    }

    private static func table(_ whistles: [Whistle], _ summary: ArchiveSummary, _ context: PageContext) -> HTML {
        let filters: [HTML] = context.requestContext.request.query.pairs.filter { !$0.value.isEmpty }.map(
            Fragment.hidden)
        let everyMatch: HTML =
            "<label><input type=\"checkbox\" name=\"all\" value=\"1\"> All \(summary.count), on every page</label>"
        return """
            <form action="/mine/edit" data-selection>\(filters)
            <div class="row actions"><strong data-count>\(counted(summary.count, "whistle")), \(TimeSpan.text(summary.seconds.rounded()))</strong>
            <label class="js-only"><input type="checkbox" data-all> Select \(summary.count > whistles.count ? "this page" : "all")</label>
            \(if: summary.count > whistles.count, everyMatch)<span class="row">
            <button class="small">Edit</button><button class="small" formaction="/mine/publish">Publish</button>
            <button class="small" formaction="/mine/download">Download</button><button class="small" formaction="/mine/delete">Delete</button></span></div>
            \(context.memoTable(whistles))</form>
            """
    }
}

extension StaticFiles {
    static var archiveStyle: HTML { "<link rel=\"stylesheet\" href=\"\(path("archive.css"))\">" }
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

    /// Each row has a box, named "id", for a form around it.
    func memoTable(_ whistles: [Whistle]) -> HTML {
        let rows: [HTML] = whistles.map { whistle in
            let name = String((whistle.title ?? whistle.answer?.title ?? whistle.displayName).prefix(160))
            let fields: [HTML] = whistle.fields.sorted { $0.key < $1.key }.prefix(6).map {
                "<span><small>\(words: String($0.prefix(40)))</small> \(words: String($1.prefix(60)))</span> "
            }
            return """
                <tr><td><input type="checkbox" name="id" value="\(whistle.id)" aria-labelledby="name-\(whistle.id)"></td>
                <td><button type="button" class="play js-only"\(if: whistle.sealed, " disabled") data-clip="\(whistle.audioPath)" aria-label="Play" aria-describedby="name-\(whistle.id)"></button></td>
                <th scope="row"><a id="name-\(whistle.id)" href="\(whistle.path)" dir="auto">\(name)</a>\(whistle.labels)</th>
                <td>\(Fragment.day(whistle.recordedAt ?? whistle.createdAt))</td><td>\(with: whistle.audio, { "\(TimeSpan.clock($0.seconds))" })</td>
                <td>\(whistle.folderLink)</td><td>\(fields)</td></tr>
                """
        }
        return """
            <table class="memos"><thead><tr><th scope="col" colspan="2"><span class="unseen">Select and play</span></th><th scope="col">Name</th>
            <th scope="col">Recorded</th><th scope="col">Length</th><th scope="col">Folder</th><th scope="col">Fields</th></tr></thead>
            <tbody>\(rows)</tbody></table>
            """
    }
}

extension Whistle {
    /// To the folder that it was imported from. Only its owner has one.
    var folderLink: HTML {
        guard let folder: String = origin?.folder, let path: String = origin?.path else { return "" }
        let inner: [Substring] = path.split(separator: "/").dropLast()
        let address: String = "/mine" + Parameters([("path", ([folder[...]] + inner).joined(separator: "/"))]).queryText
        return "<a href=\"\(address)\">\(words: ([LocalPath(folder).name[...]] + inner).joined(separator: "/"))</a>"
    }
}

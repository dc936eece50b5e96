import WhistleKit

/// `/takes`: one's own whistles, grouped by the idea that they are takes of.
enum TakesPage {
    static let endpoints: [Endpoint] = [.page("/takes", cost: .matching, render)]

    private static let groupsOnAPage: Int = 20
    private static let takesShown: Int = 50

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "see your takes", tab: .you, context) }
        let takes: ListTakes.Response = try context.ask(ListTakes())
        let first: Int = max(0, min(takes.groups.count, context.query("after").flatMap { Int($0) } ?? 0))
        let groups: [HTML] = try takes.groups.dropFirst(first).prefix(groupsOnAPage).map { group in
            let whistles: [Whistle] = try context.askEach(group.takes.suffix(takesShown).map(GetWhistle.init))
            let name: String? = whistles.compactMap { $0.title ?? $0.answer?.title }.last ?? whistles.first?.displayName
            return """
                <form action="/mine/edit" data-selection>\(Fragment.hidden("next", context.address()))
                <h2>\(words: name ?? "") <small>\(group.takes.count) takes\(if: group.takes.count > takesShown, "; the latest \(takesShown) are shown")</small></h2>
                <div class="row actions"><label class="js-only"><input type="checkbox" data-all> Select all</label>
                <span class="row"><button class="small">Edit</button><button class="small" formaction="/mine/download">Download</button>
                <button class="small" formaction="/mine/delete">Delete</button></span></div>\(context.memoTable(whistles))</form>
                """
        }
        let isComparing: Bool = takes.waiting > 0
        let none: HTML = Fragment.empty(
            "No takes yet", "When two of your whistles have the same tune, they will be together here.")
        let next: Int = first + groupsOnAPage
        return WebPage(
            title: "Takes", tab: .you, script: "archive.js", head: StaticFiles.archiveStyle, isWide: true,
            body: """
                <h1>Takes</h1>\(AccountPage.tabs(context, current: "/mine"))<div id="archive">
                \(if: isComparing, "<p class=\"note\" data-comparing>\(counted(takes.waiting, "whistle is", "whistles are")) still to be compared. <a href=\"/takes\">Go on</a></p>")
                <p class="hint">\(counted(takes.groups.count, "idea")) that you have recorded more than once, by the sound of them.</p>
                \(groups)\(if: groups.isEmpty && !isComparing, none)
                \(context.pager(next: next < takes.groups.count ? String(next) : nil))</div>
                """)
    }
}

import WhistleKit

/// `/takes`: one's own whistles, grouped by the idea that they are takes of.
enum TakesPage {
    static let endpoints: [Endpoint] = [
        .page("/takes", cost: .matching, render),
        .action("/takes/name") { context in
            let changes: WhistleChanges = .settingPrivateField(nameField, to: context.typed["title"] ?? "")
            try context.ask(EditWhistles(SelectionPages.selected(context), changes: changes))
            return context.next ?? "/takes"
        },
    ]

    /// A group's name is kept in a field of each take, since groups change as whistles come and go.
    private static let nameField: String = "group of takes"
    private static let groupsOnAPage: Int = 20
    private static let takesShown: Int = 50

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "see your takes", tab: .you, context) }
        let takes: ListTakes.Response = try context.ask(ListTakes())
        let first: Int = max(0, min(takes.groups.count, context.query("after").flatMap { Int($0) } ?? 0))
        let next: Int = min(takes.groups.count, first + groupsOnAPage)
        let groups: [HTML] = try (first..<next).map { try group(takes.groups[$0].takes, number: $0, context) }
        let waiting: String = counted(takes.waiting, "whistle is", "whistles are")
        let comparing: HTML =
            "<p class=\"note\" data-comparing>\(waiting) still to be compared. <a href=\"/takes\">Go on</a></p>"
        let none: HTML = .empty(
            "No takes yet", "When two of your whistles have the same tune, they will be together here.")
        let results: HTML = [
            takes.waiting > 0 ? comparing : nil,
            .hint(
                "\(counted(takes.groups.count, "idea")) that you have recorded more than once, by the sound of them."),
            groups.isEmpty && takes.waiting == 0 ? none : HTML(groups),
            context.pager(next: next < takes.groups.count ? String(next) : nil),
        ]
        return WebPage(
            title: "Takes", tab: .you, script: "archive.js", head: StaticFiles.styleSheet("archive.css"), isWide: true,
            body: [
                "<h1>Takes</h1>", AccountPage.tabs(context, current: "/mine"), .element("div", id: "archive", results),
            ])
    }

    private static func group(_ ids: [Whistle.ID], number: Int, _ context: PageContext) throws -> HTML {
        let whistles: [Whistle] = try context.askEach(ids.suffix(takesShown).map(GetWhistle.init))
        let given: String? = whistles.compactMap { $0.fields[nameField] }.last
        let name: String =
            given ?? whistles.compactMap { $0.title ?? $0.answer?.title }.last ?? whistles.first?.displayName ?? ""
        let count: String =
            "\(ids.count) takes" + (ids.count > takesShown ? "; the latest \(takesShown) are shown" : "")
        let next: HTML = .hidden("next", context.address())
        let members = HTML(ids.map { .hidden("id", $0.rawValue) })
        let heading: HTML = [
            "<h2>\(words: String(name.prefix(160))) <small>\(count)</small></h2>",
            MemoTable.renaming(
                "the group " + name.prefix(160), to: "/takes/name", name: given, fields: [members, next], context),
        ]
        let table = MemoTable(formID: "group-\(number)", context: context)
        return [
            .element("div", style: "name group", heading),
            try table.html(whistles, controls: [next, MemoTable.selectAll("Select all")]),
        ]
    }
}

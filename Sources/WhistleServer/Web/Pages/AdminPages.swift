import WhistleHTTP
import WhistleKit

/// The dashboard.
enum AdminPages {
    static let endpoints: [Endpoint] = [
        Endpoint("GET", "/admin") { requestContext in
            try requestContext.answer(.read) {
                guard requestContext.account?.role != .moderator else {
                    return HTTPResponse(303, headers: [("Location", "/admin/reports")])
                }
                return try PageContext(requestContext).respond(with: dashboard(PageContext(requestContext)))
            }
        },
        .action("/admin/drop-history") { context in
            try context.ask(DropHistory(of: context.typed["subject"] ?? ""))
            return "/admin"
        },
    ]

    static func heading(_ title: String, _ context: PageContext, current: String) -> HTML {
        let administering: [(path: String, label: String)] = [
            ("/admin", "Overview"), ("/admin/users", "People"), ("/admin/site", "Site"), ("/tunes", "Tunebooks"),
        ]
        let moderating: [(path: String, label: String)] = [
            ("/admin/reports", "Reports"), ("/admin/log?show=standing", "Hidden"), ("/admin/log", "Log"),
        ]
        return [
            "<h1>\(title)</h1>",
            .tabs("Administration", (context.isAdministrator ? administering : []) + moderating, current: current),
        ]
    }

    private static func dashboard(_ context: PageContext) throws -> WebPage {
        let statistics: Statistics = try context.ask(GetStatistics())
        let tiles: [HTML] = statistics.lines.map {
            "<div class=\"panel\"><dt>\($0.label)</dt><dd><strong>\($0.figure)</strong>\(HTML.meta(["\($0.detail)"]))</dd></div>"
        }
        let waiting: HTML = .link(
            "\(counted(statistics.openReports, "report is", "reports are")) waiting.", to: "/admin/reports")
        let largest: [HTML] = (statistics.largestAccounts ?? []).enumerated().map { usage(of: $1, key: "\($0)") }
        return WebPage(
            title: "Overview", tab: .you, isSecret: true,
            body: [
                heading("Overview", context, current: "/admin"), statistics.openReports > 0 ? .note(waiting) : nil,
                try NextSteps.panel(context), .element("dl", style: "tiles", HTML(tiles)),
                "<h2>Who stores the most</h2>", .alert(), .list(largest, style: "notices ledger"),
                .hint("History is earlier revisions, and replies kept for a retry. Dropping it changes no whistle."),
            ])
    }

    private static func usage(of account: Account, key: String) -> HTML {
        let drop: HTML = .action(
            "Drop history\(unseen: " of " + account.name)", to: "/admin/drop-history", id: "drop-\(key)",
            fields: ["subject": account.name])
        let hasHistory: Bool = account.historyBytes ?? 0 > 0
        return [.entry(.person(account.name), facts: ["\(account.usageText)"]), hasHistory ? drop : nil]
    }
}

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

    static func tabs(_ context: PageContext) -> HTML {
        let moderating: [(String, String)] = [
            ("/admin/reports", "Reports"), ("/admin/log?show=standing", "Hidden"), ("/admin/log", "Log"),
        ]
        let all: [(String, String)] =
            (context.requestContext.account?.role == .admin
                ? [
                    ("/admin", "Overview"), ("/admin/users", "People"), ("/admin/site", "Site"),
                    ("/tunes", "Tunebooks"),
                ] : [])
            + moderating
        return Fragment.tabs(
            "Administration", all.map { ($0, $1, $0 == context.address(changing: ["after": nil, "saved": nil])) })
    }

    private static func dashboard(_ context: PageContext) throws -> WebPage {
        let statistics: Statistics = try context.ask(GetStatistics())
        let tiles: [HTML] = statistics.lines.map {
            "<div class=\"panel\"><dt>\($0.label)</dt><dd><strong>\($0.figure)</strong><span class=\"meta\">\($0.detail)</span></dd></div>"
        }
        let waiting: HTML =
            "<p class=\"note\"><a href=\"/admin/reports\">\(counted(statistics.openReports, "report is", "reports are")) waiting.</a></p>"
        let largest: [HTML] = (statistics.largestAccounts ?? []).enumerated().map { usage(of: $1, key: "\($0)") }
        return WebPage(
            title: "Overview", tab: .you, isSecret: true,
            body: """
                <h1>Overview</h1>\(tabs(context))\(if: statistics.openReports > 0, waiting)<dl class="tiles">\(tiles)</dl>
                <h2>Who stores the most</h2><p class="alert" role="alert"></p><ul class="notices ledger">\(largest)</ul>
                <p class="hint">History is earlier revisions, and replies kept for a retry. Dropping it changes no whistle.</p>
                """)
    }

    private static func usage(of account: Account, key: String) -> HTML {
        let drop: HTML = Fragment.button(
            "Drop history<span class=\"unseen\"> of \(account.name)</span>", to: "/admin/drop-history",
            id: "drop-\(key)",
            style: "small", fields: ["subject": account.name])
        return """
            <li><p>\(Fragment.person(account.name))<br><span class="meta">\(account.usageText)</span></p>\(if: account.historyBytes ?? 0 > 0, drop)</li>
            """
    }
}

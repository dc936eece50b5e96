import WhistleHTTP
import WhistleKit

/// The dashboard, and the accounts.
enum AdminPages {
    static let endpoints: [Endpoint] = [
        Endpoint("GET", "/admin") { visit in
            try visit.answer(.read) {
                guard visit.account?.role != .moderator else {
                    return HTTPResponse(303, headers: [("Location", "/admin/reports")])
                }
                return try Screen(visit).respond(with: dashboard(Screen(visit)))
            }
        },
        .page("/admin/users") { try users($0) },
        .action("/admin/role") { screen in
            try screen.ask(SetRole(of: screen.typed["subject"] ?? "", to: Role(rawValue: screen.typed["role"] ?? "")))
            return "/admin/users"
        },
        .action("/admin/drop-history") { screen in
            try screen.ask(DropHistory(of: screen.typed["subject"] ?? ""))
            return "/admin"
        },
        .action("/admin/uninvite") { screen in
            try screen.ask(RevokeInvitation(Int(screen.typed["invitation"] ?? "") ?? 0))
            return "/admin/users"
        },
        // The link is a secret, so it comes in the reply and not in an address.
        Endpoint("POST", "/admin/invite") { visit in
            try visit.spend(.write)
            return try visit.answer(.write) {
                let screen: Screen = Screen(visit)
                return try screen.respond(with: users(screen, link: visit.origin + screen.ask(Invite()).path))
            }
        },
    ]

    static func tabs(_ screen: Screen) -> HTML {
        let moderating: [(String, String)] = [
            ("/admin/reports", "Reports"), ("/admin/log?show=standing", "Hidden"), ("/admin/log", "Log"),
        ]
        let all: [(String, String)] =
            (screen.visit.account?.role == .admin
                ? [("/admin", "Overview"), ("/admin/users", "People"), ("/tunes", "Tunebooks")] : [])
            + moderating
        return Piece.tabs("Administration", all.map { ($0, $1, $0 == screen.address(changing: ["after": nil])) })
    }

    private static func dashboard(_ screen: Screen) throws -> WebPage {
        let statistics: Statistics = try screen.ask(GetStatistics())
        let tiles: [HTML] = statistics.lines.map {
            "<div class=\"panel\"><dt>\($0.label)</dt><dd><strong>\($0.figure)</strong><span class=\"meta\">\($0.detail)</span></dd></div>"
        }
        let waiting: HTML =
            "<p class=\"note\"><a href=\"/admin/reports\">\(counted(statistics.openReports, "report is", "reports are")) waiting.</a></p>"
        let largest: [HTML] = (statistics.largestAccounts ?? []).enumerated().map { usage(of: $1, key: "\($0)") }
        return WebPage(
            title: "Overview", tab: .you, isSecret: true,
            body: """
                <h1>Overview</h1>\(tabs(screen))\(if: statistics.openReports > 0, waiting)<dl class="tiles">\(tiles)</dl>
                <h2>Who stores the most</h2><p class="alert" role="alert"></p><ul class="notices ledger">\(largest)</ul>
                <p class="hint">History is earlier revisions, and replies kept for a retry. Dropping it changes no whistle.</p>
                """)
    }

    private static func usage(of account: Account, key: String) -> HTML {
        let drop: HTML = Piece.button(
            "Drop history<span class=\"unseen\"> of \(account.name)</span>", to: "/admin/drop-history",
            id: "drop-\(key)",
            style: "small", fields: ["subject": account.name])
        return """
            <li><p>\(Piece.person(account.name))<br><span class="meta">\(account.usageText)</span></p>\(if: account.historyBytes ?? 0 > 0, drop)</li>
            """
    }

    private static func users(_ screen: Screen, link: String? = nil) throws -> WebPage {
        let page: Page<Account> = try screen.page(of: ListUsers())
        let invitations: [HTML] = try screen.ask(ListInvitations()).items.map { invitation in
            let revoke: HTML = Piece.button(
                "Revoke<span class=\"unseen\"> invitation \(invitation.id)</span>", to: "/admin/uninvite",
                id: "revoke-\(invitation.id)", style: "small",
                fields: ["invitation": "\(invitation.id)"])
            return
                "<li><p>From \(words: invitation.madeBy), \(Piece.time(invitation.createdAt))<br><span class=\"meta\">Until \(invitation.expiresAt.isoText.prefix(10))</span></p>\(revoke)</li>"
        }
        let made: HTML = """
            \(with: link, { "<p class=\"hint\">One person can sign up with this. It is shown only now.</p><div class=\"row\"><input readonly value=\"\($0)\" aria-label=\"The invitation\"><button type=\"button\" class=\"js-only\" data-copy=\"\($0)\">Copy link</button></div>" })
            """
        return WebPage(
            title: "People", tab: .you, isSecret: true,
            body: """
                <h1>People</h1>\(tabs(screen))<p class="alert" role="alert"></p>
                <ul class="notices ledger">\(page.items.enumerated().map { row($1, key: "\($0)", screen) })</ul>\(screen.pager(next: page.next, words: ("First", "More")))
                <div class="panel" id="invitations"><h2>Invitations</h2><p class="hint">Sign-up is \(screen.hosting.signUp == .invite ? "by invitation" : screen.hosting.signUp.rawValue).</p>
                \(made)\(if: link == nil && !invitations.isEmpty, "<ul class=\"notices ledger\">\(invitations)</ul>")
                <form class="row" method="post" action="/admin/invite#invitations"><button>Make an invitation</button></form></div>
                """)
    }

    private static func row(_ account: Account, key: String, _ screen: Screen) -> HTML {
        let whom: HTML = "<span class=\"unseen\"> \(account.name)</span>"
        let ban: HTML =
            account.isBanned
            ? ModerationPages.button("Unban\(whom)", "unban", account.name, key: key, screen)
            : ModerationPages.banLink(account.name)
        let labels: HTML =
            "\(if: account.isBanned, " <span class=\"label quiet\">Banned</span>")\(if: account.isRemoved, " <span class=\"label quiet\">Removed</span>")"
        return """
            <li><p>\(Piece.person(account.name))\(labels)<br><span class="meta">\(ByteCount.text(account.usedBytes))\(with: account.joinedAt, { " · joined \(Piece.time($0))" })</span></p>
            <form class="row" method="post" action="/admin/role" data-in-place>\(Piece.hidden("subject", account.name))
            <select name="role" aria-label="The role of \(account.name)">\(Piece.options(Role.all.map { ($0.rawValue, $0.rawValue) }, selected: account.role.rawValue))</select>
            <button class="small" id="role-\(key)">Set<span class="unseen"> the role of</span>\(whom)</button></form>\(if: account.role != .admin, ban)</li>
            """
    }
}

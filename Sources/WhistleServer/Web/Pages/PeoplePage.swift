import WhistleHTTP
import WhistleKit

/// The accounts and the invitations, for an administrator.
enum PeoplePage {
    static let endpoints: [Endpoint] = [
        .page("/admin/users") { try render($0) },
        .action("/admin/role") { context in
            try context.ask(
                SetRole(of: context.typed["subject"] ?? "", to: Role(rawValue: context.typed["role"] ?? "")))
            return "/admin/users"
        },
        .action("/admin/shut-out") { context in
            try context.ask(RemoveUser(context.typed["subject"] ?? ""))
            return "/admin/users"
        },
        .action("/admin/uninvite") { context in
            try context.ask(RevokeInvitation(Int(context.typed["invitation"] ?? "") ?? 0))
            return "/admin/users"
        },
        .showingSecret("/admin/invite") { context in
            var request = Invite()
            request.uses = context.typed["uses"].map { Int($0) ?? 0 }
            request.seconds = context.typed["days"].map { (Double($0) ?? 0) * 86400 }
            request.channel = context.typed["channel"]
            let link: String = try context.requestContext.origin + context.ask(request).path
            return try render(
                context,
                made: """
                    <h2>An invitation to \(words: context.policy.name)</h2>\(Fragment.scannableLink(link, label: "The invitation"))
                    <p class="hint">\(counted(request.uses ?? 1, "person", "people")) can join with it. It is shown only now.</p>
                    """)
        },
        .showingSecret("/admin/recover") { context in
            let name: String = context.typed["subject"] ?? ""
            let link: String = try context.requestContext.origin + context.ask(IssueRecoveryLink(for: name)).path
            return try render(
                context,
                made: """
                    <h2>A way back for \(words: name)</h2>\(Fragment.scannableLink(link, label: "The recovery link"))
                    <p class="hint">Give it only to them. It works once, within three days. Using it ends their other logins and \
                    their password, and their account will always show that you made it.</p>
                    """)
        },
    ]

    private static func render(_ context: PageContext, made: HTML? = nil) throws -> WebPage {
        let page: Page<Account> = try context.page(of: ListUsers())
        return WebPage(
            title: "People", tab: .you, isSecret: true,
            body: """
                <h1>People</h1>\(AdminPages.tabs(context))\(with: made, { "<div class=\"panel\">\($0)</div>" })\(try invitations(context))
                <p class="alert" role="alert"></p><ul class="notices ledger">\(page.items.enumerated().map { row($1, key: "\($0)", context) })</ul>
                \(context.pager(next: page.next, words: ("First", "More")))
                """)
    }

    private static func invitations(_ context: PageContext) throws -> HTML {
        let open: [HTML] = try context.ask(ListInvitations()).items.map { invitation in
            let revoke: HTML = Fragment.button(
                "Revoke<span class=\"unseen\"> invitation \(invitation.id)</span>", to: "/admin/uninvite",
                id: "revoke-\(invitation.id)", style: "small", fields: ["invitation": "\(invitation.id)"])
            return """
                <li><p>\(counted(invitation.usesLeft ?? 1, "place")) left\(with: invitation.channel, { ", in #\(words: $0)" })<br>
                <span class="meta">From \(words: invitation.madeBy), until \(Fragment.day(invitation.expiresAt))</span></p>\(revoke)</li>
                """
        }
        let channels: [(String, String)] = try context.ask(ListChannels()).items
            .filter { $0.isPrivate ? $0.standing == .owner : $0.standing.isMember }.map { ($0.name, $0.name) }
        return """
            <div class="panel" id="invitations"><h2>Invitations</h2>
            <p class="hint">Sign-up is <a href="/admin/site">\(context.policy.signUp == .invite ? "by invitation" : context.policy.signUp.rawValue)</a>.</p>
            \(if: !open.isEmpty, "<ul class=\"notices ledger\">\(open)</ul>")<form method="post" action="/admin/invite">
            <div class="pair">\(context.field("People", name: "uses", value: "1", "type=\"number\" min=\"1\" max=\"10000\" required"))\
            \(context.field("Days", name: "days", value: "14", "type=\"number\" min=\"1\" max=\"366\" required"))</div>
            \(if: !channels.isEmpty, "<label class=\"field\"><span>A channel to join</span><select name=\"channel\">\(Fragment.options([("", "None")] + channels, selected: nil))</select></label>")
            <button>Make an invitation</button></form></div>
            """
    }

    private static func row(_ account: Account, key: String, _ context: PageContext) -> HTML {
        let whom: HTML = "<span class=\"unseen\"> \(account.name)</span>"
        let ban: HTML =
            account.isBanned
            ? ModerationPages.button("Unban\(whom)", "unban", account.name, key: key, context)
            : ModerationPages.banLink(account.name)
        // A ban leaves someone listening.
        let shutOut: HTML = ModerationPages.button(
            "End their logins\(whom)", "shut-out", account.name, key: key, context)
        let recover: HTML =
            "<form method=\"post\" action=\"/admin/recover\">\(Fragment.hidden("subject", account.name))<button class=\"small\">Locked out?\(whom)</button></form>"
        let labels: HTML =
            "\(if: account.isBanned, " <span class=\"label quiet\">Banned</span>")\(if: account.isRemoved, " <span class=\"label quiet\">Removed</span>")"
        return """
            <li><p>\(Fragment.person(account.name))\(labels)<br><span class="meta">\(ByteCount.text(account.usedBytes))\(with: account.joinedAt, { " · joined \(Fragment.time($0))" })</span></p>
            <form class="row" method="post" action="/admin/role" data-in-place>\(Fragment.hidden("subject", account.name))
            <select name="role" aria-label="The role of \(account.name)">\(Fragment.options(Role.all.map { ($0.rawValue, $0.rawValue) }, selected: account.role.rawValue))</select>
            <button class="small" id="role-\(key)">Set<span class="unseen"> the role of</span>\(whom)</button></form>\(if: account.role != .admin, ban)\(if: account.isBanned && !account.isRemoved, shutOut)
            \(if: account.name != context.requestContext.account?.name, recover)</li>
            """
    }
}

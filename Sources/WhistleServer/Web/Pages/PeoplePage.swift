import WhistleHTTP
import WhistleKit

/// The accounts, for an administrator.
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
        .showingSecret("/admin/recover") { context in
            let name: String = context.typed["subject"] ?? ""
            let link: String = try context.requestContext.siteAddress + context.ask(IssueRecoveryLink(for: name)).path
            let advice: HTML = .hint(
                """
                Give it only to them. It works once, within three days.
                Using it ends their other logins and their password, and their account will always show that you made it.
                """)
            let panel: HTML = .panel(
                "A way back for \(words: name)", [try .scannableLink(link, label: "The recovery link"), advice])
            return try render(context, recovery: panel)
        },
    ]

    static func render(_ context: PageContext, recovery: HTML? = nil) throws -> WebPage {
        let page: Page<Account> = try context.page(of: ListUsers())
        return WebPage(
            title: "People", tab: .you, isSecret: true,
            body: [
                AdminPages.heading("People", context, current: "/admin/users"), recovery,
                try InvitationPanel.html(context), .alert(),
                .list(page.items.enumerated().map { row($1, key: "\($0)", context) }, style: "notices ledger"),
                context.pager(next: page.next, words: ("First", "More")),
            ])
    }

    private static func row(_ account: Account, key: String, _ context: PageContext) -> HTML {
        let name: HTML = [
            .person(account.name), account.role == .member ? nil : .label("\(account.role)"),
            account.isBanned ? .label("Banned", style: "quiet") : nil,
            account.isRemoved ? .label("Removed", style: "quiet") : nil,
        ]
        let facts: [HTML?] = [
            "\(ByteCount.text(account.usedBytes))", account.joinedAt.map { "joined \(HTML.time($0))" },
        ]
        return [
            .entry(name, facts: facts),
            .folded(
                "Manage\(unseen: " " + account.name)", style: "manage", id: "manage-\(key)",
                .row(tools(account, key: key, context))),
        ]
    }

    private static func tools(_ account: Account, key: String, _ context: PageContext) -> HTML {
        let whom: HTML = "\(unseen: " " + account.name)"
        let subject: HTML = .hidden("subject", account.name)
        let roles: Choices = Role.all.map { ($0.rawValue, $0.rawValue) }
        let role: HTML = [
            subject, .select("role", spokenAs: "The role of \(account.name)", roles, selected: account.role.rawValue),
            .button("Set\(unseen: " the role of")\(whom)", style: "small", id: "role-\(key)"),
        ]
        let ban: HTML =
            account.isBanned
            ? ModerationPages.button("Unban\(whom)", "unban", account.name, key: key, context)
            : ModerationPages.banLink(account.name)
        // A ban leaves someone listening.
        let shutOut: HTML = ModerationPages.button(
            "End their logins\(whom)", "shut-out", account.name, key: key, context)
        let recover: HTML = .form(
            to: "/admin/recover", style: "", [subject, .button("Locked out?\(whom)", style: "small")])
        return [
            .formInPlace(to: "/admin/role", style: "row", role), account.role == .admin ? nil : ban,
            account.isBanned && !account.isRemoved ? shutOut : nil, account.name == context.ownName ? nil : recover,
        ]
    }
}

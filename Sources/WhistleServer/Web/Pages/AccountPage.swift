import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// One's own name, password and devices.
enum AccountPage {
    static let endpoints: [Endpoint] = [
        .page("/account") { try render($0) },
        .action("/account/password", cost: .login, retry: { try render($0) }) { context in
            try context.ask(SetPassword(context.typed["password"] ?? "", replacing: context.typed["current"]))
            return "/account?saved=password"
        },
        .action("/account/name", cost: .login, retry: { try render($0) }) { context in
            try context.ask(Rename(to: context.typed["name"] ?? ""))
            return "/account?saved=name"
        },
        .action("/account/findable") { context in
            try context.ask(SetFindable(context.typed["findable"] == "on"))
            return "/account#findable"
        },
        .page("/account/delete", delete),
        .action("/account/delete", retry: delete) { context in
            try context.ask(DeleteAccount(context.typed["name"] ?? ""))
            try context.requestContext.keepLogin(nil)
            return "/"
        },
        .showingSecret("/account/link") {
            try render(
                $0, link: $0.requestContext.siteAddress + $0.ask(IssueLoginLink(for: $0.ask(WhoAmI()).name)).path)
        },
    ]

    /// That an administrator's link has let someone into the reader's account.
    static func recoveries(_ context: PageContext, withinDays days: Double = .infinity) throws -> HTML {
        let all: [Recovery] = try context.ask(WhoAmI()).recoveries ?? []
        let notes: [HTML] = all.filter { Date().timeIntervalSince($0.usedAt) < days * 86400 }.map {
            .note(
                """
                A recovery link from \(words: $0.administrator ?? "an administrator") was used to log in as you: \(HTML.time($0.usedAt)).
                If you did not open that link yourself, someone else may have heard your private whistles.
                """)
        }
        return HTML(notes)
    }

    static func tabs(_ context: PageContext, current: String) -> HTML {
        var links: [(path: String, label: String)] = [
            ("/mine", "Mine"), ("/shared", "Shared"), ("/u/" + (context.ownName ?? "").percentEncoded, "Profile"),
            ("/account", "Account"),
        ]
        if context.isModerator {
            links.append(context.isAdministrator ? ("/admin", "Admin") : ("/admin/reports", "Reports"))
        }
        return .tabs("You", links, current: current)
    }

    @Sendable private static func delete(_ context: PageContext) throws -> WebPage {
        let doomed: DeleteAccount.Response = try context.ask(DeleteAccount(context.ask(WhoAmI()).name, dryRun: true))
        let whistles: String = "\(counted(doomed.whistles, "whistle")) (\(ByteCount.text(doomed.bytes)))"
        let form: HTML = .form(
            to: "/account/delete",
            [
                .paragraph(
                    """
                    Your \(whistles), \(counted(doomed.messages, "message")), guesses and votes will be gone for good.
                    Accepted answers stay without your name, and your channels pass to another member.
                    """),
                context.field(
                    "Type your name, \(words: doomed.name), to go ahead", name: "name", "required autocomplete=\"off\""),
                context.alert, .decision("Delete my account", style: "danger", or: "Keep it", back: "/account"),
            ])
        return WebPage(
            title: "Delete your account", tab: .you, isSecret: true, body: ["<h1>Delete your account?</h1>", form])
    }

    /// `link` and `feed` are addresses that have just been made.
    static func render(_ context: PageContext, link: String? = nil, feed: String? = nil) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "see your account", tab: .you, context) }
        let account: Account = try context.ask(WhoAmI())
        let saved: [String?: HTML] = [
            "password": .status("Your password is set."), "name": .status("Your name is changed."),
        ]
        let ban: HTML = .note("A moderator has banned this account. You can still download or delete what is yours.")
        let isProxied: Bool = context.requestContext.isLoggedInByProxy
        let quota: String = account.quota.map { " of \(ByteCount.text($0))" } ?? ""
        let usage: HTML = .metaLine(["You have used \(ByteCount.text(account.usedBytes))\(quota)."])
        return WebPage(
            title: "Account", tab: .you,
            body: try [
                "<h1>Account</h1>", tabs(context, current: "/account"), account.isBanned ? ban : nil,
                recoveries(context),
                saved[context.query("saved")], context.alert, isProxied ? nil : passwordForm(account),
                nameForm(account, context),
                NoticeDelivery.panels(context, account: account, feed: feed), findingPanel(account),
                deviceForm(link: link),
                .spread([usage, isProxied ? nil : .link("Log out", to: "/logout", style: "button")]),
                .paragraph(.link("Delete my account", to: "/account/delete", style: "plain")),
            ])
    }

    private static func passwordForm(_ account: Account) -> HTML {
        let purpose: HTML =
            account.hasPassword
            ? "Changing it logs you out everywhere else, and ends your guest links."
            : "You have none, so clearing this browser’s cookies would lock you out."
        return .form(
            to: "/account/password",
            [
                "<h2>Password</h2>", .hint(purpose),
                "<input hidden autocomplete=\"username\" value=\"\(account.name)\">",
                account.hasPassword ? .password("Current password", name: "current") : nil,
                .password("New password <small>8 characters or more</small>", name: "password", isNew: true),
                .button("Set password", style: account.hasPassword ? "" : "primary"),
            ])
    }

    private static func nameForm(_ account: Account, _ context: PageContext) -> HTML {
        let field: HTML = context.nameField(
            "What people see", name: "name", value: account.name, completing: "nickname")
        return .form(to: "/account/name", ["<h2>Name</h2>", field, .button("Change name")])
    }

    private static func findingPanel(_ account: Account) -> HTML {
        let state: String = account.isFindable ? "can" : "cannot"
        let change: HTML = .action(
            account.isFindable ? "Stop being found" : "Let people find me", to: "/account/findable", id: "find-me",
            style: "",
            fields: ["findable": account.isFindable ? "off" : "on"])
        return .panel(
            "Being found", id: "findable",
            [
                .hint("People \(state) find you by name, to share a whistle with you or invite you to a channel."),
                change, .alert(),
            ])
    }

    private static func deviceForm(link: String?) throws -> HTML {
        let made: HTML? = try link.map {
            [
                .hint("Open this on the other device. It works once, within three days, for whoever has it."),
                try .scannableLink($0, label: "Your login link"),
            ]
        }
        let offer: HTML = [.hint("Log in there without a password."), .button("Make a login link")]
        return .form(to: "/account/link#device", id: "device", ["<h2>Another device</h2>", made ?? offer])
    }
}

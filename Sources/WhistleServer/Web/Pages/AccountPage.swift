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
            try render($0, link: $0.requestContext.origin + $0.ask(IssueLoginLink(for: $0.ask(WhoAmI()).name)).path)
        },
    ]

    /// That an administrator's link has let someone into the reader's account.
    static func recoveries(_ context: PageContext, withinDays days: Double = .infinity) throws -> [HTML] {
        try (context.ask(WhoAmI()).recoveries ?? []).filter { Date().timeIntervalSince($0.usedAt) < days * 86400 }.map {
            """
            <p class="note">A recovery link from \(words: $0.administrator ?? "an administrator") was used to log in as you: \(Fragment.time($0.usedAt)). \
            If you did not open that link yourself, someone else may have heard your private whistles.</p>
            """
        }
    }

    static func tabs(_ context: PageContext, current: String) -> HTML {
        let own: [(String, String)] = [
            ("/mine", "Mine"), ("/shared", "Shared"),
            ("/u/" + (context.requestContext.account?.name ?? "").percentEncoded, "Profile"), ("/account", "Account"),
        ]
        let duties: [Role?: (String, String)] = [
            .admin: ("/admin", "Admin"), .moderator: ("/admin/reports", "Reports"),
        ]
        return Fragment.tabs(
            "You",
            (own + [duties[context.requestContext.account?.role]].compactMap { $0 }).map { ($0, $1, $0 == current) })
    }

    @Sendable private static func delete(_ context: PageContext) throws -> WebPage {
        let doomed: DeleteAccount.Response = try context.ask(DeleteAccount(context.ask(WhoAmI()).name, dryRun: true))
        return WebPage(
            title: "Delete your account", tab: .you, isSecret: true,
            body: """
                <h1>Delete your account?</h1><form class="panel" method="post" action="/account/delete">
                <p>Your \(counted(doomed.whistles, "whistle")) (\(ByteCount.text(doomed.bytes))), \(counted(doomed.messages, "message")), guesses and votes \
                will be gone for good. Accepted answers stay without your name, and your channels pass to another member.</p>
                \(context.field("Type your name, \(words: doomed.name), to go ahead", name: "name", "required autocomplete=\"off\""))\(context.alert)
                <div class="row"><button class="danger">Delete my account</button><a class="button" href="/account">Keep it</a></div></form>
                """)
    }

    private static let currentPassword: HTML = """
        <label class="field"><span>Current password</span><input type="password" name="current" required autocomplete="current-password"></label>
        """

    static func render(_ context: PageContext, link: String? = nil, feed: String? = nil) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "see your account", tab: .you, context) }
        let account: Account = try context.ask(WhoAmI())
        let saved: String? = ["password": "Your password is set.", "name": "Your name is changed."][
            context.query("saved") ?? ""]
        let purpose: HTML =
            account.hasPassword
            ? "Changing it logs you out everywhere else."
            : "You have none, so clearing this browser’s cookies would lock you out."
        let device: HTML =
            try link.map {
                try """
                <p class="hint">Open this on the other device. It works once, within three days, for whoever has it.</p>
                \(Fragment.scannableLink($0, label: "Your login link"))
                """
            } ?? "<p class=\"hint\">Log in there without a password.</p><button>Make a login link</button>"
        return WebPage(
            title: "Account", tab: .you,
            body: """
                <h1>Account</h1>\(tabs(context, current: "/account"))
                \(if: account.isBanned, "<p class=\"note\">A moderator has banned this account. You can still download or delete what is yours.</p>")
                \(try recoveries(context))\(with: saved, { "<p class=\"note\" role=\"status\">\($0)</p>" })\(context.alert)
                <form class="panel" method="post" action="/account/password"><h2>Password</h2><p class="hint">\(purpose)</p>
                <input hidden autocomplete="username" value="\(account.name)">\(if: account.hasPassword, currentPassword)
                <label class="field"><span>New password <small>8 characters or more</small></span>\
                <input type="password" name="password" required minlength="8" autocomplete="new-password"></label>
                <button\(if: !account.hasPassword, " class=\"primary\"")>Set password</button></form>
                <form class="panel" method="post" action="/account/name"><h2>Name</h2>
                \(context.field("What people see", name: "name", value: account.name, "required maxlength=\"40\" autocomplete=\"nickname\""))
                <button>Change name</button></form>
                \(try NoticeDelivery.panels(context, account: account, feed: feed))
                <section class="panel" id="findable"><h2>Being found</h2>
                <p class="hint">People \(account.isFindable ? "can" : "cannot") find you by name, to share a whistle with you or invite you to a channel.</p>
                \(Fragment.button(account.isFindable ? "Stop being found" : "Let people find me", to: "/account/findable", id: "find-me", fields: ["findable": account.isFindable ? "off" : "on"]))
                <p class="alert" role="alert"></p></section>
                <form class="panel" id="device" method="post" action="/account/link#device"><h2>Another device</h2>\(device)</form>
                <div class="heading"><p class="meta">You have used \(ByteCount.text(account.usedBytes))\(with: account.quota, { " of \(ByteCount.text($0))" }).</p>
                <a class="button" href="/logout">Log out</a></div><p><a class="plain" href="/account/delete">Delete my account</a></p>
                """)
    }
}

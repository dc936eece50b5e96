import WhistleHTTP
import WhistleKit

/// Ways in and out.
enum LoginPages {
    static let endpoints: [Endpoint] = [
        .page("/login", login), .page("/signup", signup), .page("/logout", logout),
        .action("/login", cost: .login, retry: login) { context in
            let login: Login =
                try context.typed["code"].map { try context.ask(UseLoginLink(code: $0)) }
                ?? context.ask(LogIn(context.typed["name"] ?? "", password: context.typed["password"] ?? ""))
            try context.requestContext.keepLogin(login.token)
            return context.next ?? "/mine"
        },
        .action("/signup", cost: .login, retry: signup) { context in
            if let name: String = context.requestContext.account?.name,
                name.folded != context.typed["nickname"]?.trimmed.folded
            {
                throw Problem(
                    .conflict, "This browser has meanwhile logged in as \(name).", hint: "Load the page again.")
            }
            let invitation: Invitation? = context.typed["invitation"].flatMap {
                try? context.ask(GetInvitation(code: $0))
            }
            if !context.isSignedIn {
                var request = SignUp(context.typed["nickname"] ?? "", invitation: context.typed["invitation"])
                request.attempt = context.typed["attempt"]
                try context.requestContext.keepLogin(context.ask(request).token)
            }
            return context.next ?? invitation?.channelPath ?? "/"
        },
        .action("/invitation") { try $0.ask(AcceptInvitation(code: $0.typed["invitation"] ?? "")).channelPath ?? "/" },
        .action("/logout") { context in
            if context.isSignedIn { try context.ask(LogOut(everywhere: context.typed["everywhere"] != nil)) }
            try context.requestContext.keepLogin(nil)
            return "/"
        },
    ]

    /// What a passer-by sees of a page that is about them. `purpose` completes "Log in to …".
    static func invitation(to purpose: String, tab: WebPage.Tab, _ context: PageContext) -> WebPage {
        let join: HTML =
            "<a class=\"button\" href=\"/signup\(Parameters([("next", context.here)]).queryText)\">Pick a nickname</a>"
        return WebPage(
            title: "Log in", tab: tab,
            body: """
                <div class="empty">\(Icon.person.html)<h1>Log in to \(purpose)</h1>
                <p class="row"><a class="button primary" href="\(context.loginPath)">Log in</a>\(if: context.policy.signUp == .open, join)</p></div>
                """)
    }

    /// For someone about to give up the only way into their account.
    private static func warning(_ context: PageContext) throws -> HTML {
        guard context.isSignedIn, case let account = try context.ask(WhoAmI()), !account.hasPassword else { return "" }
        return """
            <p class="note">You are logged in as <strong>\(words: account.name)</strong>, with no password. To get back in you would need \
            another device or a link from the host. <a href="/account">Set a password first</a>.</p>
            """
    }

    /// Opening a link only shows a button, so that a chat app's preview of it does not use it up.
    @Sendable private static func login(_ context: PageContext) throws -> WebPage {
        let code: String? = context.query("code")
        let fields: HTML = """
            \(context.field("Name", name: "name", "required autocomplete=\"username\" autocapitalize=\"none\""))
            <label class="field"><span>Password</span><input type="password" name="password" required autocomplete="current-password"></label>
            """
        let join: String = "/signup" + Parameters(context.next.map { [("next", $0)] } ?? []).queryText
        return WebPage(
            title: "Log in", tab: .you, isSecret: true,
            body: try """
            <div class="narrow"><h1>Log in</h1>\(warning(context))\(if: context.requestContext.isShutOut, "<p>\(words: context.policy.name) is for its members. To join, open an invitation from its host.</p>")
            <form class="panel" method="post" action="/login">\(Fragment.hidden("next", context.next))\(Fragment.hidden("code", code))
            \(code == nil ? fields : "<p>This link logs you in on this device. It works once.</p>")
            \(context.alert)<button class="primary wide">Log in</button></form>
            \(if: code == nil, "<p class=\"hint\">No password? Make a login link on a device where you are logged in, or ask an administrator for one.</p>")
            \(if: code == nil && context.policy.signUp == .open, "<p>New here? <a href=\"\(join)\">Pick a nickname</a>.</p>")</div>
            """)
    }

    @Sendable private static func signup(_ context: PageContext) throws -> WebPage {
        let code: String? = context.typed["invitation"] ?? context.query("invitation")
        func page(_ heading: HTML, _ body: HTML) -> WebPage {
            WebPage(
                title: "Join", tab: .you, isSecret: true, body: "<div class=\"narrow\"><h1>\(heading)</h1>\(body)</div>"
            )
        }
        var invitation: Invitation?
        do {
            invitation = try code.map { try context.ask(GetInvitation(code: $0)) }
        } catch let problem as Problem where problem.code == .unauthenticated {
            guard context.policy.signUp == .open else {
                return page(
                    "This invitation is spent",
                    "<p class=\"note\">\(problem.forTheWeb) If you have joined already, <a href=\"/login\">log in</a>.</p>"
                )
            }
        }
        let greeting: HTML = """
            \(if: code?.nonEmpty != nil && invitation == nil, "<p class=\"note\">This invitation is spent. You can join without one, but not its channel.</p>")\
            \(with: invitation, { "<p>\(words: $0.madeBy) invites you to \(words: context.policy.name)\(with: $0.channel, { ", and to its channel \(words: $0)" }).</p>" })\
            \(with: invitation == nil ? nil : context.policy.description, { "<p class=\"hint\" dir=\"auto\">\($0)</p>" })
            """
        if let name: String = context.requestContext.account?.name {
            let join: HTML =
                "<form method=\"post\" action=\"/invitation\">\(Fragment.hidden("invitation", code))<button class=\"primary wide\">Join the channel</button></form>"
            return page(
                "Join in",
                "\(greeting)<p class=\"note\">You are already here, as \(Fragment.person(name)).</p>\(if: invitation?.channel != nil, join)"
            )
        }
        let form: HTML = """
            \(greeting)<form class="panel" method="post" action="/signup">\(Fragment.hidden("next", context.next))\(Fragment.hidden("invitation", code))
            \(context.nicknameField)\(context.alert)<button class="primary wide">Join</button></form>
            """
        let isInvited: Bool = invitation != nil && context.policy.signUp == .invite
        return page("Join in", (isInvited ? nil : context.membersOnly) ?? form)
    }

    @Sendable private static func logout(_ context: PageContext) throws -> WebPage {
        WebPage(
            title: "Log out", tab: .you,
            body: try """
            <div class="narrow"><h1>Log out?</h1>\(warning(context))<form class="panel" method="post" action="/logout" >
            <div class="choices"><label><input type="checkbox" name="everywhere">On every device</label></div>
            <div class="row"><button class="primary">Log out</button><a class="button" href="/account">Stay</a></div></form></div>
            """)
    }
}

extension Invitation {
    fileprivate var channelPath: String? { channel.map { "/c/" + $0.percentEncoded } }
}

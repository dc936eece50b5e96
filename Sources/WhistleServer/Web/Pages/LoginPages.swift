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
            if let name: String = context.ownName,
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
        let join: HTML = .link(
            "Pick a nickname", to: "/signup" + Parameters([("next", context.here)]).queryText, style: "button")
        let buttons: HTML = [
            .link("Log in", to: context.loginPath, style: "button primary"),
            context.policy.signUp == .open ? join : nil,
        ]
        return WebPage(
            title: "Log in", tab: tab, body: .announcement("Log in to \(purpose)", icon: .person, buttons: buttons))
    }

    private static func narrowPage(_ title: String, heading: String, isSecret: Bool = true, _ body: HTML) -> WebPage {
        WebPage(
            title: title, tab: .you, isSecret: isSecret,
            body: .element("div", style: "narrow", ["<h1>\(heading)</h1>", body]))
    }

    /// For someone about to give up the only way into their account.
    private static func warning(_ context: PageContext) throws -> HTML? {
        guard context.isSignedIn, case let account = try context.ask(WhoAmI()), !account.hasPassword else { return nil }
        return .note(
            """
            You are logged in as <strong>\(words: account.name)</strong>, with no password.
            To get back in you would need another device or a link from the host. <a href="/account">Set a password first</a>.
            """)
    }

    private static func reachingTheHost(_ context: PageContext) -> HTML {
        context.policy.contact.map { .paragraph("To reach the host: <strong>\(words: $0)</strong>") }
            ?? .hint("Whoever told you of this site can put you in touch with its host.")
    }

    /// Opening a link only shows a button, so that a chat app's preview of it does not use it up.
    @Sendable private static func login(_ context: PageContext) throws -> WebPage {
        let code: String? = context.query("code")
        let credentials: HTML = [
            context.field("Name", name: "name", "required autocomplete=\"username\" autocapitalize=\"none\""),
            .password("Password", name: "password"),
        ]
        let form: HTML = .form(
            to: "/login",
            [
                .hidden("next", context.next), .hidden("code", code),
                code == nil ? credentials : .paragraph("This link logs you in on this device. It works once."),
                context.alert, .button("Log in", style: "primary wide"),
            ])
        let closed: HTML = .paragraph(
            "\(words: context.policy.name) is for its members. To join, open an invitation from its host.")
        return narrowPage(
            "Log in", heading: "Log in",
            [
                try warning(context), context.requestContext.isShutOut ? closed : nil, form,
                code == nil ? otherWaysIn(context) : nil, reachingTheHost(context),
            ])
    }

    private static func otherWaysIn(_ context: PageContext) -> HTML {
        let join: HTML = .link(
            "Pick a nickname", to: "/signup" + Parameters(context.next.map { [("next", $0)] } ?? []).queryText)
        return [
            .hint("No password? Make a login link on a device where you are logged in, or ask the host for one."),
            context.policy.signUp == .open ? .paragraph("New here? \(join).") : nil,
        ]
    }

    @Sendable private static func signup(_ context: PageContext) throws -> WebPage {
        let code: String? = context.typed["invitation"] ?? context.query("invitation")
        var invitation: Invitation?
        do {
            invitation = try code.map { try context.ask(GetInvitation(code: $0)) }
        } catch let problem as Problem where problem.code == .unauthenticated {
            guard context.policy.signUp == .open else {
                let advice: HTML = .note(
                    "\(problem.forTheWeb) If you have joined already, <a href=\"/login\">log in</a>.")
                return narrowPage("Join", heading: "This invitation is spent", [advice, reachingTheHost(context)])
            }
        }
        let spent: HTML = .note("This invitation is spent. You can join without one, but not its channel.")
        let greeting: HTML? = invitation.map { welcome(with: $0, context) } ?? (code?.nonEmpty == nil ? nil : spent)
        if let name: String = context.ownName {
            let join: HTML = .form(
                to: "/invitation", style: "",
                [.hidden("invitation", code), .button("Join the channel", style: "primary wide")])
            let known: HTML = .note("You are already here, as \(HTML.person(name)).")
            return narrowPage("Join", heading: "Join in", [greeting, known, invitation?.channel == nil ? nil : join])
        }
        let fields: HTML = [
            .hidden("next", context.next), .hidden("invitation", code), context.nicknameField(), context.alert,
            .button("Join", style: "primary wide"),
        ]
        let isInvited: Bool = invitation != nil && context.policy.signUp == .invite
        let refusal: HTML? = isInvited ? nil : context.membersOnly.map { [$0, reachingTheHost(context)] }
        return narrowPage("Join", heading: "Join in", refusal ?? [greeting, .form(to: "/signup", fields)])
    }

    private static func welcome(with invitation: Invitation, _ context: PageContext) -> HTML {
        let channel: HTML? = invitation.channel.map { ", and to its channel \(words: $0)" }
        return [
            .paragraph("\(words: invitation.madeBy) invites you to \(words: context.policy.name)\(channel)."),
            context.policy.description.map { .quotation($0, style: "hint") },
        ]
    }

    @Sendable private static func logout(_ context: PageContext) throws -> WebPage {
        let fields: HTML = [
            .checkbox("On every device", name: "everywhere"), .decision("Log out", or: "Stay", back: "/account"),
        ]
        return narrowPage(
            "Log out", heading: "Log out?", isSecret: false, [try warning(context), .form(to: "/logout", fields)])
    }
}

extension Invitation {
    fileprivate var channelPath: String? { channel.map(Channel.path(of:)) }
}

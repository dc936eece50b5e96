import WhistleHTTP
import WhistleKit

/// Ways in and out.
enum LoginPages {
    static let endpoints: [Endpoint] = [
        .page("/login", login), .page("/signup", signup), .page("/logout", logout),
        .action("/login", cost: .login, retry: login) { screen in
            let login: Login =
                try screen.typed["code"].map { try screen.ask(UseLoginLink(code: $0)) }
                ?? screen.ask(LogIn(screen.typed["name"] ?? "", password: screen.typed["password"] ?? ""))
            try screen.visit.keepLogin(login.token)
            return screen.next ?? "/mine"
        },
        .action("/signup", cost: .login, retry: signup) { screen in
            if let name: String = screen.visit.account?.name, name.folded != screen.typed["nickname"]?.trimmed.folded {
                throw Problem(
                    .conflict, "This browser has meanwhile logged in as \(name).", hint: "Load the page again.")
            }
            if !screen.isSignedIn {
                var request: SignUp = SignUp(screen.typed["nickname"] ?? "", invitation: screen.typed["invitation"])
                request.attempt = screen.typed["attempt"]
                try screen.visit.keepLogin(screen.ask(request).token)
            }
            return screen.next ?? "/"
        },
        .action("/logout") { screen in
            if screen.isSignedIn { try screen.ask(LogOut(everywhere: screen.typed["everywhere"] != nil)) }
            try screen.visit.keepLogin(nil)
            return "/"
        },
    ]

    /// What a passer-by sees of a page that is about them. `purpose` completes "Log in to …".
    static func invitation(to purpose: String, tab: WebPage.Tab, _ screen: Screen) -> WebPage {
        let join: HTML =
            "<a class=\"button\" href=\"/signup\(Parameters([("next", screen.here)]).queryText)\">Pick a nickname</a>"
        return WebPage(
            title: "Log in", tab: tab,
            body: """
                <div class="empty">\(Icon.person.html)<h1>Log in to \(purpose)</h1>
                <p class="row"><a class="button primary" href="\(screen.loginPath)">Log in</a>\(if: screen.hosting.signUp == .open, join)</p></div>
                """)
    }

    /// For someone about to give up the only way into their account.
    private static func warning(_ screen: Screen) throws -> HTML {
        guard screen.isSignedIn, case let account = try screen.ask(WhoAmI()), !account.hasPassword else { return "" }
        return """
            <p class="note">You are logged in as <strong>\(words: account.name)</strong>, with no password. To get back in you would need \
            another device or a link from the host. <a href="/account">Set a password first</a>.</p>
            """
    }

    /// Opening a link only shows a button, so that a chat app's preview of it does not use it up.
    @Sendable private static func login(_ screen: Screen) throws -> WebPage {
        let code: String? = screen.query("code")
        let fields: HTML = """
            \(screen.field("Name", name: "name", "required autocomplete=\"username\" autocapitalize=\"none\""))
            <label class="field"><span>Password</span><input type="password" name="password" required autocomplete="current-password"></label>
            """
        let join: String = "/signup" + Parameters(screen.next.map { [("next", $0)] } ?? []).queryText
        return WebPage(
            title: "Log in", tab: .you, isSecret: true,
            body: try """
            <div class="narrow"><h1>Log in</h1>\(warning(screen))
            <form class="panel" method="post" action="/login">\(Piece.hidden("next", screen.next))\(Piece.hidden("code", code))
            \(code == nil ? fields : "<p>This link logs you in on this device. It works once.</p>")
            \(screen.alert)<button class="primary wide">Log in</button></form>
            \(if: code == nil, "<p class=\"hint\">No password? Make a login link on a device where you are logged in, or ask the host for one.</p>")
            \(if: code == nil && screen.hosting.signUp == .open, "<p>New here? <a href=\"\(join)\">Pick a nickname</a>.</p>")</div>
            """)
    }

    @Sendable private static func signup(_ screen: Screen) throws -> WebPage {
        let invitation: String? = screen.typed["invitation"] ?? screen.query("invitation")
        let form: HTML = """
            <form class="panel" method="post" action="/signup">\(Piece.hidden("next", screen.next))\(Piece.hidden("invitation", invitation))
            \(screen.nicknameField)\(screen.alert)<button class="primary wide">Join</button></form>
            """
        let already: HTML? = screen.visit.account.map {
            "<p class=\"note\">You are already here, as \(Piece.person($0.name)).</p>"
        }
        let isInvited: Bool = invitation != nil && screen.hosting.signUp == .invite
        return WebPage(
            title: "Join", tab: .you, isSecret: true,
            body:
                "<div class=\"narrow\"><h1>Join in</h1>\(already ?? (isInvited ? nil : screen.membersOnly) ?? form)</div>"
        )
    }

    @Sendable private static func logout(_ screen: Screen) throws -> WebPage {
        WebPage(
            title: "Log out", tab: .you,
            body: try """
            <div class="narrow"><h1>Log out?</h1>\(warning(screen))<form class="panel" method="post" action="/logout" >
            <div class="choices"><label><input type="checkbox" name="everywhere">On every device</label></div>
            <div class="row"><button class="primary">Log out</button><a class="button" href="/account">Stay</a></div></form></div>
            """)
    }
}

import WhistleHTTP
import WhistleKit

struct WebPage {
    enum Tab { case ask, browse, guess, channels, inbox, you, none }

    let title: String
    var tab: Tab = .none
    /// For a page whose address is a secret: search engines are told to leave it, and no link on it gives it away.
    var isSecret: Bool = false
    /// The script that it needs beside the one that every page has.
    var script: String?
    var head: HTML = ""
    /// Whether it uses all of a desktop's width.
    var isWide: Bool = false
    let body: HTML
}

extension HTTPResponse {
    private static let policy: String = """
        default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self' blob:; \
        connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'
        """

    init(_ status: Int = 200, html: HTML, isSecret: Bool) {
        let headers: Headers = [
            ("Content-Type", "text/html; charset=utf-8"), ("Cache-Control", "no-store"),
            ("Content-Security-Policy", HTTPResponse.policy),
            ("Referrer-Policy", isSecret ? "no-referrer" : "same-origin"),
        ]
        self.init(status, headers: headers + (isSecret ? [("X-Robots-Tag", "noindex")] : []), body: .bytes(html.bytes))
    }
}

extension WebPage {
    func response(_ status: Int = 200, to context: RequestContext, unread: Int) -> HTTPResponse {
        let siteName: String = context.policy.name
        let tabs: HTML? = context.isShutOut ? nil : navigation(isSignedIn: context.account != nil, unread: unread)
        let footer: HTML? =
            context.isShutOut ? nil : .element("footer", .link("About \(words: siteName)", to: "/about"))
        let html: HTML = """
            <!doctype html>
            <html lang="en">
            <head>\(wholeHead(siteName: siteName))</head>
            <body\("data-account", is: context.account.map { String($0.number) })>
            <a class="skip" href="#main">Skip to the content</a>
            <header class="masthead">\(brand(siteName))\(tabs)</header>
            <main id="main"\("class", is: isWide ? "roomier" : nil)>\(body)</main>
            \(footer)
            <p id="announcer" class="unseen" role="status"></p>
            </body>
            </html>
            """
        return HTTPResponse(status, html: html, isSecret: isSecret)
    }

    private func wholeHead(siteName: String) -> HTML {
        let styles: [HTML] = ["base.css", "parts.css", "sound.css", "talk.css"].map(StaticFiles.styleSheet)
        let scripts: [HTML] = ["app.js", script].compactMap { $0 }.map(StaticFiles.script)
        let robots: HTML? = isSecret ? "<meta name=\"robots\" content=\"noindex\">" : nil
        return """
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
            <title>\(title) · \(siteName)</title>
            <meta name="color-scheme" content="light dark">
            <meta name="theme-color" content="#faf6ee" media="(prefers-color-scheme: light)">
            <meta name="theme-color" content="#121b1c" media="(prefers-color-scheme: dark)">
            <link rel="icon" href="\(StaticFiles.path("icon.svg"))">
            <link rel="apple-touch-icon" href="\(StaticFiles.path("icon-192.png"))">
            <link rel="manifest" href="/manifest.webmanifest">
            \(robots)\(styles)\(head)
            <noscript>\(StaticFiles.styleSheet("noscript.css"))</noscript>
            \(scripts)
            """
    }

    private func brand(_ name: String) -> HTML {
        let icon: HTML = "<img src=\"\(StaticFiles.path("icon.svg"))\" alt=\"\" width=\"32\" height=\"32\">"
        return .link(
            "\(icon)<span dir=\"auto\">\(name)</span>", to: "/", style: name.count > 8 ? "brand long" : "brand")
    }

    private func navigation(isSignedIn: Bool, unread: Int) -> HTML {
        let count: String = unread > 9 ? "9+" : String(unread)
        let badge: HTML =
            "<span id=\"badge\" class=\"badge\"\("hidden", if: unread == 0)><span>\(count)</span>\(unseen: " unread")</span>"
        let links: [(tab: Tab, path: String, icon: Icon, label: HTML)] = [
            (.ask, "/", .microphone, "Ask"), (.browse, "/whistles", .bars, "Browse"),
            (.guess, "/guess", .headphones, "Guess"),
            (.channels, "/channels", .bubble, "Channels"), (.inbox, "/inbox", .bell, "Inbox\(badge)"),
            (.you, isSignedIn ? "/mine" : "/login", .person, isSignedIn ? "You" : "Log in"),
        ]
        let items: [HTML] = links.map {
            "<a href=\"\($0.path)\"\("aria-current", is: $0.tab == tab ? "page" : nil)>\($0.icon.html)\($0.label)</a>"
        }
        return "<nav aria-label=\"Main\">\(items)</nav>"
    }

    static func failure(_ refusal: Refusal, _ context: PageContext) -> WebPage {
        let titles: [Int: String] = [404: "Nothing here", 401: "Log in first", 429: "Slow down a little"]
        let title: String = titles[refusal.status] ?? "That did not work"
        let mayNeedLogin: Bool = [401, 404].contains(refusal.status)
        let buttons: HTML = [
            mayNeedLogin ? .link("Log in", to: context.loginPath, style: "button") : nil,
            context.requestContext.isShutOut ? nil : .link("Browse whistles", to: "/whistles", style: "button"),
        ]
        let text: HTML = [.paragraph("\(refusal.problem.message)"), .paragraph("\(refusal.problem.hint)")]
        return WebPage(title: title, isSecret: true, body: .announcement(title, text, buttons: buttons))
    }
}

import WhistleHTTP
import WhistleKit

/// A whole page.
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
        let scripts: [HTML] = ["app.js", script].compactMap { $0 }.map {
            "<script type=\"module\" src=\"\(StaticFiles.path($0))\"></script>"
        }
        let styles: [HTML] = ["base.css", "parts.css", "sound.css", "talk.css"].map {
            "<link rel=\"stylesheet\" href=\"\(StaticFiles.path($0))\">"
        }
        let html: HTML = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
            <title>\(title) · \(context.policy.name)</title>
            <meta name="color-scheme" content="light dark">
            <meta name="theme-color" content="#faf6ee" media="(prefers-color-scheme: light)">
            <meta name="theme-color" content="#121b1c" media="(prefers-color-scheme: dark)">
            \(if: isSecret, "<meta name=\"robots\" content=\"noindex\">")\(head)
            <link rel="icon" href="\(StaticFiles.path("icon.svg"))">
            <link rel="apple-touch-icon" href="\(StaticFiles.path("icon-192.png"))">
            <link rel="manifest" href="/manifest.webmanifest">
            \(styles)
            <noscript><link rel="stylesheet" href="\(StaticFiles.path("noscript.css"))"></noscript>
            \(scripts)
            </head>
            <body\(with: context.account, { " data-account=\"\($0.number)\"" })>
            <a class="skip" href="#main">Skip to the content</a>
            <header class="masthead">
            <a class="brand" href="/"\(if: context.policy.name.count > 8, " data-named")><img src="\(StaticFiles.path("icon.svg"))" alt="" width="32" height="32"><span dir="auto">\(context.policy.name)</span></a>
            \(if: !context.isShutOut, navigation(isSignedIn: context.account != nil, unread: unread))
            </header>
            <main id="main"\(if: isWide, " class=\"roomier\"")>\(body)</main>
            \(if: !context.isShutOut, "<footer><a href=\"/about\">About \(words: context.policy.name)</a></footer>")
            <p id="announcer" class="unseen" role="status"></p>
            </body>
            </html>
            """
        return HTTPResponse(status, html: html, isSecret: isSecret)
    }

    private func navigation(isSignedIn: Bool, unread: Int) -> HTML {
        let badge: HTML = """
            <span id="badge" class="badge"\(if: unread == 0, " hidden")><span>\(unread > 9 ? "9+" : String(unread))</span>\
            <span class="unseen"> unread</span></span>
            """
        let links: [(tab: Tab, path: String, icon: Icon, label: HTML)] = [
            (.ask, "/", .microphone, "Ask"), (.browse, "/whistles", .bars, "Browse"),
            (.guess, "/guess", .headphones, "Guess"),
            (.channels, "/channels", .bubble, "Channels"), (.inbox, "/inbox", .bell, "Inbox\(badge)"),
            (.you, isSignedIn ? "/mine" : "/login", .person, isSignedIn ? "You" : "Log in"),
        ]
        let items: [HTML] = links.map {
            "<a href=\"\($0.path)\"\(if: $0.tab == tab, " aria-current=\"page\"")>\($0.icon.html)\($0.label)</a>"
        }
        return "<nav aria-label=\"Main\">\(items)</nav>"
    }

    static func failure(_ refusal: Refusal, loginPath: String) -> WebPage {
        let titles: [Int: String] = [404: "Nothing here", 401: "Log in first", 429: "Slow down a little"]
        let title: String = titles[refusal.status] ?? "That did not work"
        return WebPage(
            title: title, isSecret: true,
            body: """
                <div class="empty"><h1>\(title)</h1><p>\(refusal.problem.message)</p><p>\(refusal.problem.hint)</p>
                <p class="row">\(if: [401, 404].contains(refusal.status), "<a class=\"button\" href=\"\(loginPath)\">Log in</a>")
                <a class="button" href="/whistles">Browse whistles</a></p></div>
                """)
    }
}

import WhistleHTTP
import WhistleKit

/// Notices, and what brings them.
enum InboxPages {
    static let endpoints: [Endpoint] = [
        .page("/inbox", inbox), .page("/following", following),
        .action("/inbox/read") { context in
            let ids: [Notice.ID] = (context.typed["notices"] ?? "").split(separator: " ").compactMap {
                Notice.ID(rawValue: String($0))
            }
            try context.ask(MarkRead(ids))
            return "/inbox"
        },
        subscription("/follow", Follow.init), subscription("/unfollow", Unfollow.init),
    ]

    private static func subscription(
        _ path: String, _ request: @escaping @Sendable (String?, String?, Whistle.ID?) -> some Request
    ) -> Endpoint {
        .action(path) { context in
            try context.ask(
                request(
                    context.typed["genre"], context.typed["user"],
                    context.typed["whistle"].map { try Whistle.ID(checked: .text($0)) }))
            return context.next ?? "/following"
        }
    }

    private static func tabs(showingInbox: Bool) -> HTML {
        Fragment.tabs("Inbox", [("/inbox", "Notices", showingInbox), ("/following", "Following", !showingInbox)])
    }

    @Sendable private static func inbox(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else {
            return LoginPages.invitation(to: "hear when someone names your tune", tab: .inbox, context)
        }
        let page: Page<Notice> = try context.page(of: ListNotices())
        let rows: [HTML] = page.items.map { notice in
            return """
                <li\(if: notice.unread, " class=\"unread\"")><a href="\(notice.path)">\(if: notice.unread, "<span class=\"unseen\">New: </span>")\
                \(words: notice.message)</a><span class="meta">\(Fragment.time(notice.createdAt))</span></li>
                """
        }
        // Only those that are shown, so that one which arrives meanwhile stays unread.
        let unread: String = page.items.filter(\.unread).map(\.id.rawValue).joined(separator: " ")
        let none: HTML = Fragment.empty(
            "Nothing yet",
            "Guesses on your whistles arrive here. <a href=\"/following\">Follow a genre</a> to hear of new ones too.")
        return WebPage(
            title: "Inbox", tab: .inbox, script: "inbox.js",
            body: """
                <h1>Inbox</h1>\(tabs(showingInbox: true))\(try NoticeDelivery.offer("Notify me on this device", context, saysIfOn: false))<p class="alert" role="alert"></p>
                <div id="notices">\(rows.isEmpty ? none : "<ul class=\"notices\">\(rows)</ul>")
                \(if: !unread.isEmpty, "<div class=\"no-js\" data-mark>\(Fragment.button("Mark these as read", to: "/inbox/read", id: "read", fields: ["notices": unread]))</div>")
                \(context.pager(next: page.next))</div>
                """)
    }

    @Sendable private static func following(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "follow a genre", tab: .inbox, context) }
        let follows: [Subscription] = try context.ask(ListFollows(limit: context.limits.pageSize)).items
        let genres: [HTML] = try context.ask(ListGenres()).enumerated().map { index, genre in
            let isOn: Bool = follows.contains { $0.genre == genre }
            return Fragment.button(
                "\(if: isOn, Icon.tick.html)<span class=\"unseen\">\(isOn ? "Unfollow" : "Follow") </span>\(words: genre)",
                to: isOn ? "/unfollow" : "/follow", id: "genre-\(index)", style: isOn ? "chip given" : "chip",
                fields: ["genre": genre])
        }
        let people: [HTML] = follows.compactMap(\.user).enumerated().map { index, name in
            let stop: HTML = Fragment.button(
                "Unfollow<span class=\"unseen\"> \(name)</span>", to: "/unfollow", id: "person-\(index)",
                style: "small", fields: ["user": name])
            return "<li>\(Fragment.person(name))\(stop)</li>"
        }
        return WebPage(
            title: "Following", tab: .inbox,
            body: """
                <h1>Following</h1>\(tabs(showingInbox: false))
                <h2>Genres</h2><p class="hint">You are told of each new public whistle in the genres that you pick.</p>
                <div class="row">\(genres)</div><p class="alert" role="alert"></p>
                <h2>People</h2>
                \(people.isEmpty ? "<p class=\"hint\">Nobody yet. Open someone’s name to follow them.</p>" : "<ul class=\"notices\">\(people)</ul>" as HTML)
                """)
    }
}

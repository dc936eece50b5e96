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
        .action("/follow") { context in
            try context.ask(typedFollow(context))
            return context.next ?? "/following"
        },
        .action("/unfollow") { context in
            try context.ask(Unfollow(typedFollow(context)))
            return context.next ?? "/following"
        },
    ]

    private static func typedFollow(_ context: PageContext) throws -> Follow {
        let whistle: Whistle.ID? = try context.typed["whistle"].map { try Whistle.ID(checked: .text($0)) }
        var follow = Follow(genre: context.typed["genre"], user: context.typed["user"], whistle: whistle)
        follow.everything = context.typed["everything"] != nil
        return follow
    }

    private static func tabs(current: String) -> HTML {
        .tabs("Inbox", [("/inbox", "Notices"), ("/following", "Following")], current: current)
    }

    @Sendable private static func inbox(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else {
            return LoginPages.invitation(to: "hear when someone names your tune", tab: .inbox, context)
        }
        let page: Page<Notice> = try context.page(of: ListNotices())
        // Only those that are shown, so that one which arrives meanwhile stays unread.
        let unread: String = page.items.filter(\.unread).map(\.id.rawValue).joined(separator: " ")
        let mark: HTML = .action(
            "Mark these as read", to: "/inbox/read", id: "read", style: "", fields: ["notices": unread])
        let none: HTML = .empty(
            "Nothing yet",
            "Guesses on your whistles arrive here, and news of <a href=\"/following\">whatever you follow</a>.")
        let notices: HTML = [
            page.items.isEmpty ? none : .element("ul", style: "notices", HTML(page.items.map(row))),
            unread.isEmpty ? nil : .element("div", style: "no-js", attributes: "data-mark", mark),
            context.pager(next: page.next),
        ]
        return WebPage(
            title: "Inbox", tab: .inbox, script: "inbox.js",
            body: [
                "<h1>Inbox</h1>", tabs(current: "/inbox"),
                try NoticeDelivery.offer("Notify me on this device", context, saysIfOn: false), .alert(),
                .element("div", id: "notices", notices),
            ])
    }

    private static func row(_ notice: Notice) -> HTML {
        let message: HTML = "\(unseen: notice.unread ? "New: " : "")\(words: notice.message)"
        return .element(
            "li", style: notice.unread ? "unread" : "",
            [.link(message, to: notice.path), .meta([.time(notice.createdAt)])])
    }

    @Sendable private static func following(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else { return LoginPages.invitation(to: "follow a genre", tab: .inbox, context) }
        let follows: [Subscription] = try context.ask(ListFollows(limit: context.limits.pageSize)).items
        let genres: [HTML] = try context.ask(ListGenres()).enumerated().map { index, genre in
            chip(genre, id: "genre-\(index)", isOn: follows.contains { $0.genre == genre }, fields: ["genre": genre])
        }
        let people: [HTML] = follows.compactMap(\.user).enumerated().map { index, name in
            [
                .person(name),
                .action(
                    "Unfollow\(unseen: " " + name)", to: "/unfollow", id: "person-\(index)", fields: ["user": name]),
            ]
        }
        return WebPage(
            title: "Following", tab: .inbox,
            body: [
                "<h1>Following</h1>", tabs(current: "/following"), .alert(), "<h2>Everything</h2>",
                try everything(context),
                "<h2>Genres</h2>", .hint("You are told of each new public whistle in the genres that you pick."),
                .row(HTML(genres)),
                "<h2>People</h2>", .list(people, ifEmpty: .hint("Nobody yet. Open someone’s name to follow them.")),
            ])
    }

    private static func everything(_ context: PageContext) throws -> HTML {
        let isOn: Bool = try context.ask(WhoAmI()).followsEverything == true
        let change: HTML = .action(
            isOn ? "Stop following everything" : "Follow everything", to: isOn ? "/unfollow" : "/follow",
            id: "everything", style: "",
            fields: ["everything": "yes"])
        return [.hint("You are \(isOn ? "" : "not ")told of each new question."), change]
    }

    private static func chip(_ name: String, id: String, isOn: Bool, fields: [String: String]) -> HTML {
        let label: HTML = "\(isOn ? Icon.tick.html : nil)\(unseen: isOn ? "Unfollow " : "Follow ")\(words: name)"
        return .action(
            label, to: isOn ? "/unfollow" : "/follow", id: id, style: isOn ? "chip given" : "chip", fields: fields)
    }
}

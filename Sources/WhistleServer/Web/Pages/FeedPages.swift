import WhistleHTTP
import WhistleKit

/// The lists of whistles. Their filters and their place are in the address, so back and reload keep both.
enum FeedPages {
    static let endpoints: [Endpoint] = [
        .page("/whistles", browse), .page("/shared", shared), .page("/u/{name}", profile),
    ]

    @Sendable private static func browse(_ context: PageContext) throws -> WebPage {
        var request: ListWhistles = context.filters
        request.visibility = .public
        let none: HTML = .empty("No whistles yet", "Be the first: <a href=\"/\">whistle a tune</a>.")
        return WebPage(
            title: "Browse", tab: .browse,
            body: try [
                .spread(["<h1>Whistles</h1>", .link("Tunebooks", to: "/tunes")]), filterForm(context),
                feed(request, ifNone: none, context),
            ])
    }

    @Sendable private static func shared(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else {
            return LoginPages.invitation(to: "see what is shared with you", tab: .you, context)
        }
        var request = ListWhistles()
        request.shared = true
        let advice: HTML =
            try context.ask(WhoAmI()).isFindable
            ? "When someone shares a private whistle with you, it will be here."
            : "People can share with you once you <a href=\"/account#findable\">let them find you</a>."
        return WebPage(
            title: "Shared with me", tab: .you,
            body: [
                "<h1>Shared with me</h1>", AccountPage.tabs(context, current: "/shared"),
                try feed(request, ifNone: .empty("Nothing is shared with you", advice), context),
            ])
    }

    @Sendable private static func profile(_ context: PageContext) throws -> WebPage {
        let profile: Profile = try context.ask(GetProfile(of: context.requestContext.parameters["name"] ?? ""))
        let path: String = "/u/" + profile.name.percentEncoded
        let isOwn: Bool = context.ownName == profile.name
        let showsAnswers: Bool = context.query("show").map { $0 == "answers" } ?? (profile.answers > 0)
        var request = ListWhistles(user: showsAnswers ? nil : profile.name)
        request.solvedBy = showsAnswers ? profile.name : nil
        let follow: HTML = .action(
            profile.followed ? "Unfollow" : "Follow", to: profile.followed ? "/unfollow" : "/follow", id: "follow",
            style: "",
            fields: ["user": profile.name, "next": path])
        let tabs: HTML = .tabs(
            "Profile",
            [
                (path + "?show=answers", "\(profile.answers) solved"),
                (path + "?show=whistles", counted(profile.whistles, "whistle")),
            ],
            current: path + (showsAnswers ? "?show=answers" : "?show=whistles"))
        let none: HTML = .empty(
            "Nothing yet",
            showsAnswers ? "The tunes that they name will be here." : "Their public whistles will be here.")
        return WebPage(
            title: profile.name, tab: isOwn ? .you : .none,
            body: [
                .spread(["<h1 dir=\"auto\">\(profile.name)</h1>", context.isSignedIn && !isOwn ? follow : nil]),
                profile.joinedAt.map { .metaLine(["Joined \(HTML.time($0))"]) },
                context.isModerator && !isOwn ? .paragraph(ModerationPages.banLink(profile.name)) : nil,
                tabs, try feed(request, ifNone: none, context),
            ])
    }

    private static func filterForm(_ context: PageContext) throws -> HTML {
        func address(status: String?) -> String { context.address(changing: ["status": status, "after": nil]) }
        let genres: Choices = try context.genres(first: "Any genre")
        let chosen: String? = genres.first { $0.value.comparisonKey == context.query("genre")?.comparisonKey }?.value
        let controls: HTML = [
            context.searchBox(placeholder: "Songs, comments…"),
            .select("genre", spokenAs: "Genre", genres, selected: chosen),
            .hidden("status", context.query("status")), .button("Search"),
        ]
        let statuses: [(path: String, label: String)] = [
            (address(status: nil), "All"), (address(status: "open"), "Unsolved"), (address(status: "solved"), "Solved"),
        ]
        return [
            .element("form", style: "filters", attributes: "role=\"search\"", controls),
            .tabs("Status", statuses, current: address(status: context.query("status"))),
        ]
    }

    private static func feed(_ request: ListWhistles, ifNone none: HTML, _ context: PageContext) throws -> HTML {
        var request: ListWhistles = request
        request.limit = min(20, context.limits.pageSize)
        let page: Page<Whistle> = try context.page(of: request)
        guard !page.items.isEmpty else {
            let everything: String = context.address(changing: [
                "search": nil, "genre": nil, "status": nil, "after": nil,
            ])
            return everything == context.address() ? none : .nothingMatches(clearedAt: everything)
        }
        return ["<h2 class=\"unseen\">Results</h2>", try context.cards(page.items), context.pager(next: page.next)]
    }
}

extension HTML {
    static func nothingMatches(clearedAt address: String) -> HTML {
        empty("Nothing matches", "Try fewer words, or \(link("clear the filters", to: address)).")
    }
}

extension PageContext {
    var filters: ListWhistles {
        ListWhistles(genre: query("genre"), status: query("status").map(Whistle.Status.init), search: query("search"))
    }
}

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
        let none: HTML = Fragment.empty("No whistles yet", "Be the first: <a href=\"/\">whistle a tune</a>.")
        return WebPage(
            title: "Browse", tab: .browse,
            body: try """
            <div class="heading"><h1>Whistles</h1><a href="/tunes">Tunebooks</a></div>
            \(context.filterForm())\(context.feed(request, ifNone: none))
            """)
    }

    @Sendable private static func shared(_ context: PageContext) throws -> WebPage {
        guard context.isSignedIn else {
            return LoginPages.invitation(to: "see what is shared with you", tab: .you, context)
        }
        var request = ListWhistles()
        request.shared = true
        let none: HTML = Fragment.empty(
            "Nothing is shared with you",
            "People can share with you once you <a href=\"/account#findable\">let them find you</a>.")
        return WebPage(
            title: "Shared with me", tab: .you,
            body: try
                "<h1>Shared with me</h1>\(AccountPage.tabs(context, current: "/shared"))\(context.feed(request, ifNone: none))"
        )
    }

    @Sendable private static func profile(_ context: PageContext) throws -> WebPage {
        let profile: Profile = try context.ask(GetProfile(of: context.requestContext.parameters["name"] ?? ""))
        let path: String = "/u/" + profile.name.percentEncoded
        let showsAnswers: Bool = context.query("show").map { $0 == "answers" } ?? (profile.answers > 0)
        var request = ListWhistles(user: showsAnswers ? nil : profile.name)
        request.solvedBy = showsAnswers ? profile.name : nil
        let follow: HTML = Fragment.button(
            profile.followed ? "Unfollow" : "Follow", to: profile.followed ? "/unfollow" : "/follow", id: "follow",
            fields: ["user": profile.name, "next": path])
        let tabs: HTML = Fragment.tabs(
            "Profile",
            [
                (path + "?show=answers", "\(profile.answers) solved", showsAnswers),
                (path + "?show=whistles", counted(profile.whistles, "whistle"), !showsAnswers),
            ])
        let none: HTML = Fragment.empty(
            "Nothing yet",
            showsAnswers ? "The tunes that they name will be here." : "Their public whistles will be here.")
        return WebPage(
            title: profile.name, tab: context.requestContext.account?.name == profile.name ? .you : .none,
            body: try """
            <div class="heading"><h1 dir="auto">\(profile.name)</h1>\(if: context.isSignedIn && context.requestContext.account?.name != profile.name, follow)</div>
            \(with: profile.joinedAt, { "<p class=\"meta\">Joined \(Fragment.time($0))</p>" })\
                \(if: context.isModerator && context.requestContext.account?.name != profile.name, "<p>\(ModerationPages.banLink(profile.name))</p>")\(tabs)\(context.feed(request, ifNone: none))
            """)
    }
}

extension PageContext {
    var filters: ListWhistles {
        ListWhistles(genre: query("genre"), status: query("status").map(Whistle.Status.init), search: query("search"))
    }

    fileprivate func filterForm() throws -> HTML {
        let genres: [(String, String)] = [("", "Any genre")] + (try ask(ListGenres())).map { ($0, $0) }
        let chosen: String? = genres.first { $0.0.comparisonKey == query("genre")?.comparisonKey }?.0
        let statuses: HTML = Fragment.tabs(
            "Status",
            [(nil, "All"), ("open", "Unsolved"), ("solved", "Solved")].map { (status: String?, label: String) in
                (address(changing: ["status": status, "after": nil]), label, status == query("status"))
            })
        return """
            <form class="filters" role="search">
            <input type="search" name="search" value="\(query("search") ?? "")" placeholder="Songs, comments…" aria-label="Search" maxlength="\(limits.titleLength)">
            <select name="genre" aria-label="Genre">\(Fragment.options(genres, selected: chosen))</select>
            \(Fragment.hidden("status", query("status")))<button>Search</button>
            </form>\(statuses)
            """
    }

    fileprivate func feed(_ request: ListWhistles, ifNone: HTML) throws -> HTML {
        var request: ListWhistles = request
        request.limit = min(20, limits.pageSize)
        request.after = query("after")
        let page: Page<Whistle> = try ask(request)
        guard !page.items.isEmpty else {
            let everything: String = address(changing: ["search": nil, "genre": nil, "status": nil, "after": nil])
            return everything == address()
                ? ifNone
                : Fragment.empty(
                    "Nothing matches", "Try fewer words, or <a href=\"\(everything)\">clear the filters</a>.")
        }
        return try "<h2 class=\"unseen\">Results</h2>\(cards(page.items))\(pager(next: page.next))"
    }
}

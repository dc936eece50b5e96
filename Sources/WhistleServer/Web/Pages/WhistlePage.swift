import WhistleHTTP
import WhistleKit

/// `/w/ID`: the page that a shared link opens.
enum WhistlePage {
    static let endpoints: [Endpoint] = [
        .page("/w/{id}", render),
        .fragment("/w/{id}/live") { try live($0.whistle(), $0) },
        .page("/w/{id}/similar", cost: .matching, similar),
    ]

    @Sendable static func render(_ context: PageContext) throws -> WebPage {
        // First, so that whatever happens while the page is made still reaches it.
        let token: String = try context.requestContext.library.latestChange()
        let whistle: Whistle = try context.whistle()
        let link: String = context.requestContext.origin + whistle.path
        let isOwn: Bool = whistle.origin != nil
        if whistle.sealed {
            let delete: HTML = "<p><a class=\"button small\" href=\"\(whistle.path)/delete\">Delete</a></p>"
            return WebPage(
                title: whistle.displayName, isSecret: true,
                body: try "\(introduction(whistle, heading: "h1"))\(context.player(whistle))\(delete)")
        }
        let isJustPosted: Bool = context.query("posted") != nil && isOwn
        let form: HTML = GuessList.form(on: whistle, context)
        let body: HTML = try """
        <article data-whistle="\(whistle.id)" data-after="\(token)">
        \(if: isJustPosted, posted(whistle, link: link, context))\(isOwn ? UndoPages.offer(for: whistle.id, context) : "")
        \(introduction(whistle, heading: "h1"))
        \(GuessList.answer(of: whistle, context))
        \(context.player(whistle))
        <div class="row tools">
        \(if: whistle.visibility != .private && !isJustPosted, shareButtons(link))\(followButton(whistle, context))
        \(if: isOwn, "<a class=\"button small\" href=\"\(whistle.path)/edit\">Edit</a><a class=\"button small\" href=\"\(whistle.path)/trim\">Trim</a><a class=\"button small\" href=\"\(whistle.path)/delete\">Delete</a>")
        <a class="button small" href="\(isOwn ? "\(Route.prefix)/whistles/\(whistle.id)/original" : whistle.audioPath)" download="whistle-\(whistle.id)">Download</a>\(noteLinks(whistle))\(communityTools(whistle, context))
        </div>
        \(GuessList.list(on: whistle, context))
        \(whistle.isMemo && isOwn && context.problem == nil ? "<details data-own><summary>Name its song</summary>\(form)</details>" : form)
            \(Comments.list(on: whistle, context))\(Comments.form(on: whistle, context))
        <section id="similar" data-similar="\(whistle.path)/similar"><a class="no-js" href="\(whistle.path)/similar" rel="nofollow">Similar whistles</a></section>
        </article>
        """
        return WebPage(
            title: whistle.answer?.title ?? whistle.displayName, isSecret: whistle.visibility != .public,
            script: "whistle.js",
            head: [.private, .channel].contains(whistle.visibility)
                ? "" : preview(whistle, origin: context.requestContext.origin, siteName: context.policy.name),
            body: body)
    }

    /// The parts that change while the page is open.
    private static func live(_ whistle: Whistle, _ context: PageContext) throws -> HTML {
        try
            "\(introduction(whistle, heading: "h1"))\(GuessList.answer(of: whistle, context))\(followButton(whistle, context))\(GuessList.list(on: whistle, context))\(Comments.list(on: whistle, context))"
    }

    static func introduction(_ whistle: Whistle, heading: HTML) -> HTML {
        let fitting: [(key: String, value: String)] =
            whistle.fields.sorted { $0.key < $1.key }.split(weighing: 50_000) {
                $0.key.utf8.count + $0.value.utf8.count
            }.first ?? []
        let allFields: HTML =
            "<p class=\"hint\"><a href=\"\(Route.prefix)/whistles/\(whistle.id)\">All \(whistle.fields.count) fields</a></p>"
        let fields: [HTML] = fitting.map {
            "<div><dt>\(words: $0)\(if: !whistle.isMemo && whistle.privateFields?.contains($0) == true, " <small>only you</small>")</dt><dd>\(words: $1)</dd></div>"
        }
        return """
            <header id="introduction"><\(heading) dir="auto">\(whistle.answer.map { Fragment.song($0.title, $0.artist) } ?? "\(whistle.displayName)")</\(heading)>
            \(with: whistle.answer == nil ? nil : whistle.title ?? whistle.origin?.fileName, { "<p dir=\"auto\">\($0)</p>" })
            \(if: whistle.displayName != whistle.publicName && whistle.visibility != .private, "<p class=\"hint\">Only you see the file’s name.</p>")
            <p class="meta">\(Fragment.person(whistle.owner)) · \(Fragment.time(whistle.createdAt))\(with: whistle.recordedAt, { " · recorded \(Fragment.day($0))" })\(if: whistle.origin?.path != nil && whistle.origin?.folder != nil, " · \(whistle.folderLink)")\(whistle.labels)</p>
            \(with: whistle.comment, { "<p class=\"comment\" dir=\"auto\"\(if: $0.count > 300 || $0.lines.count > 6, " tabindex=\"0\"")>\($0)</p>" })\(if: !fields.isEmpty, "<dl class=\"facts\">\(fields)</dl>")\(if: fields.count < whistle.fields.count, allFields)</header>
            """
    }

    private static func posted(_ whistle: Whistle, link: String, _ context: PageContext) throws -> HTML {
        let verdict: String =
            if context.query("posted") == "before" {
                "You already had this recording, so it is as it was."
            } else if context.query("posted") == "twin" {
                "It is the same recording as a private whistle of yours, so it is private too. Edit it to ask people."
            } else if whistle.visibility == .private {
                "Saved."
            } else {
                whistle.answer == nil ? "Posted." : "Posted as solved."
            }
        let sharing: HTML = try """
        \(whistle.answer == nil ? "Send this link to someone who might know. Guesses appear here as they come." : "The matcher has learnt from it.")</p>
        <div class="row"><input readonly value="\(link)" aria-label="The link to share">\(shareButtons(link))</div>
        \(if: whistle.answer == nil, NoticeDelivery.offer("Tell me when someone guesses", context))
        """
        let advice: HTML =
            "<p class=\"hint\">Only this browser knows you. To keep your whistles, <a href=\"/account\">set a password</a>.</p>"
        let account: Account = try context.ask(WhoAmI())
        return """
            <div class="note"><p><strong>\(verdict)</strong> \(whistle.visibility == .private ? "Only you can hear it.</p>" as HTML : sharing)
            \(if: !account.hasPassword && account.logins == 1, advice)</div>
            """
    }

    private static func communityTools(_ whistle: Whistle, _ context: PageContext) -> HTML {
        let isOwn: Bool = whistle.origin != nil
        let isPrivate: Bool = whistle.visibility == .private
        let giveUp: HTML = """
            <form method="post" action="\(whistle.path)/unshare">\(Fragment.hidden("user", context.requestContext.account?.name))\(Fragment.hidden("next", "/shared"))\
            <button class="small">Remove from Shared</button></form>
            """
        return """
            \(with: whistle.channel, { "<a class=\"button small\" href=\"/c/\($0.percentEncoded)\">Open the channel</a>" })\
            \(if: isPrivate, isOwn ? "<a class=\"button small\" href=\"\(whistle.path)/share\">Share with people</a>" : giveUp)\
            \(if: !isOwn, Fragment.report(whistle.id.rawValue, next: whistle.path, style: "button small"))
            """
    }

    private static func noteLinks(_ whistle: Whistle) -> [HTML] {
        NoteFormat.all.map {
            "<a class=\"button small\" href=\"\(Route.prefix)/whistles/\(whistle.id)/notes?format=\($0.rawValue)\" rel=\"nofollow\">\($0.rawValue.uppercased())</a>"
        }
    }

    private static func shareButtons(_ link: String) -> HTML {
        """
        <button type="button" class="small js-only" data-copy="\(link)">Copy link</button>\
        <button type="button" class="small" data-share="\(link)" hidden>Share</button>
        """
    }

    private static func followButton(_ whistle: Whistle, _ context: PageContext) throws -> HTML {
        guard context.isSignedIn, !whistle.isMemo || whistle.origin == nil else {
            return "<div id=\"following\" hidden></div>"
        }
        let follows: Bool = try context.ask(IsFollowing(whistle.id))
        let button: HTML = Fragment.button(
            follows ? "Unfollow" : "Follow", to: follows ? "/unfollow" : "/follow", id: "follow", style: "small",
            fields: ["whistle": whistle.id.rawValue, "next": whistle.path])
        return "<div id=\"following\">\(button)</div>"
    }

    /// What a chat app shows for the link.
    private static func preview(_ whistle: Whistle, origin: String, siteName: String) -> HTML {
        let summary: String =
            whistle.answer.map { "Solved: \($0.title)" } ?? whistle.comment
            ?? "\(whistle.owner) has a tune stuck in their head. Can you name it?"
        let properties: KeyValuePairs<String, String> = [
            "site_name": siteName, "type": "website", "title": whistle.answer?.title ?? whistle.publicName,
            "description": String(summary.prefix(200)),
            "url": origin + whistle.path, "image": origin + StaticFiles.path("icon-512.png"),
            "audio": origin + whistle.audioPath,
            "audio:type": "audio/mpeg",
        ]
        let tags: [HTML] = properties.map { "<meta property=\"og:\($0)\" content=\"\($1)\">" }
        return "\(tags)<meta name=\"twitter:card\" content=\"summary\">"
    }

    /// A page of its own, since matching is too slow to hold up the whistle's.
    @Sendable private static func similar(_ context: PageContext) throws -> WebPage {
        let whistle: Whistle = try context.whistle()
        let ids: [Whistle.ID] = try context.ask(Identify(whistle.id, clipsOnly: true, limit: 5)).matches.filter {
            $0.certainty >= 0.2
        }
        .compactMap { Whistle.ID(rawValue: $0.id) }
        let found: [Whistle] = try context.askEach(ids.map(GetWhistle.init))
        let cards: HTML = try context.cards(found)
        return WebPage(
            title: "Similar whistles", isSecret: true,
            body: """
                <h1>Like <a href="\(whistle.path)">\(words: whistle.displayName)</a></h1>
                <section id="similar">\(if: !found.isEmpty, "<h2>Similar whistles</h2>\(cards)")</section>
                \(if: found.isEmpty, Fragment.empty("Nothing sounds like it yet", "When someone posts the same tune, it will be here."))
                """)
    }
}

extension PageContext {
    func whistle() throws -> Whistle { try ask(GetWhistle(requestContext.whistleID())) }

    func player(_ whistle: Whistle) throws -> HTML {
        try whistle.player(ask(GetWaveform(of: whistle.id)), ask(GetMelody(of: whistle.id)))
    }

    /// Leaves out whatever has been deleted since it was listed.
    func askEach<Asked: Request>(_ requests: [Asked]) throws -> [Asked.Response] { try requests.compactMap(askIfThere) }

    func askIfThere<Asked: Request>(_ request: Asked) throws -> Asked.Response? {
        do { return try ask(request) } catch let problem as Problem where problem.code == .notFound { return nil }
    }
}

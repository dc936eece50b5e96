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
        let whistle: Whistle = try context.whistle()
        let isOpenToAnyone: Bool = ![.private, .channel].contains(whistle.visibility)
        guard !whistle.sealed else {
            let delete: HTML = .link("Delete", to: whistle.path + "/delete", style: "button small")
            return WebPage(
                title: whistle.displayName, isSecret: true,
                body: [introduction(whistle), try context.player(whistle), .paragraph(delete)])
        }
        return WebPage(
            title: whistle.answer?.title ?? whistle.displayName, isSecret: whistle.visibility != .public,
            script: "whistle.js", head: isOpenToAnyone ? preview(whistle, context) : "",
            body: .element("article", attributes: "data-whistle=\"\(whistle.id)\"", try article(whistle, context)))
    }

    private static func article(_ whistle: Whistle, _ context: PageContext) throws -> HTML {
        let tools = WhistleTools(whistle: whistle, context: context)
        let similar: HTML = .link(
            "Similar whistles", to: whistle.path + "/similar", style: "no-js", attributes: "rel=\"nofollow\"")
        return try [
            tools.receipt(), whistle.isOwn ? UndoPages.offer(for: whistle.id, context) : nil,
            introduction(whistle), GuessList.answer(of: whistle, context), context.player(whistle), tools.row(),
            GuessList.list(on: whistle, context), GuessForm.asNeeded(on: whistle, context),
            Comments.list(on: whistle, context), Comments.form(on: whistle, context),
            .element("section", id: "similar", attributes: "data-similar=\"\(whistle.path)/similar\"", similar),
        ]
    }

    /// The parts that change while the page is open.
    private static func live(_ whistle: Whistle, _ context: PageContext) throws -> HTML {
        try [
            introduction(whistle), GuessList.answer(of: whistle, context),
            WhistleTools(whistle: whistle, context: context).followButton(),
            GuessList.list(on: whistle, context), Comments.list(on: whistle, context),
        ]
    }

    static func introduction(_ whistle: Whistle, heading: StaticString = "h1") -> HTML {
        let name: HTML = whistle.answer.map { .song($0.title, by: $0.artist) } ?? "\(whistle.displayName)"
        let isLong: Bool = (whistle.answer?.title ?? whistle.displayName).count > 45
        let formerName: String? = whistle.answer == nil ? nil : whistle.title ?? whistle.origin?.fileName
        let showsFileName: Bool = whistle.displayName != whistle.publicName && !whistle.isMemo
        let facts: [HTML?] = [
            .person(whistle.owner), .time(whistle.createdAt), whistle.recordedAt.map { "recorded \(HTML.day($0))" },
            whistle.folderLink,
        ]
        return .element(
            "header", id: "introduction",
            [
                .element(heading, style: isLong ? "long" : "", attributes: "dir=\"auto\"", name),
                formerName.map { .quotation($0) },
                showsFileName ? .hint("Only you see the file’s name.") : nil,
                .metaLine(facts, labels: whistle.labels), whistle.comment.map(comment), fields(of: whistle),
            ])
    }

    /// A long one scrolls, so the keyboard must be able to reach it.
    static func comment(_ text: String) -> HTML {
        let isLong: Bool = text.count > 300 || text.lines.count > 6
        return "<p class=\"comment\" dir=\"auto\"\("tabindex", is: isLong ? "0" : nil)>\(text)</p>"
    }

    /// `marked` are those that only the reader sees.
    static func facts(_ fields: [(key: String, value: String)], marked: [String] = []) -> HTML? {
        let pairs: [HTML] = fields.map { name, text in
            let mark: HTML? = marked.contains(name) ? " <small>only you</small>" : nil
            return "<div><dt>\(words: name)\(mark)</dt><dd>\(words: text)</dd></div>"
        }
        return pairs.isEmpty ? nil : "<dl class=\"facts\">\(pairs)</dl>"
    }

    /// As many as fit in a page.
    private static func fields(of whistle: Whistle) -> HTML {
        let sorted: [(key: String, value: String)] = whistle.fields.sorted { $0.key < $1.key }
        let fitting: [(key: String, value: String)] =
            sorted.split(weighing: 50_000) { $0.key.utf8.count + $0.value.utf8.count }.first ?? []
        return [
            facts(fitting, marked: whistle.isMemo ? [] : whistle.privateFields ?? []),
            fitting.count < sorted.count ? .hint(.link("All \(sorted.count) fields", to: whistle.apiPath)) : nil,
        ]
    }

    private static func preview(_ whistle: Whistle, _ context: PageContext) -> HTML {
        let plea: String =
            whistle.question == false
            ? "\(whistle.owner) has something for you to hear."
            : "\(whistle.owner) has a tune stuck in their head. Can you name it?"
        return context.linkPreview(
            title: whistle.answer?.title ?? whistle.publicName,
            summary: whistle.answer.map { "Solved: \($0.title)" } ?? whistle.comment ?? plea, path: whistle.path,
            audioPath: whistle.audioPath)
    }

    /// A page of its own, since matching is too slow to hold up the whistle's.
    @Sendable private static func similar(_ context: PageContext) throws -> WebPage {
        let whistle: Whistle = try context.whistle()
        let matches: [Match] = try context.ask(Identify(whistle.id, clipsOnly: true, limit: 5)).matches
        let ids: [Whistle.ID] = matches.filter { $0.certainty >= 0.2 }.compactMap { Whistle.ID(rawValue: $0.id) }
        let found: [Whistle] = try context.askEach(ids.map(GetWhistle.init))
        let list: HTML = found.isEmpty ? "" : "<h2>Similar whistles</h2>\(try context.cards(found))"
        let none: HTML = .empty("Nothing sounds like it yet", "When someone posts the same tune, it will be here.")
        return WebPage(
            title: "Similar whistles", isSecret: true,
            body: [
                "<h1>Like this one</h1>", .paragraph(whistle.link), .element("section", id: "similar", list),
                found.isEmpty ? none : nil,
            ])
    }
}

extension PageContext {
    /// What a chat app shows for a link.
    func linkPreview(title: String, summary: String, path: String, audioPath: String) -> HTML {
        let site: String = requestContext.siteAddress
        let properties: KeyValuePairs<String, String> = [
            "site_name": policy.name, "type": "website", "title": title, "description": String(summary.prefix(200)),
            "url": site + path, "image": site + StaticFiles.path("icon-512.png"), "audio": site + audioPath,
            "audio:type": "audio/mpeg",
        ]
        let tags: [HTML] = properties.map { "<meta property=\"og:\($0)\" content=\"\($1)\">" }
        return "\(tags)<meta name=\"twitter:card\" content=\"summary\">"
    }
}

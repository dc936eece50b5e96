import WhistleKit

/// The queue, and the log.
enum ModerationPages {
    static let endpoints: [Endpoint] = [
        .page("/admin/reports", queue), .page("/admin/log", log),
        action("hide") { Hide($0, reason: $1) }, action("restore") { Unhide($0, reason: $1) },
        action("dismiss") { DismissReports(of: $0, reason: $1) },
        .page("/admin/ban", ban),
        .action("/admin/ban", retry: ban) { context in
            try context.ask(
                Ban(
                    context.typed["subject"] ?? "", reason: context.typed["reason"],
                    hideAll: context.typed["hideAll"] != nil))
            return "/admin/log?show=standing"
        }, action("unban") { Unban($0, reason: $1) },
        action("accept") { AcceptForAsker(try Suggestion.ID(checked: .text($0)), reason: $1) },
    ]

    private static func action(_ verb: String, _ request: @escaping @Sendable (String, String?) throws -> some Request)
        -> Endpoint
    {
        .action("/admin/\(verb)") { context in
            try context.ask(request(context.typed["subject"] ?? "", context.typed["reason"]))
            // What has just been hidden may be the page that the form came from.
            return verb == "hide" && context.next?.hasPrefix("/admin") != true
                ? "/admin/log?show=standing" : context.next ?? "/admin/reports"
        }
    }

    /// `subject` is an item's ID or a person's name.
    static func button(
        _ label: HTML, _ verb: String, _ subject: String, key: String, style: String = "small", _ context: PageContext
    ) -> HTML {
        .action(
            label, to: "/admin/" + verb, id: "\(verb)-\(key)", style: style,
            fields: ["subject": subject, "next": context.here])
    }

    static func banLink(_ name: String) -> HTML {
        .link("Ban \(words: name)", to: "/admin/ban?subject=\(name.percentEncoded)", style: "button small")
    }

    @Sendable private static func ban(_ context: PageContext) throws -> WebPage {
        let name: String = try context.ask(GetProfile(of: context.typed["subject"] ?? context.query("subject") ?? ""))
            .name
        let fields: HTML = [
            .hidden("subject", name),
            .paragraph("They can write nothing, and read no private channel, until the ban is lifted."),
            context.field("Why <small>for the log</small>", name: "reason", "autocomplete=\"off\""),
            .checkbox("Hide all that they have posted openly", name: "hideAll"), context.alert,
            .decision("Ban them", style: "danger", back: "/admin/reports"),
        ]
        return WebPage(
            title: "Ban", tab: .you, isSecret: true,
            body: ["<h1>Ban \(words: name)?</h1>", .form(to: "/admin/ban", fields)])
    }

    @Sendable private static func queue(_ context: PageContext) throws -> WebPage {
        let page: Page<Report> = try context.page(of: ListReports())
        let reports: HTML = .element("ul", HTML(page.items.map { card($0, context) }))
        return WebPage(
            title: "Reports", tab: .you, isSecret: true,
            body: [
                AdminPages.heading("Reports", context, current: "/admin/reports"), .alert(),
                page.items.isEmpty ? .empty("Nothing to look at", "Reports arrive here, oldest first.") : reports,
                context.pager(next: page.next, words: ("First", "More")), try abandoned(context),
            ])
    }

    private static func card(_ report: Report, _ context: PageContext) -> HTML {
        let key: String = report.id.rawValue
        let kind: HTML = "\(report.kind == .suggestion ? "A guess" : "A \(report.kind)")"
        let heading: HTML = [
            report.whistle.map { .link(kind, to: "/w/\($0)") } ?? kind, report.author.map { "by \(HTML.person($0))" },
        ]
        let reporter: HTML = report.reporter.map(HTML.person) ?? "a passer-by"
        let buttons: HTML = [
            button("Hide", "hide", report.item, key: key, style: "small danger", context),
            button("Dismiss", "dismiss", report.item, key: key, context), report.author.map(banLink),
            HTML((report.contributors ?? []).map(banLink)),
        ]
        return .element(
            "li", style: "panel",
            [
                "<h2>\(heading)</h2>", words(of: report),
                report.audio.map { .row(.listen(to: $0, label: "what was reported")) },
                report.source.map { .metaLine(["The matcher took it from \($0)."]) },
                .paragraph("<strong>Why:</strong> \(words: report.reason)"),
                .metaLine(["Reported by \(reporter)", .time(report.createdAt)]), .row(buttons),
            ])
    }

    private static func words(of report: Report) -> HTML? {
        guard let quotation: String = report.quotation else {
            return .hint("It is private, and the reporter did not pass on its words.")
        }
        return quotation.isEmpty ? nil : "<blockquote class=\"said\" dir=\"auto\">\(quotation)</blockquote>"
    }

    private static func abandoned(_ context: PageContext) throws -> HTML? {
        let whistles: [Whistle] = try context.ask(ListAbandoned(limit: min(10, context.limits.pageSize))).items
        if whistles.isEmpty { return nil }
        let items: [HTML] = try whistles.map { whistle in
            let guesses: [Suggestion] =
                try context.askIfThere(ListSuggestions(for: whistle.id, sort: .votes))?.items ?? []
            let lines: [HTML] = guesses.filter { $0.state == .proposed }.prefix(5).map { offer(of: $0, context) }
            return .element("li", style: "panel", [try context.cards([whistle]), HTML(lines)])
        }
        return [
            "<h2>Askers who have vanished</h2>", .hint("You can accept the right guess for them."),
            .element("ul", HTML(items)),
        ]
    }

    private static func offer(of guess: Suggestion, _ context: PageContext) -> HTML {
        .spread([
            .paragraph([.song(guess.title, by: guess.artist), .meta(["\(counted(guess.votes, "vote"))"])]),
            button("Accept\(unseen: " " + guess.title)", "accept", guess.id.rawValue, key: guess.id.rawValue, context),
        ])
    }

    @Sendable private static func log(_ context: PageContext) throws -> WebPage {
        let isStanding: Bool = context.query("show") == "standing"
        let page: Page<ModerationEntry> = try context.page(of: ListModeration(standing: isStanding))
        let rows: [HTML] = try page.items.map { entry in
            let line: HTML = .entry(
                "\(words: entry.summary)", facts: [.time(entry.createdAt), entry.reason.map { "\(words: $0)" }])
            return isStanding ? [try player(for: entry, context), line, reversal(of: entry, context)] : line
        }
        let title: String = isStanding ? "Hidden and banned" : "Log"
        return WebPage(
            title: title, tab: .you, isSecret: true,
            body: [
                AdminPages.heading(title, context, current: isStanding ? "/admin/log?show=standing" : "/admin/log"),
                .alert(),
                .list(
                    rows, style: "notices ledger", ifEmpty: .empty("Nothing yet", "What moderators do is listed here.")),
                context.pager(next: page.next),
            ])
    }

    /// For a hidden whistle that a moderator may hear.
    private static func player(for entry: ModerationEntry, _ context: PageContext) throws -> HTML? {
        guard entry.kind == .whistle, let id: Whistle.ID = entry.item.flatMap(Whistle.ID.init) else { return nil }
        return try context.askIfThere(GetWaveform(of: id)) == nil ? nil : .listen(to: id, label: "whistle \(id)")
    }

    private static func reversal(of entry: ModerationEntry, _ context: PageContext) -> HTML {
        let verb: String = entry.item == nil ? "Unban" : "Restore"
        let subject: String = entry.item ?? entry.user ?? ""
        return button("\(verb)\(unseen: " " + subject)", verb.lowercased(), subject, key: "\(entry.id)", context)
    }
}

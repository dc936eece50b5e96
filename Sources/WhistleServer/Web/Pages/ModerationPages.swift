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
        Fragment.button(
            label, to: "/admin/" + verb, id: "\(verb)-\(key)", style: style,
            fields: ["subject": subject, "next": context.here])
    }

    static func banLink(_ name: String) -> HTML {
        "<a class=\"button small\" href=\"/admin/ban?subject=\(name.percentEncoded)\">Ban \(words: name)</a>"
    }

    @Sendable private static func ban(_ context: PageContext) throws -> WebPage {
        let name: String = try context.ask(GetProfile(of: context.typed["subject"] ?? context.query("subject") ?? ""))
            .name
        return WebPage(
            title: "Ban", tab: .you, isSecret: true,
            body: """
                <h1>Ban \(words: name)?</h1><form class="panel" method="post" action="/admin/ban">\(Fragment.hidden("subject", name))
                <p>They can write nothing, and read no private channel, until the ban is lifted.</p>
                \(context.field("Why <small>for the log</small>", name: "reason", "autocomplete=\"off\""))
                <div class="choices"><label><input type="checkbox" name="hideAll">Hide all that they have posted openly</label></div>\(context.alert)
                <div class="row"><button class="danger">Ban them</button><a class="button" href="/admin/reports">Cancel</a></div></form>
                """)
    }

    @Sendable private static func queue(_ context: PageContext) throws -> WebPage {
        let page: Page<Report> = try context.page(of: ListReports())
        let abandoned: [HTML] = try context.ask(ListAbandoned(limit: min(10, context.limits.pageSize))).items.map {
            try waiting($0, context)
        }
        return WebPage(
            title: "Reports", tab: .you, isSecret: true,
            body: """
                <h1>Reports</h1>\(AdminPages.tabs(context))<p class="alert" role="alert"></p>
                \(page.items.isEmpty ? Fragment.empty("Nothing to look at", "Reports arrive here, oldest first.") : "<ul>\(page.items.map { card($0, context) })</ul>")
                \(context.pager(next: page.next, words: ("First", "More")))
                \(if: !abandoned.isEmpty, "<h2>Askers who have vanished</h2><p class=\"hint\">You can accept the right guess for them.</p><ul>\(abandoned)</ul>")
                """)
    }

    private static func card(_ report: Report, _ context: PageContext) -> HTML {
        let key: String = report.id.rawValue
        let name: HTML = "\(report.kind == .suggestion ? "A guess" : "A \(report.kind)")"
        let words: HTML =
            report.quotation.map { "\(if: !$0.isEmpty, "<blockquote class=\"said\" dir=\"auto\">\($0)</blockquote>")" }
            ?? "<p class=\"hint\">It is private, and the reporter did not pass on its words.</p>"
        return """
            <li class="panel"><h2>\(report.whistle.map { "<a href=\"/w/\($0)\">\(name)</a>" } ?? name)\(with: report.author, { " by \(Fragment.person($0))" })</h2>
            \(words)\(with: report.audio, { "<div class=\"row\">\(Fragment.listen(to: $0, label: "what was reported"))</div>" })
            \(with: report.source, { "<p class=\"meta\">The matcher took it from \($0).</p>" })
            <p><strong>Why:</strong> \(words: report.reason)</p>
            <p class="meta">Reported by \(report.reporter.map(Fragment.person) ?? "a passer-by") · \(Fragment.time(report.createdAt))</p>
            <div class="row">\(button("Hide", "hide", report.item, key: key, style: "small danger", context))\
            \(button("Dismiss", "dismiss", report.item, key: key, context))\
            \(with: report.author, banLink)\((report.contributors ?? []).map(banLink))</div></li>
            """
    }

    private static func waiting(_ whistle: Whistle, _ context: PageContext) throws -> HTML {
        let guesses: [HTML] = (try context.askIfThere(ListSuggestions(for: whistle.id, sort: .votes))?.items ?? [])
            .filter { $0.state == .proposed }.prefix(5).map {
                let accept: HTML = button(
                    "Accept<span class=\"unseen\"> \($0.title)</span>", "accept", $0.id.rawValue, key: $0.id.rawValue,
                    context)
                return
                    "<div class=\"heading\"><p>\(Fragment.song($0.title, $0.artist)) <span class=\"meta\">\(counted($0.votes, "vote"))</span></p>\(accept)</div>"
            }
        return "<li class=\"panel\">\(try context.cards([whistle]))\(guesses)</li>"
    }

    @Sendable private static func log(_ context: PageContext) throws -> WebPage {
        let request = ListModeration(standing: context.query("show") == "standing")
        let page: Page<ModerationEntry> = try context.page(of: request)
        let rows: [HTML] = try page.items.map { entry in
            let undo: HTML =
                entry.item.map {
                    button("Restore<span class=\"unseen\"> \($0)</span>", "restore", $0, key: "\(entry.id)", context)
                }
                ?? button(
                    "Unban<span class=\"unseen\"> \(entry.user ?? "")</span>", "unban", entry.user ?? "",
                    key: "\(entry.id)", context)
            let sound: Whistle.ID? = try entry.item.flatMap(Whistle.ID.init).flatMap { id in
                entry.kind == .whistle && request.standing == true
                    ? try context.askIfThere(GetWaveform(of: id)).map { _ in id } : nil
            }
            return """
                <li>\(with: sound, { Fragment.listen(to: $0, label: "whistle \($0)") })<p>\(words: entry.summary)\
                <br><span class="meta">\(Fragment.time(entry.createdAt))\(with: entry.reason, { " · \(words: $0)" })</span></p>\(if: request.standing == true, undo)</li>
                """
        }
        let title: String = request.standing == true ? "Hidden and banned" : "Log"
        return WebPage(
            title: title, tab: .you, isSecret: true,
            body: """
                <h1>\(title)</h1>\(AdminPages.tabs(context))<p class="alert" role="alert"></p>
                \(rows.isEmpty ? Fragment.empty("Nothing yet", "What moderators do is listed here.") : "<ul class=\"notices ledger\">\(rows)</ul>")\(context.pager(next: page.next))
                """)
    }
}

extension PageContext {
    /// Only for showing their controls. Each request checks for itself.
    var isModerator: Bool { requestContext.account.map { $0.role != .member } ?? false }
}

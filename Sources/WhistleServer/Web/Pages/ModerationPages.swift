import WhistleKit

/// The queue, and the log.
enum ModerationPages {
    static let endpoints: [Endpoint] = [
        .page("/admin/reports", queue), .page("/admin/log", log),
        action("hide") { Hide($0, reason: $1) }, action("restore") { Unhide($0, reason: $1) },
        action("dismiss") { DismissReports(of: $0, reason: $1) },
        action("ban") { Ban($0, reason: $1) }, action("unban") { Unban($0, reason: $1) },
        action("accept") { AcceptForAsker(try Suggestion.ID(checked: .text($0)), reason: $1) },
    ]

    private static func action(_ verb: String, _ request: @escaping @Sendable (String, String?) throws -> some Request)
        -> Endpoint
    {
        .action("/admin/\(verb)") { screen in
            try screen.ask(request(screen.typed["subject"] ?? "", screen.typed["reason"]))
            return screen.next ?? "/admin/reports"
        }
    }

    /// `subject` is an item's ID or a person's name.
    static func button(
        _ label: HTML, _ verb: String, _ subject: String, key: String, style: String = "small", _ screen: Screen
    ) -> HTML {
        Piece.button(
            label, to: "/admin/" + verb, id: "\(verb)-\(key)", style: style,
            fields: ["subject": subject, "next": screen.here])
    }

    @Sendable private static func queue(_ screen: Screen) throws -> WebPage {
        var request: ListReports = ListReports()
        request.after = screen.query("after")
        let page: Page<Report> = try screen.ask(request)
        let abandoned: [HTML] = try screen.ask(ListAbandoned(limit: min(10, screen.limits.pageSize))).items.map {
            try waiting($0, screen)
        }
        return WebPage(
            title: "Reports", tab: .you, isSecret: true,
            body: """
                <h1>Reports</h1>\(AdminPages.tabs(screen))<p class="alert" role="alert"></p>
                \(page.items.isEmpty ? Piece.empty("Nothing to look at", "Reports arrive here, oldest first.") : "<ul>\(page.items.map { card($0, screen) })</ul>")
                \(screen.pager(next: page.next, words: ("First", "More")))
                \(if: !abandoned.isEmpty, "<h2>Askers who have vanished</h2><p class=\"hint\">You can accept the right guess for them.</p><ul>\(abandoned)</ul>")
                """)
    }

    private static func card(_ report: Report, _ screen: Screen) -> HTML {
        let key: String = report.id.rawValue
        let name: HTML = "\(report.kind == .suggestion ? "A guess" : "A \(report.kind)")"
        let words: HTML =
            report.quotation.map { "\(if: !$0.isEmpty, "<blockquote class=\"said\" dir=\"auto\">\($0)</blockquote>")" }
            ?? "<p class=\"hint\">It is private, and the reporter did not pass on its words.</p>"
        return """
            <li class="panel"><h2>\(report.whistle.map { "<a href=\"/w/\($0)\">\(name)</a>" } ?? name)\(with: report.author, { " by \(Piece.person($0))" })</h2>
            \(words)\(with: report.audio, { "<div class=\"row\">\(Piece.listen(to: $0, label: "what was reported"))</div>" })
            <p><strong>Why:</strong> \(words: report.reason)</p>
            <p class="meta">Reported by \(report.reporter.map(Piece.person) ?? "a passer-by") · \(Piece.time(report.createdAt))</p>
            <div class="row">\(button("Hide", "hide", report.item, key: key, style: "small danger", screen))\
            \(button("Dismiss", "dismiss", report.item, key: key, screen))\
            \(with: report.author, { button("Ban \(words: $0)", "ban", $0, key: key, screen) })</div></li>
            """
    }

    private static func waiting(_ whistle: Whistle, _ screen: Screen) throws -> HTML {
        let guesses: [HTML] = (try screen.askIfThere(ListSuggestions(for: whistle.id, sort: .votes))?.items ?? [])
            .filter { $0.state == .proposed }.prefix(5).map {
                let accept: HTML = button(
                    "Accept<span class=\"unseen\"> \($0.title)</span>", "accept", $0.id.rawValue, key: $0.id.rawValue,
                    screen)
                return
                    "<div class=\"heading\"><p>\(Piece.song($0.title, $0.artist)) <span class=\"meta\">\(counted($0.votes, "vote"))</span></p>\(accept)</div>"
            }
        return "<li class=\"panel\">\(try screen.cards([whistle]))\(guesses)</li>"
    }

    @Sendable private static func log(_ screen: Screen) throws -> WebPage {
        var request: ListModeration = ListModeration(standing: screen.query("show") == "standing")
        request.after = screen.query("after")
        let page: Page<ModerationEntry> = try screen.ask(request)
        let rows: [HTML] = try page.items.map { entry in
            let undo: HTML =
                entry.item.map {
                    button("Restore<span class=\"unseen\"> \($0)</span>", "restore", $0, key: "\(entry.id)", screen)
                }
                ?? button(
                    "Unban<span class=\"unseen\"> \(entry.user ?? "")</span>", "unban", entry.user ?? "",
                    key: "\(entry.id)", screen)
            let sound: Whistle.ID? = try entry.item.flatMap(Whistle.ID.init).flatMap { id in
                entry.kind == .whistle && request.standing == true
                    ? try screen.askIfThere(GetWaveform(of: id)).map { _ in id } : nil
            }
            return """
                <li>\(with: sound, { Piece.listen(to: $0, label: "whistle \($0)") })<p>\(words: entry.summary)\
                <br><span class="meta">\(Piece.time(entry.createdAt))\(with: entry.reason, { " · \(words: $0)" })</span></p>\(if: request.standing == true, undo)</li>
                """
        }
        let title: String = request.standing == true ? "Hidden and banned" : "Log"
        return WebPage(
            title: title, tab: .you, isSecret: true,
            body: """
                <h1>\(title)</h1>\(AdminPages.tabs(screen))<p class="alert" role="alert"></p>
                \(rows.isEmpty ? Piece.empty("Nothing yet", "What moderators do is listed here.") : "<ul class=\"notices ledger\">\(rows)</ul>")\(screen.pager(next: page.next))
                """)
    }
}

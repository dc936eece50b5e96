import WhistleHTTP
import WhistleKit

/// A whistle's guesses, and what people do with them.
enum Guesses {
    static let endpoints: [Endpoint] = [
        .action("/w/{id}/guess", retry: WhistlePage.render) { screen in
            let whistle: Whistle = try screen.whistle()
            try screen.signUpIfNew()
            let guess: Suggestion = try screen.ask(
                AddSuggestion(
                    to: whistle.id, title: screen.typed["song"] ?? "", artist: screen.typed["artist"],
                    link: screen.typed["link"],
                    note: screen.typed["note"]))
            // Its owner is not guessing.
            if whistle.origin != nil { try screen.ask(AcceptSuggestion(guess.id)) }
            return screen.next ?? whistle.path + "#guesses"
        },
        action("vote") { Vote(for: $0) }, action("withdraw", Withdraw.init(from:)),
        action("accept", AcceptSuggestion.init),
        action("reject", RejectSuggestion.init),
        .action("/w/{id}/reopen") { try $0.ask(ReopenWhistle($0.visit.whistleID())).path },
    ]

    private static func action(_ verb: String, _ request: @escaping @Sendable (Suggestion.ID) -> some Request)
        -> Endpoint
    {
        .action("/w/{id}/\(verb)", retry: WhistlePage.render) { screen in
            try screen.ask(request(Suggestion.ID(checked: .text(screen.typed["suggestion"] ?? ""))))
            return "/w/\(try screen.visit.whistleID())#guesses"
        }
    }

    /// The answer first, then by votes, with those that are ruled out last.
    static func list(on whistle: Whistle, _ screen: Screen) throws -> HTML {
        var request: ListSuggestions = ListSuggestions(
            for: whistle.id, sort: .votes, limit: min(100, screen.limits.pageSize))
        request.after = screen.query("guesses")
        let page: Page<Suggestion> = try screen.ask(request)
        let all: [Suggestion] = page.items
        let ordered: [Suggestion] = [Suggestion.State.accepted, .proposed, .rejected].flatMap { state in
            all.filter { $0.state == state }
        }
        let none: HTML =
            whistle.origin == nil
            ? "No guesses yet. Yours could be the first." : "No guesses yet. They appear here as they come."
        return """
            <section id="guesses"><h2>\(all.isEmpty ? "Guesses" : counted(whistle.suggestionCount, "guess", "guesses"))</h2>
            \(all.isEmpty ? "<p class=\"hint\">\(none)</p>" : "<ol class=\"guesses\">\(ordered.map { row($0, on: whistle, screen) })</ol>" as HTML)
            \(with: page.next, { Piece.pageLink("More guesses", to: "\(whistle.path)?guesses=\($0)#guesses") })\
            \(if: request.after != nil, Piece.pageLink("Top guesses", to: "\(whistle.path)#guesses"))
            <p class="alert" role="alert"></p></section>
            """
    }

    static func form(on whistle: Whistle, _ screen: Screen, next: String? = nil, beside other: HTML = "") -> HTML {
        if let notice: HTML = screen.membersOnly { return "\(notice)\(other)" }
        let most: HTML = "maxlength=\"\(screen.limits.titleLength)\" autocomplete=\"off\""
        let hasMore: Bool = ["artist", "link", "note"].contains { screen.typed[$0]?.isEmpty == false }
        return """
            <form class="panel" id="guess" method="post" action="\(whistle.path)/guess" data-in-place>
            \(Piece.hidden("next", next))
            \(screen.field(whistle.origin == nil ? "Which song is it?" : "Found it yourself?", name: "song", "required \(most) placeholder=\"Song title\""))
            <details\(if: hasMore, " open")><summary>Add the artist, a link or a note</summary>
            \(screen.field("Artist", name: "artist", most))
            \(screen.field("Where to hear it", name: "link", "type=\"url\" placeholder=\"https://\""))
            \(screen.field("Note", name: "note", "autocomplete=\"off\""))</details>
            \(screen.nicknameField)\(screen.typed["text"] == nil ? screen.alert : "<p class=\"alert\" role=\"alert\"></p>")<div class="row"><button class="primary">\(whistle.origin == nil ? "Guess" : "Save the answer")</button>\(other)</div>
            </form>
            """
    }

    private static func row(_ guess: Suggestion, on whistle: Whistle, _ screen: Screen) -> HTML {
        func button(_ verb: String, _ label: HTML, id: String, style: String = "small") -> HTML {
            Piece.button(
                "\(label)<span class=\"unseen\">: \(guess.title)</span>", to: "\(whistle.path)/\(verb)",
                id: "\(id)-\(guess.id)",
                style: style, fields: ["suggestion": guess.id.rawValue])
        }
        let hasVoted: Bool = guess.yours || guess.backers.contains { $0.name == screen.visit.account?.name }
        let tally: HTML =
            "\(Icon.up.html)\(guess.votes)<span class=\"unseen\"> \(guess.votes == 1 ? "vote" : "votes")</span>"
        let votes: HTML =
            if guess.state == .rejected {
                "<span class=\"votes\">\(tally)</span>"
            } else if !screen.isSignedIn {
                "<a class=\"button votes\" href=\"/signup?next=\(whistle.path)\">\(tally)<span class=\"unseen\">. Join to vote</span></a>"
            } else {
                button(
                    hasVoted ? "withdraw" : "vote",
                    "\(tally)<span class=\"unseen\">. \(hasVoted ? "Take back yours" : "Vote")</span>",
                    id: "vote", style: hasVoted ? "votes given" : "votes")
            }
        let verdicts: [HTML] =
            guess.state == .accepted
            ? [button("reopen", "Not it after all", id: "reopen")]
            : [button("accept", "That’s it!", id: "judge", style: guess.state == .rejected ? "small" : "small good")]
                + (guess.state == .rejected ? [] : [button("reject", "Not it", id: "reject")])
        let states: [Suggestion.State: HTML] = [
            .accepted: " <span class=\"label good\">The answer</span>",
            .rejected: " <span class=\"label\">Ruled out</span>",
        ]
        let source: HTML =
            guess.automatic
            ? "From the matcher" : guess.author.map { "From \(Piece.person($0))" } ?? "From someone who has left"
        return """
            <li class="\(guess.state)" data-guess="\(guess.id)">\(votes)<div><p class="song">\(Piece.song(guess.title, guess.artist))</p>\(Piece.otherTitles(guess.otherTitles))
            <p class="meta">\(source) · \(Piece.time(guess.createdAt))\(if: guess.unverified, " · as its owner imported it")\(states[guess.state] ?? "")\(if: !guess.yours && !guess.automatic, " · \(Piece.report(guess.id.rawValue, about: "<span class=\"unseen\"> \(guess.title)</span>", next: whistle.path))")</p>\(remarks(on: guess))
            \(if: whistle.origin != nil, "<div class=\"row\">\(verdicts)</div>")</div></li>
            """
    }

    /// As many notes and links as fit in a page, the earliest first.
    private static func remarks(on guess: Suggestion) -> HTML {
        typealias Remark = (name: String?, note: String?, link: String?)
        let all: [Remark] = ([(nil, guess.note, guess.link)] + guess.backers.map { ($0.name, $0.note, $0.link) })
            .filter { $0.1 != nil || $0.2 != nil }
        let shown: [Remark] =
            all.split(intoRunsOf: 50, weighing: 50_000) { ($0.note?.utf8.count ?? 0) + ($0.link?.utf8.count ?? 0) }
            .first ?? []
        let lines: [HTML] = shown.map { name, note, link in
            "<p class=\"remark\">\(with: name, { "\(Piece.person($0)): " })\(with: note, { "\(words: $0) " })\(with: link, Piece.outsideLink)</p>"
        }
        return
            "\(lines)\(if: all.count > shown.count, "<p class=\"hint\">And \(counted(all.count - shown.count, "more note")).</p>")"
    }
}

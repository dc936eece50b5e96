import WhistleHTTP
import WhistleKit

/// A whistle's guesses, and the form for another.
enum GuessList {
    /// The answer first, then by votes, with those that are ruled out last.
    static func list(on whistle: Whistle, _ context: PageContext) throws -> HTML {
        var request = ListSuggestions(
            for: whistle.id, sort: .votes, limit: min(100, context.limits.pageSize))
        request.after = context.query("guesses")
        let page: Page<Suggestion> = try context.ask(request)
        let all: [Suggestion] = page.items
        if all.isEmpty, whistle.isMemo, whistle.origin != nil { return "<section id=\"guesses\" hidden></section>" }
        let ordered: [Suggestion] = [Suggestion.State.accepted, .proposed, .rejected].flatMap { state in
            all.filter { $0.state == state }
        }
        let rows: [HTML] = try ordered.map { try row($0, on: whistle, context) }
        let none: HTML =
            whistle.origin == nil
            ? "No guesses yet. Yours could be the first." : "No guesses yet. They appear here as they come."
        return """
            <section id="guesses"><h2>\(all.isEmpty ? "Guesses" : counted(whistle.suggestionCount, "guess", "guesses"))</h2>
            \(all.isEmpty ? "<p class=\"hint\">\(none)</p>" : "<ol class=\"guesses\">\(rows)</ol>" as HTML)
            \(with: page.next, { Fragment.pageLink("More guesses", to: "\(whistle.path)?guesses=\($0)#guesses") })\
            \(if: request.after != nil, Fragment.pageLink("Top guesses", to: "\(whistle.path)#guesses"))
            \(if: whistle.origin != nil && all.count > 1, merging(ordered, on: whistle))<p class="alert" role="alert"></p></section>
            """
    }

    static func form(on whistle: Whistle, _ context: PageContext, next: String? = nil, beside other: HTML = "") -> HTML
    {
        if let notice: HTML = context.membersOnly { return "\(notice)\(other)" }
        let most: HTML = "maxlength=\"\(context.limits.titleLength)\" autocomplete=\"off\""
        let hasMore: Bool = ["artist", "link", "note"].contains { context.typed[$0]?.isEmpty == false }
        return """
            <form class="panel" id="guess" method="post" action="\(whistle.path)/guess" data-in-place data-titles="\(Route.prefix)/whistles/\(whistle.id)/titles"\(if: whistle.origin != nil, " data-own")>
            \(Fragment.hidden("next", next))
            \(context.field(whistle.origin == nil ? "Which song is it?" : "Found it yourself?", name: "song", "required \(most) list=\"titles\" placeholder=\"Song title\""))<datalist id="titles"></datalist>
            <details\(if: hasMore, " open")><summary>Add the artist, a link or a note</summary>
            \(context.field("Artist", name: "artist", most))
            \(context.field("Where to hear it", name: "link", "inputmode=\"url\" autocapitalize=\"none\" autocomplete=\"off\" placeholder=\"A link\""))
            \(context.field("Note", name: "note", "autocomplete=\"off\""))</details>
            \(context.nicknameField)\(context.typed["text"] == nil && context.typed["answer"] == nil ? context.alert : "<p class=\"alert\" role=\"alert\"></p>")<div class="row"><button class="primary">\(whistle.origin == nil ? "Guess" : "Save the answer")</button>\(other)</div>
            </form>
            """
    }

    /// The box on a solved whistle, under the heading that names the song.
    static func answer(of whistle: Whistle, _ context: PageContext) throws -> HTML {
        guard
            let answer: Suggestion = try whistle.answer.flatMap({ try context.askIfThere(GetSuggestion($0.suggestion)) }
            )
        else { return "<div id=\"answer\"></div>" }
        let solver: HTML =
            answer.automatic ? " by the matcher" : "\(with: answer.author, { " by \(Fragment.person($0))" })"
        let most: HTML = "maxlength=\"\(context.limits.titleLength)\" autocomplete=\"off\""
        let player: HTML = try context.player(answer, describedBy: "solver")
        let correction: HTML = """
            <details\(if: context.typed["answer"] != nil, " open")><summary>Correct the title or artist</summary>
            <form method="post" action="\(whistle.path)/correct" data-in-place>
            \(context.field("Title", name: "answer", value: answer.title, "required \(most)"))\(context.field("By", name: "answerArtist", value: answer.artist, most))
            \(context.typed["answer"] == nil ? "<p class=\"alert\" role=\"alert\"></p>" : context.alert)<button>Save the correction</button></form></details>
            """
        return """
            <div id="answer"><div class="answer" data-song="\(answer.title)"><div class="row">\(player)<div>
            <p id="solver">\(Icon.tick.html)<span>Solved\(solver)</span></p>
            <p class="look">\(with: answer.firstLink, Fragment.outsideLink)\(context.searchLinks(answer))</p></div></div>
            \(if: whistle.origin != nil, correction)</div></div>
            """
    }

    private static func origin(of guess: Suggestion) -> HTML {
        guard guess.automatic else {
            return guess.author.map { "From \(Fragment.person($0))" } ?? "From someone who has left"
        }
        guard let source: Suggestion.Source = guess.source else { return "From the matcher" }
        let place: HTML =
            source.book.map { "the “\(words: $0)” tunebook" } ?? "<a href=\"/w/\(source.id)\">a solved whistle</a>"
        return
            "From the matcher, which heard it in \(place)\(if: source.offsetSeconds >= 1, " at \(TimeSpan.clock(source.offsetSeconds))")"
    }

    private static func merging(_ guesses: [Suggestion], on whistle: Whistle) -> HTML {
        let choices: [(value: String, label: String)] = guesses.map {
            ($0.id.rawValue, $0.title + ($0.artist.map { " by " + $0 } ?? ""))
        }
        return """
            <details><summary>Are two of these the same song?</summary><form method="post" action="\(whistle.path)/merge" data-in-place>
            <label class="field"><span>Merge</span><select name="suggestion">\(Fragment.options(choices, selected: choices[1].value))</select></label>
            <label class="field"><span>Into</span><select name="into">\(Fragment.options(choices, selected: nil))</select></label>
            <p class="hint">The votes add up, and the credit goes to whoever said it first. This cannot be undone.</p>
            <button>Merge them</button></form></details>
            """
    }

    private static func row(_ guess: Suggestion, on whistle: Whistle, _ context: PageContext) throws -> HTML {
        func button(_ verb: String, _ label: HTML, id: String, style: String = "small") -> HTML {
            Fragment.button(
                "\(label)<span class=\"unseen\">: \(guess.title)</span>", to: "\(whistle.path)/\(verb)",
                id: "\(id)-\(guess.id)",
                style: style, fields: ["suggestion": guess.id.rawValue])
        }
        let hasVoted: Bool = guess.yours || guess.backers.contains { $0.name == context.requestContext.account?.name }
        let tally: HTML =
            "\(Icon.up.html)\(guess.votes)<span class=\"unseen\"> \(guess.votes == 1 ? "vote" : "votes")</span>"
        let votes: HTML =
            if guess.state == .rejected {
                "<span class=\"votes\">\(tally)</span>"
            } else if !context.isSignedIn {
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
        let player: HTML = try context.player(guess, describedBy: "song-\(guess.id)")
        let states: [Suggestion.State: HTML] = [
            .accepted: " <span class=\"label good\">The answer</span>",
            .rejected: " <span class=\"label\">Ruled out</span>",
        ]
        return """
            <li class="\(guess.state)" id="guess-\(guess.id)" data-guess="\(guess.id)">\(votes)<div><p class="song" id="song-\(guess.id)">\(Fragment.song(guess.title, guess.artist))</p>\(Fragment.otherTitles(guess.otherTitles))
            <p class="meta">\(origin(of: guess)) · \(Fragment.time(guess.createdAt))\(if: guess.corrected == true, " · corrected by the asker")\(if: guess.unverified, " · as its owner imported it")\(states[guess.state] ?? "")\(if: !guess.yours && !guess.automatic, " · \(Fragment.report(guess.id.rawValue, about: "<span class=\"unseen\"> \(guess.title)</span>", next: whistle.path))")</p>\(remarks(on: guess))
            <p class="look">\(context.searchLinks(guess))</p>
            \(if: whistle.origin != nil, "<div class=\"row\">\(verdicts)</div>")</div>\(player)</li>
            """
    }

    /// As many notes and links as fit in a page, the earliest first.
    private static func remarks(on guess: Suggestion) -> HTML {
        typealias Remark = (name: String?, note: String?, link: String?, isWithheld: Bool?)
        let all: [Remark] =
            ([(nil, guess.note, guess.link, guess.withheld)]
            + guess.backers.map { ($0.name, $0.note, $0.link, $0.withheld) })
            .filter { $0.1 != nil || $0.2 != nil }
        let shown: [Remark] =
            all.split(intoRunsOf: 50, weighing: 50_000) { ($0.note?.utf8.count ?? 0) + ($0.link?.utf8.count ?? 0) }
            .first ?? []
        let lines: [HTML] = shown.map { name, note, link, isWithheld in
            "<p class=\"remark\">\(with: name, { "\(Fragment.person($0)): " })\(with: note, { "\(words: $0) " })\(with: link, Fragment.outsideLink)\(if: isWithheld == true, " \(Fragment.withheld)")</p>"
        }
        return
            "\(lines)\(if: all.count > shown.count, "<p class=\"hint\">And \(counted(all.count - shown.count, "more note")).</p>")"
    }
}

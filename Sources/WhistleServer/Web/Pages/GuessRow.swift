import WhistleKit

/// One guess in a whistle's list.
struct GuessRow {
    let guess: Suggestion
    let whistle: Whistle
    let context: PageContext

    var hasVoted: Bool { guess.yours || guess.backers.contains { $0.name == context.ownName } }

    func html() throws -> HTML {
        let facts: HTML = [
            .element("p", style: "song", id: "song-\(guess.id)", .song(guess.title, by: guess.artist)),
            .otherTitles(guess.otherTitles), metaLine, remarks, .paragraph(context.searchLinks(guess), style: "look"),
            whistle.isOwn ? .row(verdicts) : nil,
        ]
        return .element(
            "li", style: guess.state.rawValue, id: "guess-\(guess.id)", attributes: "data-guess=\"\(guess.id)\"",
            [votes, .element("div", facts), try context.player(guess, describedBy: "song-\(guess.id)")])
    }

    private var metaLine: HTML {
        let states: [Suggestion.State: HTML] = [
            .accepted: .label("The answer", style: "good"), .rejected: .label("Ruled out"),
        ]
        let canReport: Bool = !guess.yours && !guess.automatic
        return .metaLine(
            [
                origin, .time(guess.createdAt), guess.corrected == true ? "corrected by the asker" : nil,
                guess.unverified ? "as its owner imported it" : nil,
                canReport ? .reportLink(guess.id.rawValue, about: " " + guess.title, next: whistle.path) : nil,
            ], labels: states[guess.state])
    }

    private var origin: HTML {
        guard guess.automatic else {
            return guess.author.map { "From \(HTML.person($0))" } ?? "From someone who has left"
        }
        guard let source: Suggestion.Source = guess.source else { return "From the matcher" }
        let place: HTML =
            source.book.map { "the “\(words: $0)” tunebook" } ?? .link("a solved whistle", to: "/w/\(source.id)")
        let time: String = source.offsetSeconds >= 1 ? " at \(TimeSpan.clock(source.offsetSeconds))" : ""
        return "From the matcher, which heard it in \(place)\(time)"
    }

    private var votes: HTML {
        let tally: HTML = "\(Icon.up.html)\(guess.votes)\(unseen: guess.votes == 1 ? " vote" : " votes")"
        if guess.state == .rejected { return .element("span", style: "votes", tally) }
        guard context.isSignedIn else {
            return .link(
                "\(tally)\(unseen: ". Join to vote")", to: "/signup?next=\(whistle.path)", style: "button votes")
        }
        return hasVoted
            ? action("withdraw", "\(tally)\(unseen: ". Take back yours")", id: "vote", style: "votes given")
            : action("vote", "\(tally)\(unseen: ". Vote")", id: "vote", style: "votes")
    }

    private var verdicts: HTML {
        switch guess.state {
        case .accepted: action("reopen", "Not it after all", id: "reopen")
        case .rejected: action("accept", "That’s it!", id: "judge")
        default:
            [
                action("accept", "That’s it!", id: "judge", style: "small good"),
                action("reject", "Not it", id: "reject"),
            ]
        }
    }

    private func action(_ verb: String, _ label: HTML, id: String, style: String = "small") -> HTML {
        .action(
            "\(label)\(unseen: ": " + guess.title)", to: "\(whistle.path)/\(verb)", id: "\(id)-\(guess.id)",
            style: style,
            fields: ["suggestion": guess.id.rawValue])
    }

    private typealias Remark = (name: String?, note: String?, link: String?, isWithheld: Bool?)

    /// As many notes and links as fit in a page, the earliest first.
    private var remarks: HTML {
        let authors: Remark = (nil, guess.note, guess.link, guess.withheld)
        let backers: [Remark] = guess.backers.map { ($0.name, $0.note, $0.link, $0.withheld) }
        let all: [Remark] = ([authors] + backers).filter { $0.note != nil || $0.link != nil }
        let shown: [Remark] =
            all.split(intoRunsOf: 50, weighing: 50_000) { ($0.note?.utf8.count ?? 0) + ($0.link?.utf8.count ?? 0) }
            .first ?? []
        let more: Int = all.count - shown.count
        return [HTML(shown.map(line)), more > 0 ? .hint("And \(counted(more, "more note")).") : nil]
    }

    private func line(_ remark: Remark) -> HTML {
        let parts: HTML = [
            remark.name.map { "\(HTML.person($0)):" }, remark.note.map { "\(words: $0)" },
            remark.link.map(HTML.outsideLink),
            remark.isWithheld == true ? .withheld : nil,
        ]
        return .paragraph(parts, style: "remark")
    }
}

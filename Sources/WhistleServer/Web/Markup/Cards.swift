import WhistleHTTP
import WhistleKit

extension PageContext {
    func pager(next: String?, words: (first: String, more: String) = ("Newest", "Older")) -> HTML {
        """
        <p class="row pager">\(if: query("after") != nil, "<a class=\"button\" href=\"\(address(changing: ["after": nil]))\">\(words.first)</a>")\
        \(with: next, { "<a class=\"button\" rel=\"next\" href=\"\(address(changing: ["after": $0]))\">\(words.more)</a>" })</p>
        """
    }

    /// `more` is what to add under each one's name.
    func cards(_ whistles: [Whistle], more: (Whistle) throws -> HTML = { _ in "" }) throws -> HTML {
        let items: [HTML] = try whistles.map { whistle in
            let names: [String] = [whistle.title ?? whistle.origin?.fileName, whistle.comment].compactMap {
                $0.map { String($0.prefix(160)) }
            }
            let name: HTML =
                whistle.answer.map {
                    "\(Icon.tick.html)<span class=\"unseen\">Solved: </span>\(Fragment.song($0.title, $0.artist))"
                }
                ?? "\(names.first ?? whistle.displayName)"
            let excerpt: String? = names.dropFirst(whistle.answer == nil ? 1 : 0).first
            return try """
            <li class="card"><button type="button" class="play js-only"\(if: whistle.sealed, " disabled") data-clip="\(whistle.audioPath)" data-id="\(whistle.id)" aria-label="Play" aria-describedby="name-\(whistle.id)"></button>
            <div><h3 id="name-\(whistle.id)" dir="auto"><a href="\(whistle.path)">\(name)</a></h3>\(with: excerpt, { "<p class=\"excerpt\" dir=\"auto\">\($0)</p>" })\(more(whistle))
            <p class="meta">\(words: whistle.owner) · \(Fragment.time(whistle.createdAt))\
            \(if: whistle.answer == nil && whistle.suggestionCount > 0, " · \(counted(whistle.suggestionCount, "guess", "guesses"))")\(whistle.labels)</p></div>
            <div class="glimpse"><svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">\
            <path class="bars" d="\(askIfThere(GetWaveform(of: whistle.id))?.bars(count: 16) ?? "")"/></svg>\(with: whistle.audio, { "\(TimeSpan.clock($0.seconds))" })</div></li>
            """
        }
        return "<ul class=\"cards\">\(items)</ul>"
    }
}

extension Whistle {
    var labels: HTML {
        """
        \(if: genre != "Unknown", " <span class=\"label\">\(words: genre)</span>")\
        \(with: channel, { " <span class=\"label\(visibility == .channel ? " quiet" : "")\">#\(words: $0)</span>" })\
        \(if: visibility != .public && channel == nil, " <span class=\"label quiet\">\(visibility == .private ? "Private" : "Unlisted")</span>")\
        \(if: hidden, " <span class=\"label quiet\">Hidden by a moderator</span>")
        """
    }
}

import WhistleKit

/// The ways to check a song: hearing it, and searching for it elsewhere.
extension Fragment {
    /// `label` is the ID of what describes it. Only a tune has a `preview`.
    static func playButton(_ address: String, preview: Tune.Preview?, describedBy label: String) -> HTML {
        if preview == .nothing { return "" }
        let name: HTML =
            preview.map { "data-plays=\"\($0.rawValue)\" aria-label=\"Play the \($0.rawValue)\"" }
            ?? "aria-label=\"Play\""
        return """
            <button type="button" class="play js-only" data-clip="\(address)" \(name) \
            aria-describedby="\(label)"></button>
            """
    }

    static func searchLink(_ label: HTML, to address: String) -> HTML {
        "<a href=\"\(address)\" rel=\"nofollow noreferrer\" target=\"_blank\">\(label)</a>"
    }
}

extension PageContext {
    func searchLinks(_ guess: Suggestion) -> [HTML] {
        hosting.searchLinks.map { link in
            Fragment.searchLink(
                "<span class=\"unseen\">Search for \(guess.title) on </span>\(link.name)",
                to: link.address(for: guess.title, by: guess.artist))
        }
    }

    /// Where a script shows the matcher's candidates, and the links that it gives each of them.
    func candidatesPanel(style: String = "") -> HTML {
        let links: [HTML] = hosting.searchLinks.map { Fragment.searchLink("\($0.name)", to: $0.template) }
        return """
            <div class="\(style)" data-candidates aria-live="polite"></div>
            <template id="search-links"><p class="look">\(links)</p></template>
            """
    }

    /// Empty unless the library has something of the song that this reader may hear.
    func player(_ guess: Suggestion, describedBy label: String) throws -> HTML {
        let source: Suggestion.Source? = try guess.source ?? askIfThere(GetSuggestionSource(guess.id))
        guard let source, source.preview != .nothing else { return "" }
        let address: String = "\(Route.prefix)/suggestions/\(guess.id)/audio"
        let button: HTML = Fragment.playButton(address, preview: source.preview, describedBy: label)
        return "\(button)<a class=\"button no-js\" href=\"\(address)\">Play</a>"
    }
}

import WhistleKit

/// The ways to check a song: hearing it, and searching for it elsewhere.
extension HTML {
    /// `label` is the ID of what describes it. Only a tune has a `preview`.
    static func previewButton(_ address: String, preview: Tune.Preview?, describedBy label: String) -> HTML {
        if preview == .nothing { return "" }
        return playButton(
            address, label: preview.map { "Play the \($0.rawValue)" } ?? "Play",
            attributes: "aria-describedby=\"\(label)\"\("data-plays", is: preview?.rawValue)")
    }

    fileprivate static func searchLink(_ label: HTML, to address: String) -> HTML {
        link(label, to: address, attributes: "rel=\"nofollow noreferrer\" target=\"_blank\"")
    }
}

extension PageContext {
    func searchLinks(_ guess: Suggestion) -> HTML {
        let links: [HTML] = hosting.searchLinks.map { site in
            .searchLink(
                "\(unseen: "Search for \(guess.title) on ")\(site.name)",
                to: site.address(for: guess.title, by: guess.artist))
        }
        return HTML(links)
    }

    /// Where a script shows the matcher's candidates, and the links that it gives each of them.
    func candidatesPanel(style: String = "") -> HTML {
        let links: [HTML] = hosting.searchLinks.map { .searchLink("\($0.name)", to: $0.template) }
        return """
            <div\("class", is: style) data-candidates aria-live="polite"></div>
            <template id="search-links"><p class="look">\(links)</p></template>
            """
    }

    /// Nil unless the library has something of the song that this reader may hear.
    func player(_ guess: Suggestion, describedBy label: String) throws -> HTML? {
        let source: Suggestion.Source? = try guess.source ?? askIfThere(GetSuggestionSource(guess.id))
        guard let source, source.preview != .nothing else { return nil }
        let address: String = "\(Route.prefix)/suggestions/\(guess.id)/audio"
        return [
            .previewButton(address, preview: source.preview, describedBy: label),
            .link("Play", to: address, style: "button no-js"),
        ]
    }
}

import WhistleHTTP

/// A site at which to look a song up.
public struct SearchLink: Codable, Hashable, Sendable {
    public let name: String
    /// An address in which `%s` stands for the words.
    public let template: String

    public func address(for title: String, by artist: String? = nil) -> String {
        template.replacing("%s", with: (title + (artist.map { " " + $0 } ?? "")).percentEncoded)
    }

    package static let usual: [SearchLink] = [
        SearchLink(name: "YouTube", template: "https://www.youtube.com/results?search_query=%s"),
        SearchLink(name: "Spotify", template: "https://open.spotify.com/search/%s"),
    ]
}

extension SearchLink {
    /// Reads "NAME=ADDRESS".
    package init?(_ text: String) {
        guard let (name, template) = text.splitOnce(at: "="), !name.isEmpty, template.includes("%s"),
            (try? ServerURL.split(template)) != nil
        else { return nil }
        self.init(name: name, template: template)
    }
}

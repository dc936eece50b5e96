import CHTTPLibraries

extension ServerURL {
    /// Whether its name is one of the internet's, which a public authority could certify.
    package var isPublic: Bool { ServerURL.isPublic(host: host) }

    package static func isPublic(host: String) -> Bool {
        let labels: [Substring] = host.lowercased().split(separator: ".")
        // These are under real top-level domains, but are only ever given out at home.
        let isAtHome: Bool = [".arpa", ".onion", ".fritz.box"].contains(where: ("." + host.lowercased()).hasSuffix)
        guard labels.count > 1, !isAtHome else { return false }
        // Some countries have only second-level suffixes, such as co.za.
        return [1, 2].contains { whistle_is_public_suffix(labels.suffix($0).joined(separator: ".")) }
    }
}

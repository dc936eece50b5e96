import WhistleSystem

/// A server's address: its scheme, host, port and any path that it is under, spelt one way so that two can be compared.
public struct ServerURL: Hashable, Sendable, CustomStringConvertible {
    /// The address without its path, as a browser names a site.
    package let origin: String
    package let host: String
    /// Empty, or with a slash at its start and none at its end.
    package private(set) var path: String = ""

    /// With no slash at the end.
    public var description: String { origin + path }

    /// Reads "https://whistle.example.org", "https://example.org/whistle" or "http://192.168.1.5:8737/".
    public init(_ text: String) throws {
        let (server, rest): (ServerURL, String) = try ServerURL.split(text)
        let segments: [Substring] = rest.split(separator: "/")
        // A path goes into markup, cookies and proxies' settings, where other characters have meanings.
        let isPlain: Bool = segments.allSatisfy { segment in
            segment.first != "."
                && segment.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "-._~".contains($0)) }
        }
        guard isPlain else {
            throw Problem(
                .invalidInput, "'\(text)' is more than a server's address.",
                hint: "Use \(server), with any path in plain letters, digits and dashes.")
        }
        self = server
        path = segments.map { "/" + $0 }.joined()
    }

    /// A link into a site, parted where the last `marker` begins, such as "/w/". With no marker, all before any query is the site.
    package static func split(_ link: String, atLastOf markers: [String]) throws -> (server: ServerURL, rest: String) {
        let (server, rest): (ServerURL, String) = try split(link)
        let path: Substring = rest.prefix { $0 != "?" }
        let start: String.Index? = path.indices.last { index in
            markers.contains { ($0.hasSuffix("/") ? path[index...].hasPrefix($0) : path[index...] == $0) }
        }
        let end: String.Index = start ?? path.endIndex
        return (try ServerURL(server.origin + rest[..<end]), String(rest[end...]))
    }

    private init(scheme: String, host: String, port: Int?) {
        let isUsual: Bool = port == (scheme == "https" ? 443 : 80)
        origin = "\(scheme)://\(host)" + (isUsual ? "" : port.map { ":\($0)" } ?? "")
        self.host = host
    }

    /// A link's origin, and the path and query after it.
    /// `URLComponents` would spell an international host one way where ICU is linked, and another where it is not.
    package static func split(_ link: String) throws -> (server: ServerURL, rest: String) {
        let link: String = link.trimmed
        let scheme: String? = ["http", "https"].first { link.lowercased().hasPrefix($0 + "://") }
        let after: Substring = link.dropFirst((scheme?.count ?? 0) + 3)
        let authority: Substring = after.prefix { !"/?#".contains($0) }
        guard let scheme, let (host, port) = hostAndPort(authority) else {
            throw Problem(
                .invalidInput, "'\(link)' is not a server's address.",
                hint: "Write it as https://HOST or http://HOST:PORT, with no name or password in it.")
        }
        return (
            ServerURL(scheme: scheme, host: host, port: port), String(after[authority.endIndex...].prefix { $0 != "#" })
        )
    }

    /// Reads "name", "name:80" or "[::1]:80". The host comes back in lower case, with any brackets.
    package static func hostAndPort(_ text: some StringProtocol) -> (host: String, port: Int?)? {
        let text: String = text.lowercased()
        let host: Substring =
            text.hasPrefix("[") ? text.firstIndex(of: "]").map { text[...$0] } ?? "" : text.prefix { $0 != ":" }
        let rest: Substring = text.dropFirst(host.count)
        let port: Int? = rest.first == ":" ? UInt16(rest.dropFirst()).map(Int.init) : nil
        let isName: Bool = host.allSatisfy { $0.isLetter || $0.isNumber || "-._".contains($0) }
        guard !host.isEmpty, isName || IPAddress(host) != nil, rest.isEmpty || port != nil else { return nil }
        return (String(host), port)
    }

    /// The host, with the port unless it is the usual one.
    package var authority: String { String(origin.drop { $0 != "/" }.dropFirst(2)) }

    package var isSecure: Bool { origin.hasPrefix("https:") }

    /// Whether it can only be this machine.
    package var isLoopback: Bool { host == "localhost" || IPAddress(host)?.isLoopback == true }
}

extension ServerURL: Codable {
    public init(from decoder: any Decoder) throws { try self.init(String(from: decoder)) }
    public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

import WhistleSystem

/// A server's address: its scheme, host and port, spelt one way so that two can be compared.
public struct ServerURL: Hashable, Sendable, CustomStringConvertible {
    /// With no slash at the end.
    public let description: String
    package let host: String

    /// Reads "https://whistle.example.org" or "http://192.168.1.5:8737/".
    public init(_ text: String) throws {
        let (server, rest): (ServerURL, String) = try ServerURL.split(text)
        guard rest.isEmpty || rest == "/" else {
            throw Problem(.invalidInput, "'\(text)' is more than a server's address.", hint: "Use \(server).")
        }
        self = server
    }

    private init(scheme: String, host: String, port: Int?) {
        let isUsual: Bool = port == (scheme == "https" ? 443 : 80)
        description = "\(scheme)://\(host)" + (isUsual ? "" : port.map { ":\($0)" } ?? "")
        self.host = host
    }

    /// A link's server, and the path and query after it.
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
    package var authority: String { String(description.drop { $0 != "/" }.dropFirst(2)) }

    package var isSecure: Bool { description.hasPrefix("https:") }

    /// Whether it can only be this machine.
    package var isLoopback: Bool { host == "localhost" || IPAddress(host)?.isLoopback == true }
}

extension ServerURL: Codable {
    /// Reads it as `encode(to:)` wrote it.
    public init(from decoder: any Decoder) throws { try self.init(String(from: decoder)) }
    public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

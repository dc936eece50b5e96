import WhistleSystem

extension StringProtocol {
    /// Safe as one segment of a path, or one side of a query's pair.
    package var percentEncoded: String {
        utf8.map { byte in
            let isPlain: Bool =
                (0x30...0x39).contains(byte) || (0x61...0x7A).contains(byte | 0x20) || "-._~".utf8.contains(byte)
            return isPlain ? String(Unicode.Scalar(byte)) : "%" + [byte].hex.uppercased()
        }.joined()
    }

    /// A `%` that starts no escape stays as it is.
    package var percentDecoded: String {
        guard utf8.contains(UInt8(ascii: "%")) else { return String(self) }
        var (rest, bytes): (ArraySlice<UInt8>, [UInt8]) = (Array(utf8)[...], [])
        while let byte: UInt8 = rest.popFirst() {
            let escaped: UInt8? =
                byte == UInt8(ascii: "%")
                ? [UInt8](hex: String(decoding: rest.prefix(2), as: UTF8.self).lowercased())?.first : nil
            bytes.append(escaped ?? byte)
            if escaped != nil { rest = rest.dropFirst(2) }
        }
        return String(guessingEncodingOf: bytes)
    }
}

/// The pairs of a query or a form, in order.
package struct Parameters: Sendable {
    package var pairs: [(name: String, value: String)]

    package init(_ pairs: [(name: String, value: String)] = []) { self.pairs = pairs }

    /// Reads "a=1&b=two+words".
    package init(urlEncoded bytes: some Collection<UInt8>) {
        pairs = bytes.split(separator: UInt8(ascii: "&")).map { pair in
            let sides: [String] = pair.split(
                separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false
            )
            .map { String(guessingEncodingOf: $0.map { $0 == UInt8(ascii: "+") ? 0x20 : $0 }).percentDecoded }
            return (sides[0], sides.dropFirst().first ?? "")
        }
    }

    package subscript(name: String) -> String? { pairs.last { $0.name == name }?.value }

    /// With its question mark, or empty.
    package var queryText: String {
        pairs.isEmpty
            ? "" : "?" + pairs.map { "\($0.name.percentEncoded)=\($0.value.percentEncoded)" }.joined(separator: "&")
    }
}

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

    package var isSecure: Bool { description.hasPrefix("https:") }

    /// Whether it can only be this machine.
    package var isLoopback: Bool { host == "localhost" || IPAddress(host)?.isLoopback == true }
}

extension ServerURL: Codable {
    public init(from decoder: any Decoder) throws { try self.init(String(from: decoder)) }
    public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

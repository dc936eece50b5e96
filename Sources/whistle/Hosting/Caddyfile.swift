import WhistleHTTP
import WhistleKit

/// Caddy's main file, which is the host's. Whistle changes only the lines that it has added.
struct Caddyfile {
    let path: LocalPath

    func lines() throws -> [String] {
        try path.textIfPresent()?.utf8.split(separator: 0x0A, omittingEmptySubsequences: false).map {
            String(decoding: $0, as: UTF8.self)
        } ?? []
    }

    /// A client names no server when it asks for an IP address. Behind NAT that address is not the machine's own either,
    /// so Caddy must be told which certificate to give. Nil for a site that has a name.
    static func defaultName(for url: ServerURL) -> String? {
        IPAddress(url.host) == nil ? nil : url.host.filter { $0 != "[" && $0 != "]" }
    }

    func defaultName() throws -> String? {
        try lines().map { $0.split(whereSeparator: \.isWhitespace) }.first { $0.first == "default_sni" }?.dropFirst()
            .first
            .map(String.init)
    }

    /// The global options are the file's first block, and have no name before their brace.
    func setDefaultName(_ name: String) throws {
        let option: String = "default_sni \(name)"
        var lines: [String] = try lines().filter { $0.split(whereSeparator: \.isWhitespace).first != "default_sni" }
        let first: Int? = lines.firstIndex { !$0.trimmed.isEmpty && !$0.trimmed.hasPrefix("#") }
        if let first, lines[first].trimmed.hasPrefix("{"), !lines[first].trimmed.hasPrefix("{$") {
            lines.insert("\t" + option, at: first + 1)
        } else {
            lines = ["{", "\t" + option, "}", ""] + lines
        }
        try path.replaceTextInPlace(with: lines.joined(separator: "\n"))
    }
}

import WhistleHTTP
import WhistleKit
import WhistleServer

struct ListenAddress: Sendable, CustomStringConvertible {
    static let form: String = "an address and a port, such as 127.0.0.1:8737 or 0.0.0.0:8737"
    private static let usualPort: Int = 8737

    var host: String = "127.0.0.1"
    var port: Int = ListenAddress.usualPort

    init() {}

    /// A port alone stays on this machine.
    init?(_ text: String) {
        let withColon: String = UInt16(text) == nil ? text : ":" + text
        let whole: String = withColon.hasPrefix(":") ? host + withColon : withColon
        guard let (host, port) = ServerURL.hostAndPort(whole), host == "localhost" || IPAddress(host) != nil else {
            return nil
        }
        self.host = host
        self.port = port ?? ListenAddress.usualPort
    }

    var description: String { "\(host):\(port)" }

    /// The best guess at where others will find it.
    var url: ServerURL {
        get throws {
            let reachable: String =
                IPAddress(host)?.isWildcard == true ? IPAddress.ofThisMachine.first?.host ?? "127.0.0.1" : host
            return try ServerURL("http://\(reachable):\(port)")
        }
    }
}

extension Setting {
    static let serving: [Setting] = [
        make(
            "server.listen", \.listen, "Where `serve` listens.", expected: ListenAddress.form, show: \.description,
            read: ListenAddress.init),
        make(
            "server.url", \.server.hosting.url, "The address at which people reach the server, for links.",
            expected: "an address, such as https://whistle.example.org or https://example.org/whistle",
            show: { $0?.description ?? "" }, read: { $0.isEmpty ? .some(nil) : (try? ServerURL($0)).map { .some($0) } }),
        make(
            "server.origins", \.server.origins, "Other sites whose scripts may call the API with a token.",
            expected: "addresses with no path, such as https://app.example.org, or *",
            show: { $0.joined(separator: ", ") },
            read: { text in
                let origins: [String?] = text.split { $0 == "," || $0.isWhitespace }.map {
                    $0 == "*" ? "*" : (try? ServerURL(String($0))).flatMap { $0.path.isEmpty ? $0.origin : nil }
                }
                return origins.contains(nil) ? nil : origins.compactMap { $0 }
            }),
        make(
            "server.proxy", \.server.proxies, "The proxies whose X-Forwarded-For is believed.",
            expected: "addresses or blocks, such as 127.0.0.1 or '::1, 10.0.0.0/8'", show: { _ in "" },
            read: { text in
                let ranges: [IPRange?] = text.split { $0 == "," || $0.isWhitespace }.map { IPRange($0) }
                return ranges.contains(nil) ? nil : ranges.compactMap { $0 }
            }),
        make(
            "server.user-header", \.server.userHeader, "The header in which the proxy says who is logged in.",
            expected: "a header's name, such as Remote-User, or nothing", show: { $0 ?? "" },
            read: {
                $0.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-") } ? .some($0.nonEmpty) : nil
            }),
        make(
            "server.music", \.server.musicFolder, "A folder that the server learns as the book 'music', and follows.",
            expected: "a folder's full path, or nothing", show: { $0?.description ?? "" },
            read: { $0.isEmpty ? .some(nil) : Settings.path($0).isAbsolute ? .some(Settings.path($0)) : nil }),
        time(
            "server.absence", \.server.hosting.absenceSeconds,
            "How long an asker must be away before a moderator may accept for them."),
        time(
            "server.reminder", \.server.hosting.reminderSeconds,
            "How long a guess waits before its asker is reminded; 0 for never."),
        make(
            "server.search-links", \.server.hosting.searchLinks, "Where to look up a guess.",
            expected: "names and addresses, such as 'Songs=https://example.org/?q=%s, Other=…', or nothing",
            show: { $0.map { "\($0.name)=\($0.template)" }.joined(separator: ", ") },
            read: { text in
                let links: [SearchLink?] = text.split(separator: ",").map { SearchLink(String($0)) }
                return links.contains(nil) ? nil : links.compactMap { $0 }
            }),
        make(
            "server.push-hosts", \.server.hosting.pushHosts, "The push services that notices may be sent to.",
            expected: "hosts, such as 'push.example.org, *.example.net', or nothing",
            show: { $0.joined(separator: ", ") },
            read: { text in
                let hosts: [String] = text.lowercased().split { $0 == "," || $0.isWhitespace }.map(String.init)
                return hosts.allSatisfy { ServerURL.hostAndPort($0.trimmingPrefix("*.")) != nil } ? hosts : nil
            }),
        time(
            Limits.Setting.maximumSeconds.servedName, \.server.maximumSeconds,
            "The longest recording that a server takes."),
        size(Limits.Setting.maximumBytes.servedName, \.server.maximumBytes, "The largest file that a server takes."),
        size("server.json-size", \.server.maximumJSONBytes, "The largest request, apart from a recording."),
        number("server.requests", \.server.requestsPerMinute, 0...1_000_000_000, "Requests a minute from one address."),
        number(
            "server.writes", \.server.writesPerMinute, 0...1_000_000_000,
            "Changes and searches by melody a minute, by one account."),
        number(
            "server.logins", \.server.loginsPerHour, 0...1_000_000_000, "Sign-ups and logins an hour, from one address."
        ),
        number(
            "server.connections", \.server.connectionsPerAddress, 0...1_000_000,
            "Connections open at once from one address."),
        time(
            "server.timeout", \.server.patienceSeconds, "How long a client may keep the server waiting.",
            within: 1...86400),
        time(
            "server.decode-time", \.server.decodeSeconds, "How long a decoder may take over one recording.",
            within: 1...86400),
        time(
            "server.scan-every", \.server.scanSeconds,
            "How long a server waits between scans of the music folders; 0 for never."),
        size("server.decode-memory", \.server.decodeBytes, "How much memory a decoder may use."),
    ]
}

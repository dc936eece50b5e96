import WhistleHTTP
import WhistleKit

/// How a server behaves. A rate or a count of 0 is no limit.
package struct ServerOptions: Sendable {
    package var hosting: Hosting = Hosting()
    package var maximumSeconds: Double = 600
    package var maximumBytes: Int = 100_000_000
    package var maximumJSONBytes: Int = 1_000_000
    /// From one address.
    package var requestsPerMinute: Int = 3000
    /// Writes, searches by melody and new conversions, from one account or one passer-by's address.
    package var writesPerMinute: Int = 300
    /// Sign-ups, logins and changes of name or password from one address, and password attempts on one name.
    package var loginsPerHour: Int = 60
    /// Open at once from one address. Event streams count.
    package var connectionsPerAddress: Int = 200
    /// Whose `X-Forwarded-For` is believed.
    package var proxies: [IPRange] = []
    /// The header in which one of those says who is logged in.
    package var userHeader: String?
    package var musicFolder: LocalPath?
    /// Other sites whose scripts may call the API, each as a browser names it; `*` for any.
    package var origins: [String] = []
    package var patienceSeconds: Double = 30
    package var decodeSeconds: Double = 60
    package var decodeBytes: Int = 500_000_000
    /// Between two scans of the host's music folders; 0 for none.
    package var scanSeconds: Double = 900
    package var heartbeatSeconds: Double = 15

    package init() {}

    /// The path that the site is under; empty at the root.
    var basePath: String { hosting.url?.path ?? "" }

    func isProxy(_ address: IPAddress) -> Bool { proxies.contains { $0.contains(address) } }
}

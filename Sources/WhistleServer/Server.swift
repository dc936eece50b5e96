import WhistleHTTP
import WhistleKit

/// A library, served over HTTP until `stop` is called.
package final class Server: Sendable {
    private let site: Site
    private let http: HTTPServer
    private let housekeeping: Ticker

    /// `log` takes whole lines, some at a time.
    package init(
        _ library: Library, on socket: ListeningSocket, options: ServerOptions, decoder: any RecordingDecoder,
        log: @escaping @Sendable (String) -> Void
    ) throws {
        var limits: Limits = library.options.limits
        (limits.maximumSeconds, limits.maximumBytes) = (options.maximumSeconds, options.maximumBytes)
        let site: Site = try Site(
            library: library.served(limits: limits, hosting: options.hosting, decoder: decoder), options: options,
            isLoopbackOnly: socket.address.isLoopback, log: AccessLog(write: log))
        var transport: HTTPServer.Options = HTTPServer.Options()
        transport.patienceSeconds = options.patienceSeconds
        transport.mostConnections = { peer in
            peer.isLoopback || options.isProxy(peer) || options.connectionsPerAddress == 0
                ? .max : options.connectionsPerAddress
        }
        self.site = site
        http = try HTTPServer(on: socket, options: transport) { Visit($0, to: site) }
        housekeeping = Ticker(every: 600) {
            do { try site.library.keepHouse() } catch { site.log.report(Problem(error)) }
        }
    }

    /// Takes no new requests, ends the event streams and lets the rest finish. Returns how many did not in time.
    @discardableResult
    package func stop(within seconds: Double = 30) -> Int {
        defer { site.log.close() }
        let unfinished: Int = http.stop(within: seconds, endStreams: site.events.close)
        housekeeping.stop()
        return unfinished
    }
}

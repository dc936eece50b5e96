import WhistleHTTP
import WhistleKit

/// A library, served over HTTP until `stop` is called.
package final class Server: Sendable {
    private let server: ServerState
    private let http: HTTPServer
    private let jobs: JobRunner
    private let tickers: [Ticker]
    private let music: MusicWatch
    private let indexing: Cancellation = Cancellation()

    /// `log` takes whole lines, some at a time.
    package init(
        _ library: Library, on socket: ListeningSocket, options: ServerOptions, decoder: any RecordingDecoder,
        log: @escaping @Sendable (String) -> Void
    ) throws {
        var limits: Limits = library.options.limits
        limits.maximumSeconds = options.maximumSeconds
        limits.maximumBytes = options.maximumBytes
        let log = AccessLog(write: log)
        var served: Library = try library.served(limits: limits, hosting: options.hosting, decoder: decoder)
        jobs = JobRunner(served, log: log)
        served.wakeJobRunner = jobs.wake
        let server = try ServerState(
            library: served, options: options, isLoopbackOnly: socket.address.isLoopback, log: log)
        var transport = HTTPServer.Options()
        transport.patienceSeconds = options.patienceSeconds
        transport.mostConnections = { peer in
            peer.isLoopback || options.isProxy(peer) || options.connectionsPerAddress == 0
                ? .max : options.connectionsPerAddress
        }
        self.server = server
        http = try HTTPServer(on: socket, options: transport) { RequestContext($0, to: server) }
        music = MusicWatch(
            served.actingAsHost(limits: library.options.limits), adding: options.musicFolder,
            every: options.scanSeconds, log: log)
        let nextAudit: Locked<Double> = Locked(0)
        tickers = [
            Ticker(every: 600) {
                for chore in [server.library.keepHouse, server.library.remindAskers] {
                    do { try chore() } catch { log.report(Problem(error)) }
                }
            },
            // One thread does both, since an audit passes over an index that is being built.
            Ticker(every: 10) { [indexing] in
                if uptime() >= nextAudit.withLock({ $0 }) {
                    log.report(failureOf: server.library.auditIndexes, unless: indexing)
                    nextAudit.withLock { $0 = uptime() + 6 * 3600 }
                }
                log.report(failureOf: server.library.extendIndexes, unless: indexing)
            },
            Ticker(every: 10) {
                do { try server.library.eraseDeletedWords() } catch { log.report(Problem(error)) }
            },
            // For the jobs that others left, and those that are to be tried again.
            Ticker(every: 5, jobs.wake),
        ]
    }

    /// Whether it has done all the jobs that it knows of.
    package var hasFinishedJobs: Bool { jobs.isIdle }

    /// Takes no new requests, ends the event streams and lets the rest finish. Returns how many did not in time.
    @discardableResult
    package func stop(within seconds: Double = 30) -> Int {
        defer { server.log.close() }
        let unfinished: Int = http.stop(within: seconds, endStreams: server.events.close)
        indexing.cancel()
        music.stop()
        jobs.stop()
        for ticker in tickers { ticker.stop() }
        return unfinished
    }
}

extension AccessLog {
    fileprivate func report(failureOf work: (Cancellation) throws -> Void, unless cancellation: Cancellation) {
        do { try work(cancellation) } catch { if !cancellation.isCancelled { report(Problem(error)) } }
    }
}

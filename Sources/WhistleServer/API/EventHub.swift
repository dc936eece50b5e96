import WhistleHTTP
import WhistleKit

extension Endpoint {
    static func events() throws -> Endpoint {
        let shape: Shape = try Route.of(ListChanges.self).requestShape
        let description = OperationDescription(
            name: "WatchChanges", topic: .notices,
            summary: "Get changes live, as server-sent events. It starts at Last-Event-ID, or 'after', or now.",
            parameters: shape.fields, result: .events)
        return Endpoint("GET", Route.prefix + "/events", description: description) { context in
            try context.answer(.read) {
                var request = try ListChanges(
                    members: context.request.query.members(for: shape), shaped: shape)
                request.after = context.request.headers["last-event-id"]?.nonEmpty ?? request.after ?? ListChanges.now
                // The last header asks nginx not to hold events back.
                return HTTPResponse(
                    200,
                    headers: [
                        ("Content-Type", "text/event-stream"), ("Cache-Control", "no-store"),
                        ("X-Accel-Buffering", "no"),
                    ],
                    body: .stream(try context.server.events.open(request, for: context)))
            }
        }
    }
}

/// Feeds the open event streams. The database says when there may be a new change, so it sees other processes' too.
final class EventHub: Sendable {
    /// Listeners with the same one get the same bytes.
    private struct Position: Hashable {
        let caller: Caller
        var request: ListChanges
    }

    private typealias Delivery = (bytes: [UInt8], next: String)

    /// Once it is listed, only the ticker touches its position.
    private final class Listener: @unchecked Sendable {
        let stream: ResponseStream = ResponseStream()
        /// Nil for one that no limit applies to.
        let address: IPAddress?
        var position: Position

        init(address: IPAddress?, position: Position) {
            self.address = address
            self.position = position
        }
    }

    private struct State {
        var listeners: [Listener] = []
        var isClosed: Bool = false
        /// The change that every listener has reached, if they all have.
        var settledAt: String?
        var hint: DatabaseVersion?
        var lastHeartbeat: Double = uptime()
        var ticker: Ticker?
    }

    private let library: Library
    private let options: ServerOptions
    private let state: Locked<State> = Locked(State())

    init(_ library: Library, options: ServerOptions, log: AccessLog) {
        self.library = library
        self.options = options
        let ticker: Ticker = Ticker(every: 0.05) { [weak self] in
            do {
                try self?.tick()
            } catch {
                // Clients come back by themselves, and are then told what is wrong.
                log.report(Problem(error))
                self?.endAll()
            }
        }
        state.withLock { $0.ticker = ticker }
    }

    func open(_ request: ListChanges, for context: RequestContext) throws -> ResponseStream {
        let listener = Listener(
            address: context.isLocal ? nil : context.address.rateLimitKey,
            position: Position(caller: context.library.caller, request: request))
        let first: Delivery = try fetch(listener.position)
        listener.position.request.after = first.next
        listener.stream.write(first.bytes + ServerSentEvents.event(id: first.next))
        try state.withLock { state in
            guard !state.isClosed else { throw Problem.overloaded }
            if let address: IPAddress = listener.address, options.connectionsPerAddress > 0,
                state.listeners.count(where: { $0.address == address }) >= options.connectionsPerAddress
            {
                var problem = Problem(
                    .rateLimited, "Your address has the limit of \(options.connectionsPerAddress) event streams open.",
                    hint: "Close some, or ask the host to change the setting server.connections.")
                problem.retryAfter = 30
                throw problem
            }
            state.listeners.append(listener)
            state.settledAt = nil
        }
        return listener.stream
    }

    @Sendable func close() {
        state.withLock { state in
            state.isClosed = true
            return state.ticker
        }?.stop()
        endAll()
    }

    private func endAll() {
        state.withLock { state in
            for listener in state.listeners { listener.stream.finish() }
            state.listeners = []
        }
    }

    private func tick() throws {
        guard state.withLock({ !$0.listeners.isEmpty }) else { return }
        let hint: DatabaseVersion? = library.changeHint
        let isQuiet: Bool = state.withLock { state in
            defer { state.hint = hint }
            return hint != nil && hint == state.hint && state.settledAt != nil
                && uptime() - state.lastHeartbeat < options.heartbeatSeconds
        }
        if isQuiet { return }
        let latest: String = try library.latestChange()
        let (listeners, beats): ([Listener], Bool) = state.withLock { state in
            let beats: Bool = uptime() - state.lastHeartbeat >= options.heartbeatSeconds
            guard beats || state.settledAt != latest else { return ([], false) }
            if beats { state.lastHeartbeat = uptime() }
            state.listeners.removeAll { $0.stream.isFinished }
            state.settledAt = latest
            return (state.listeners, beats)
        }
        var fetched: [Position: Result<Delivery, any Error>] = [:]
        // A heartbeat reads too, which ends the stream of a revoked token. A slow client gets no more until it catches up.
        for listener in listeners
        where (beats || listener.position.request.after != latest) && listener.stream.isDrained {
            let result: Result<Delivery, any Error> =
                fetched[listener.position] ?? Result { try fetch(listener.position) }
            fetched[listener.position] = result
            guard case .success(let delivery) = result else {
                listener.stream.finish()
                continue
            }
            listener.position.request.after = delivery.next
            if beats || !delivery.bytes.isEmpty {
                listener.stream.write(delivery.bytes + (beats ? ServerSentEvents.heartbeat : []))
            }
        }
        if listeners.contains(where: { $0.position.request.after != latest }) { state.withLock { $0.settledAt = nil } }
    }

    private func fetch(_ position: Position) throws -> Delivery {
        // The site may have been closed since a passer-by began to listen.
        if position.caller == .visitor { try library.run(GetSitePolicy()).requireOpenToPassersBy() }
        let page: ListChanges.Response = try library.acting(for: position.caller).run(position.request)
        return (try page.items.flatMap { ServerSentEvents.event(id: $0.token, data: try JSON.bytes($0)) }, page.next)
    }
}

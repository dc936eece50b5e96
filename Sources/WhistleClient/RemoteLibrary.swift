@_exported import WhistleHTTP
@_exported import WhistleKit

/// A library on a server, as the holder of a token sees it, or as a passer-by does.
public struct RemoteLibrary: WhistleService {
    /// How a remote library behaves on this machine.
    public struct Options: Sendable {
        public var cache: DownloadCache = DownloadCache()
        /// The most that one call waits, in all, when the server asks it to with `Retry-After`.
        public var patienceSeconds: Double = 120
        /// Whether a whistle that has been read before can be read again, as it was then, with no connection.
        public var readsOffline: Bool = false
        /// Told of waiting, of a lost connection, and of an answer from before.
        public var onWarning: @Sendable (Problem) -> Void = { _ in }
        public var onProgress: @Sendable (TransferProgress) -> Void = { _ in }

        public init() {}
    }

    public var url: ServerURL { client.server }
    let options: Options
    let token: String?
    let client: HTTPClient

    /// Makes a client for one server.
    /// It sends nothing until it is used. The token goes to this server alone.
    public init(_ url: ServerURL, token: String? = nil, options: Options = Options()) throws {
        client = try HTTPClient(url)
        self.token = token
        self.options = options
    }

    @discardableResult
    public func perform<Asked: Request>(_ request: Asked) async throws -> Asked.Response {
        try await offload { cancellation in
            guard options.readsOffline else { return try run(request, cancellation) }
            return try OfflineCache(of: self).answer(request) { try run(request, cancellation) }
        }
    }

    /// `perform`, on this thread. A write that is sent again with the same key is done once.
    package func run<Asked: Request>(_ request: Asked, key: String? = Occasion.new(), _ cancellation: Cancellation)
        throws -> Asked.Response
    {
        let route: Route = try Route.of(Asked.self)
        var call = try HTTPCall(request, on: route)
        if route.takesKey { call.headers["Idempotency-Key"] = key }
        // A bulk edit or a first search can be long in answering.
        if route.method != .get { call.patienceSeconds = 180 }
        let reply: HTTPReply = try send(call, cancellation)
        let deleted: [Whistle.ID] = ((request as? Batch)?.requests ?? [request]).flatMap {
            ($0 as? DeleteWhistles)?.ids ?? ($0 as? DeleteWhistle).map { [$0.id] } ?? []
        }
        if !deleted.isEmpty { try OfflineCache(of: self).forget(deleted) }
        return try decode(reply)
    }

    /// Sends a call, and again for as long as the server says to wait. Anything but success is thrown.
    func send(_ call: HTTPCall, accepting accepted: Set<Int> = [], _ cancellation: Cancellation) throws -> HTTPReply {
        var call: HTTPCall = call
        var firstRefusal: Double = .infinity
        call.headers["Authorization"] = token.map { "Bearer \($0)" }
        while true {
            let reply: HTTPReply = try client.send(call, cancellation)
            if (200..<300).contains(reply.status) || accepted.contains(reply.status) { return reply }
            let problem: Problem = problem(in: reply)
            firstRefusal = min(firstRefusal, uptime())
            guard [429, 503].contains(reply.status), let asked: Int = reply.retryAfter,
                case let wait = Double(max(1, asked)),
                (uptime() - firstRefusal).rounded(.down) + wait <= options.patienceSeconds
            else { throw problem }
            options.onWarning(Problem(problem.code, problem.message, hint: "Waiting \(TimeSpan.text(wait))."))
            try cancellation.sleep(seconds: wait)
        }
    }

    func decode<Value: Decodable>(_ reply: HTTPReply) throws -> Value {
        guard let value: Value = try? JSON.decode(from: reply.text) else { throw stranger(status: reply.status) }
        return value
    }

    private struct Failure<Body: Decodable>: Decodable { let error: Body }

    private func problem(in reply: HTTPReply) -> Problem {
        var problem: Problem =
            (try? JSON.decode(Failure<Problem>.self, from: reply.text))?.error
            ?? stranger(status: reply.status, location: reply.headers["location"])
        if problem.code == .conflict {
            problem.attachment = try? JSON.decode(Failure<Conflict>.self, from: reply.text).error
        }
        problem.retryAfter = reply.retryAfter
        return problem
    }

    /// A proxy with nothing behind it, or a hotel's login page, is as good as no connection.
    func stranger(status: Int, location: String? = nil) -> Problem {
        guard status != 414, status != 431 else {
            return Problem(
                .limitExceeded, "The request's address or headers are too long for \(url).",
                hint: "Shorten the search, name or token that you gave.")
        }
        guard status != 413 else {
            return Problem(
                .limitExceeded, "A proxy in front of \(url) refused the request as too large.",
                hint: "Ask the host to raise the proxy's limit.")
        }
        return Problem(
            .unreachable, "What answered at \(url) is not a Whistle server (HTTP \(status)).",
            hint: location.map { "It points to \($0). If that is the server, use its address." }
                ?? "Check the address, and that the server is running.")
    }
}

/// How far an upload or a download has come.
public struct TransferProgress: Sendable {
    public let isUpload: Bool
    public let bytesDone: Int
    public let bytesInAll: Int
}

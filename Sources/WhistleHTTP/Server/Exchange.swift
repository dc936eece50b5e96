import CHTTPLibraries
import Glibc
import WhistleSystem

/// One request, from its headers to its last byte. libmicrohttpd calls it from one thread at a time.
/// Methods that return false close the connection.
final class Exchange: @unchecked Sendable {
    private let server: HTTPServer
    private let connection: OpaquePointer
    private let socket: Int32
    private let request: HTTPRequest
    private let responder: any HTTPResponder
    private var reaction: Reaction?
    private var form: FormReader?
    /// Until then, a call from libmicrohttpd is its first one again, and not the end of the body.
    private var isReadyForBody: Bool = false
    private var discarded: Int = 0
    private var isCorked: Bool = false
    private var stream: ResponseStream?
    private let outcome: Locked<Result<Reaction, any Error>?> = Locked(nil)

    private var mhd: MHD { server.mhd }

    init?(_ server: HTTPServer, _ connection: OpaquePointer, method: UnsafePointer<CChar>, path: UnsafePointer<CChar>) {
        guard let (socket, peer) = ends(of: connection) else { return nil }
        self.server = server
        self.connection = connection
        self.socket = socket
        let headers: [(String, String)] = Exchange.values(MHD_HEADER_KIND, of: connection, server.mhd)
        request = HTTPRequest(
            method: String(cString: method),
            path: String(cString: path).utf8.split(separator: UInt8(ascii: "/")).map { Substring($0).percentDecoded },
            query: Parameters(
                Exchange.values(MHD_GET_ARGUMENT_KIND, of: connection, server.mhd).filter { !$0.0.isEmpty }
                    .map { ($0.percentDecoded, $1.percentDecoded) }),
            headers: Dictionary(headers.map { ($0.lowercased(), $1) }) { "\($0), \($1)" }, peer: peer)
        responder = server.makeResponder(request)
    }

    func begin() -> Bool {
        let isStopping: Bool = server.load.withLock { load in
            load.active += 1
            return load.isStopping
        }
        react {
            guard !isStopping else {
                var problem = Problem(.busy, "The server is stopping.", hint: "Try again in a moment.")
                problem.retryAfter = 2
                throw problem
            }
            return try responder.react()
        }
        if isStopping, case .reply(let response) = reaction { return refuseUnread(with: response) }
        return prepareForBody()
    }

    /// A reply now closes the connection unread, and one in mid-body is impossible. So only a large body is refused now.
    private func prepareForBody() -> Bool {
        if case .later(let work) = reaction, request.contentLength != 0 { return park(until: work) }
        isReadyForBody = true
        server.connections.setWaiting(true, on: socket)
        if case .readParts(let take, _) = reaction {
            do { form = try FormReader(mhd, connection, take: take) } catch { fail(error) }
        }
        let isWorthDraining: Bool = request.contentLength ?? .max <= 65536 && request.headers["expect"] == nil
        guard case .reply(let response) = reaction, !isWorthDraining else { return true }
        return refuseUnread(with: response)
    }

    private func refuseUnread(with response: HTTPResponse) -> Bool {
        if request.contentLength != 0 { server.connections.linger(on: socket) }
        return send(response)
    }

    func receive(_ bytes: UnsafeRawBufferPointer) -> Bool {
        server.connections.received(bytes: bytes.count, on: socket)
        do {
            switch reaction {
            case .read(let take, _): try take(bytes)
            case .readParts: try form?.take(bytes)
            default: discarded += bytes.count
            }
        } catch {
            fail(error)
        }
        return discarded <= server.options.mostDiscardedBytes
    }

    /// Called when the body has ended, and again when a parked connection wakes.
    func proceed() -> Bool {
        if let result: Result<Reaction, any Error> = outcome.withLock({ $0.take() }) { react(result.get) }
        guard isReadyForBody else { return prepareForBody() }
        server.connections.setWaiting(false, on: socket)
        switch reaction {
        case .reply(let response): return send(response)
        case .readParts(let take, _) where form == nil:
            // A form with no body at all.
            do { form = try FormReader(mhd, connection, take: take) } catch { fail(error) }
            return proceed()
        case .read(_, let finish), .readParts(_, let finish):
            react {
                try form?.finish()
                return try finish()
            }
            form = nil
            return proceed()
        case .later(let work): return park(until: work)
        case nil: return true
        }
    }

    func end() {
        stream?.finish()
        // The client may have left before its reply was sent.
        if case .success(.reply(let unsent)) = outcome.withLock({ $0 }), case .stream(let stream) = unsent.body {
            stream.finish()
        }
        if isCorked { setCorked(false) }
        reaction = nil
        form = nil
        server.connections.setWaiting(true, on: socket)
        server.load.withLock { $0.active -= 1 }
    }

    private func react(_ decide: () throws -> Reaction) {
        do { reaction = try decide() } catch { fail(error) }
    }

    private func fail(_ error: any Error) {
        reaction = .reply(responder.response(to: error))
        form = nil
    }

    /// libmicrohttpd sends a file's headers in a packet of their own, which costs a fifth of serving a short clip.
    private func setCorked(_ isOn: Bool) {
        var value: Int32 = isOn ? 1 : 0
        isCorked = setsockopt(socket, Int32(IPPROTO_TCP), TCP_CORK, &value, 4) == 0 && isOn
    }

    private func park(until work: (@escaping Reaction.Reply) -> Void) -> Bool {
        reaction = nil
        server.connections.setWaiting(false, on: socket)
        server.connections.watch(socket, cancelling: request.cancellation)
        work(reply(waking: park()))
        return true
    }

    /// One piece of work can pass the request to another while the connection sleeps on.
    private func reply(waking wake: @escaping @Sendable () -> Void) -> Reaction.Reply {
        { [self] result in
            if case .success(.later(let work)) = result { return work(reply(waking: wake)) }
            server.connections.watch(socket, cancelling: nil)
            outcome.withLock { $0 = result }
            wake()
        }
    }

    private func park() -> @Sendable () -> Void {
        mhd.pointee.MHD_suspend_connection(connection)
        return { [self] in mhd.pointee.MHD_resume_connection(connection) }
    }

    private func send(_ response: HTTPResponse) -> Bool {
        var response: HTTPResponse = response
        responder.willSend(&response)
        reaction = nil
        guard let made: OpaquePointer = make(response.body) else { return false }
        defer { mhd.pointee.MHD_destroy_response(made) }
        // It refuses a value with a line break in it, so no text can add a header.
        for (name, value) in response.headers where mhd.pointee.MHD_add_response_header(made, name, value) != MHD_YES {
            return false
        }
        return mhd.pointee.MHD_queue_response(connection, UInt32(response.status), made) == MHD_YES
    }

    private func make(_ body: HTTPResponse.Body) -> OpaquePointer? {
        switch body {
        case .bytes(let bytes):
            return bytes.withUnsafeBytes {
                mhd.pointee.MHD_create_response_from_buffer(
                    $0.count, UnsafeMutableRawPointer(mutating: $0.baseAddress), MHD_RESPMEM_MUST_COPY)
            }
        case .file(let file, let part):
            setCorked(true)
            // With no descriptor to spare, closing the connection is all that helps.
            guard let descriptor: Int32 = try? file.duplicateDescriptor() else { return nil }
            return mhd.pointee.MHD_create_response_from_fd_at_offset64(
                UInt64(part.count), descriptor, UInt64(part.lowerBound))
        case .stream(let stream):
            self.stream = stream
            return mhd.pointee.MHD_create_response_from_callback(
                .max, stream.blockBytes,
                { exchange, _, buffer, room in
                    guard let exchange: Exchange = object(Exchange.self, at: exchange) else { return -2 }
                    return exchange.stream?.read(into: .init(start: buffer, count: room), park: exchange.park) ?? -2
                }, context(for: self), nil)
        }
    }

    private static func values(_ kind: MHD_ValueKind, of connection: OpaquePointer, _ mhd: MHD) -> [(String, String)] {
        var pairs: [(String, String)] = []
        withUnsafeMutablePointer(to: &pairs) { list in
            _ = mhd.pointee.MHD_get_connection_values(
                connection, kind,
                { list, _, name, value in
                    list?.assumingMemoryBound(to: [(String, String)].self).pointee.append(
                        (name.map(String.init(cString:)) ?? "", value.map(String.init(cString:)) ?? ""))
                    return MHD_YES
                }, list)
        }
        return pairs
    }
}

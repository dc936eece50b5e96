import CHTTPLibraries
import Dispatch
import Glibc
import WhistleSystem

/// libmicrohttpd, with one polling thread for each core. It runs until `stop` is called.
package final class HTTPServer: @unchecked Sendable {
    package struct Options: Sendable {
        /// How long a client may keep the server waiting.
        package var patienceSeconds: Double = 30
        /// How much of a refused body is read and dropped, so that its sender sees the reason and not a reset.
        package var mostDiscardedBytes: Int = 8_000_000
        package var mostConnections: @Sendable (IPAddress) -> Int = { _ in .max }

        package init() {}
    }

    let mhd: MHD
    let options: Options
    let connections: Connections
    let makeResponder: @Sendable (HTTPRequest) -> any HTTPResponder
    /// Requests that have begun and not ended, and whether to take no more.
    let load: Locked<(active: Int, isStopping: Bool)> = Locked((0, false))

    private let socket: ListeningSocket
    private var daemon: OpaquePointer?
    private var watchdogs: [Ticker] = []
    private let accepting: DispatchGroup = DispatchGroup()

    package init(
        on socket: ListeningSocket, options: Options = Options(),
        makeResponder: @escaping @Sendable (HTTPRequest) -> any HTTPResponder
    ) throws {
        mhd = try Loaded.mhd()
        self.socket = socket
        self.options = options
        self.makeResponder = makeResponder
        connections = Connections(options)
        daemon = start()
        guard daemon != nil else {
            throw Problem(.system, "The HTTP server could not start.", hint: "Check the limits on files and threads.")
        }
        // The daemon's threads use this object until it is stopped.
        _ = Unmanaged.passRetained(self)
        // Left to accept for themselves, one of its threads tends to take every connection of a burst.
        startThread(in: accepting) { [self] in
            socket.acceptAll { _ = mhd.pointee.MHD_add_connection(daemon, $0, $1, $2) }
        }
        watchdogs = [
            Ticker(every: min(1, options.patienceSeconds / 4)) { [connections] in connections.dropOverdue() },
            Ticker(every: 0.1) { [connections] in connections.cancelAbandoned() },
        ]
    }

    /// Takes no more connections, calls `endStreams`, and waits for the requests under way.
    /// Returns how many had not finished in time.
    @discardableResult
    package func stop(within seconds: Double, endStreams: () -> Void = {}) -> Int {
        let wasStopping: Bool = load.withLock { load in
            defer { load.isStopping = true }
            return load.isStopping
        }
        if wasStopping { return 0 }
        socket.close()
        accepting.wait()
        endStreams()
        let deadline: Double = uptime() + seconds
        while load.withLock({ $0.active > 0 }), uptime() < deadline { usleep(5000) }
        for watchdog in watchdogs { watchdog.stop() }
        let unfinished: Int = load.withLock { $0.active }
        // Stopping with a parked connection aborts the process, so a daemon that might have one is left to end with it.
        guard unfinished == 0 else { return unfinished }
        mhd.pointee.MHD_stop_daemon(daemon)
        Unmanaged.passUnretained(self).release()
        return 0
    }

    private func start() -> OpaquePointer? {
        func callback(_ function: some Any) -> Int { unsafeBitCast(function, to: Int.self) }
        let this: UnsafeMutableRawPointer = context(for: self)
        let items: [(MHD_OPTION, Int, UnsafeMutableRawPointer?)] = [
            (MHD_OPTION_THREAD_POOL_SIZE, max(2, processorCount), nil),
            (MHD_OPTION_CONNECTION_LIMIT, HTTPServer.connectionLimit(), nil),
            (MHD_OPTION_CONNECTION_TIMEOUT, Int(options.patienceSeconds.rounded(.up)), nil),
            (MHD_OPTION_NOTIFY_CONNECTION, callback(onConnection), this),
            (MHD_OPTION_NOTIFY_COMPLETED, callback(onCompleted), this),
            (MHD_OPTION_UNESCAPE_CALLBACK, callback(leaveEscaped), nil), (MHD_OPTION_END, 0, nil),
        ]
        let flags: UInt32 =
            MHD_USE_EPOLL_INTERNAL_THREAD.rawValue | MHD_ALLOW_SUSPEND_RESUME.rawValue
            | MHD_USE_NO_LISTEN_SOCKET.rawValue
        return whistle_mhd_start(
            flags, onRequest, this, items.map { MHD_OptionItem(option: $0, value: $1, ptr_value: $2) })
    }

    /// As many as the limit on open files allows, with room for what their requests open.
    private static func connectionLimit() -> Int {
        max(16, openFileLimit(raising: true) * 3 / 4 - 256)
    }
}

private let onRequest: MHD_AccessHandlerCallback = { server, connection, path, method, _, body, bodySize, slot in
    guard let server: HTTPServer = object(HTTPServer.self, at: server), let connection, let path, let method,
        let bodySize, let slot
    else { return MHD_NO }
    guard let exchange: Exchange = object(Exchange.self, at: slot.pointee) else {
        guard let exchange: Exchange = Exchange(server, connection, method: method, path: path) else { return MHD_NO }
        slot.pointee = Unmanaged.passRetained(exchange).toOpaque()
        return exchange.begin() ? MHD_YES : MHD_NO
    }
    let bytes = UnsafeRawBufferPointer(start: body, count: bodySize.pointee)
    bodySize.pointee = 0
    return (bytes.isEmpty ? exchange.proceed() : exchange.receive(bytes)) ? MHD_YES : MHD_NO
}

private let onCompleted: MHD_RequestCompletedCallback = { _, _, slot, _ in
    slot?.pointee.map { Unmanaged<Exchange>.fromOpaque($0).takeRetainedValue() }?.end()
    slot?.pointee = nil
}

private let onConnection: MHD_NotifyConnectionCallback = { server, connection, _, event in
    guard let server: HTTPServer = object(HTTPServer.self, at: server), let (socket, peer) = ends(of: connection)
    else { return }
    event == MHD_CONNECTION_NOTIFY_STARTED
        ? server.connections.opened(socket, from: peer) : server.connections.closed(socket)
}

/// A path is split before it is decoded, so that a name can hold a slash.
private let leaveEscaped: @convention(c) (UnsafeRawPointer?, OpaquePointer?, UnsafePointer<CChar>) -> Int = {
    strlen($2)
}

func ends(of connection: OpaquePointer?) -> (socket: Int32, peer: IPAddress)? {
    guard let socket: Int32 = whistle_mhd_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)?.pointee.connect_fd,
        let address = whistle_mhd_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)?.pointee.client_addr
    else { return nil }
    return (socket, IPAddress(socket: address))
}

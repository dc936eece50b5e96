import Glibc
import WhistleSystem

/// The open connections, and how long each may keep the server waiting. libmicrohttpd's own timeout is for silence
/// only, which a byte every few seconds would outlast for ever.
final class Connections: Sendable {
    private struct Entry {
        let peer: IPAddress
        /// Nil while the server, not the client, is the one to act.
        var deadline: Double?
    }

    private struct State {
        var bySocket: [Int32: Entry] = [:]
        /// Parked until their work is done.
        var awaiting: [Int32: Cancellation] = [:]
        var countByPeer: [IPAddress: Int] = [:]
        var lingering: [(socket: File, until: Double)] = []
    }

    /// A body that averages less than this is given up on.
    private static let leastBytesPerSecond: Double = 500

    private let options: HTTPServer.Options
    private let state: Locked<State> = Locked(State())

    init(_ options: HTTPServer.Options) { self.options = options }

    func opened(_ socket: Int32, from peer: IPAddress) {
        let count: Int = state.withLock { state in
            state.bySocket[socket] = Entry(peer: peer.rateLimitKey, deadline: uptime() + options.patienceSeconds)
            state.countByPeer[peer.rateLimitKey, default: 0] += 1
            return state.countByPeer[peer.rateLimitKey, default: 0]
        }
        if count > options.mostConnections(peer) { shutdown(socket, Int32(SHUT_RDWR)) }
    }

    /// Called before the socket's number is free for another file.
    func closed(_ socket: Int32) {
        state.withLock { state in
            guard let peer: IPAddress = state.bySocket.removeValue(forKey: socket)?.peer else { return }
            let left: Int = state.countByPeer[peer, default: 1] - 1
            state.countByPeer[peer] = left > 0 ? left : nil
        }
    }

    func setWaiting(_ isWaiting: Bool, on socket: Int32) {
        state.withLock { $0.bySocket[socket]?.deadline = isWaiting ? uptime() + options.patienceSeconds : nil }
    }

    /// Nil ends the watch, which must happen before the connection is woken.
    func watch(_ socket: Int32, cancelling cancellation: Cancellation?) {
        state.withLock { $0.awaiting[socket] = cancellation }
    }

    /// libmicrohttpd does not look at a parked connection, so it would never see the client leave.
    func cancelAbandoned() {
        let hasHungUp: Int16 = 0x2000  // POLLRDHUP, which Swift's Glibc leaves out
        state.withLock { state in
            var sockets: [pollfd] = state.awaiting.keys.map { pollfd(fd: $0, events: hasHungUp, revents: 0) }
            guard !sockets.isEmpty, poll(&sockets, nfds_t(sockets.count), 0) > 0 else { return }
            for socket in sockets where socket.revents != 0 { state.awaiting.removeValue(forKey: socket.fd)?.cancel() }
        }
    }

    func received(bytes: Int, on socket: Int32) {
        state.withLock { state in
            guard let deadline: Double = state.bySocket[socket]?.deadline else { return }
            state.bySocket[socket]?.deadline = min(
                deadline + Double(bytes) / Connections.leastBytesPerSecond, uptime() + options.patienceSeconds)
        }
    }

    /// Keeps a socket open for a moment after its request was refused unread. Closing it would reset the connection,
    /// and a proxy that was still sending would report that in place of the refusal.
    func linger(on socket: Int32) {
        state.withLock { state in
            guard state.lingering.count < 128, case let copy = fcntl(socket, F_DUPFD_CLOEXEC, 3), copy >= 0 else {
                return
            }
            state.lingering.append((File(owning: copy, name: "a refused connection"), uptime() + 5))
        }
    }

    func dropOverdue() {
        let now: Double = uptime()
        state.withLock { state in
            state.lingering.removeAll { $0.until < now }
            for (socket, entry) in state.bySocket where entry.deadline ?? .infinity < now {
                shutdown(socket, Int32(SHUT_RDWR))
            }
        }
    }
}

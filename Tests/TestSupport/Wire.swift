import Glibc
import WhistleHTTP
import WhistleSystem

/// A bare connection to a port on loopback, for saying what no HTTP library would.
package final class Wire: Sendable {
    package let file: File

    package init(port: Int) throws {
        file = File(owning: socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0), name: "a socket")
        var address = sockaddr_in(loopbackPort: port)
        try withUnsafeBytes(of: &address) { bytes in
            _ = try systemCall("connect") {
                connect(file.descriptor, bytes.bindMemory(to: sockaddr.self).baseAddress, 16)
            }
        }
    }

    init(accepted: Int32) { file = File(owning: accepted, name: "a socket") }

    /// Returns false once the other end has gone.
    @discardableResult
    package func send(_ bytes: some Sequence<UInt8>) -> Bool {
        let bytes = Array(bytes)
        return Glibc.send(file.descriptor, bytes, bytes.count, Int32(MSG_NOSIGNAL)) == bytes.count
    }

    /// Empty at the end.
    func receive() -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: 4096)
        guard (try? file.waitUntilReadable(seconds: hangSeconds)) == true else { return [] }
        let count = recv(file.descriptor, &bytes, bytes.count, 0)
        return Array(bytes.prefix(max(0, count)))
    }

    /// Everything up to the text, or to the end of the connection.
    package func read(until text: String = "\0") async throws -> String {
        try await offload { _ in
            var all: [UInt8] = []
            while all.offset(of: text) == nil, case let more = self.receive(), !more.isEmpty { all += more }
            return String(decoding: all, as: UTF8.self)
        }
    }

    func hangUp() { shutdown(file.descriptor, Int32(SHUT_RDWR)) }
}

/// A poor connection to a test's own server.
package final class Relay: Sendable {
    package enum Fault: Sendable {
        /// The connection is dropped before the server hears anything.
        case offline
        /// The server does the work, and its reply never arrives.
        case losingReplies
        /// Each connection is cut after this many bytes of reply.
        case cutting(after: Int)
        /// One bit is flipped in each connection's reply.
        case corrupting(at: Int)
    }

    package let url: ServerURL
    private let socket: ListeningSocket
    private let state = Locked<(fault: Fault?, sent: [UInt8], received: Int, connections: Int)>((nil, [], 0, 0))

    package init(to port: Int) throws {
        socket = try ListeningSocket(host: "127.0.0.1", port: 0)
        url = try ServerURL("http://127.0.0.1:\(socket.port)")
        startThread { [weak self, socket] in
            socket.acceptAll { descriptor, _, _ in
                let client = Wire(accepted: descriptor)
                if let server = try? Wire(port: port) { self?.join(client, server) }
            }
        }
    }

    deinit { socket.close() }

    package func set(_ fault: Fault?) { state.withLock { $0.fault = fault } }

    /// All that clients have sent.
    package var sent: [UInt8] { state.withLock { $0.sent } }
    package var receivedBytes: Int { state.withLock { $0.received } }
    package var connections: Int { state.withLock { $0.connections } }

    private func join(_ client: Wire, _ server: Wire) {
        state.withLock { $0.connections += 1 }
        startThread { [state] in
            while case let bytes = client.receive(), !bytes.isEmpty {
                if case .offline = state.withLock({ $0.fault }) { break }
                state.withLock { $0.sent += bytes }
                server.send(bytes)
            }
            for wire in [client, server] { wire.hangUp() }
        }
        startThread { [state] in
            var passed = 0
            relaying: while case var bytes = server.receive(), !bytes.isEmpty {
                switch state.withLock({ $0.fault }) {
                case .offline: break relaying
                case .losingReplies where !bytes.starts(with: "HTTP/1.1 100".utf8): break relaying
                case .cutting(let most) where passed >= most: break relaying
                case .corrupting(let place) where bytes.indices.contains(place - passed): bytes[place - passed] ^= 1
                default: break
                }
                passed += bytes.count
                state.withLock { $0.received += bytes.count }
                client.send(bytes)
            }
            for wire in [client, server] { wire.hangUp() }
        }
    }
}

import Glibc
import WhistleHTTP
import WhistleSystem

/// A socket on loopback that stands in for an object store, for what no real one does on demand.
final class FakeStore: Sendable {
    private let socket: ListeningSocket
    private let heard = Locked<[String]>([])

    /// `answer` gets each request's first line, and its connection with the head already read.
    init(_ answer: @escaping @Sendable (String, File) throws -> Void) throws {
        socket = try ListeningSocket(host: "127.0.0.1", port: 0)
        startThread { [socket, heard] in
            socket.acceptAll { descriptor, _, _ in
                startThread {
                    let wire = File(owning: descriptor, name: "a socket")
                    var head: [UInt8] = []
                    while head.suffix(4) != [13, 10, 13, 10], let byte = FakeStore.take(1, from: wire).first {
                        head.append(byte)
                    }
                    let line = String(decoding: head.prefix { $0 != 13 }, as: UTF8.self)
                    heard.withLock { $0.append(line) }
                    try? answer(line, wire)
                }
            }
        }
    }

    deinit { socket.close() }

    var requests: [String] { heard.withLock { $0 } }

    func variables(path: String = "") -> [String: String] {
        [
            "AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "secret",
            "AWS_ENDPOINT_URL": "http://127.0.0.1:\(socket.port)\(path)",
        ]
    }

    /// Fewer once the client has gone.
    static func take(_ count: Int, from wire: File) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        let received = recv(wire.descriptor, &bytes, count, Int32(MSG_WAITALL))
        return Array(bytes.prefix(max(0, received)))
    }

    static func say(_ text: String, to wire: File) { send(wire.descriptor, text, text.utf8.count, Int32(MSG_NOSIGNAL)) }

    static func head(length: Int) -> String {
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: \(length)\r\n\r\n"
    }
}

import CLinux
import Glibc
import WhistleSystem

/// A bound socket. It is made here, and not by libmicrohttpd, so that a failure can say why.
package struct ListeningSocket: Sendable {
    package let address: IPAddress
    package let port: Int
    private let file: File

    /// Port 0 picks a free one.
    package init(host: String, port: Int) throws {
        guard let address: IPAddress = IPAddress(host == "localhost" ? "127.0.0.1" : host) else {
            throw Problem(
                .invalidInput, "'\(host)' is not an address to listen on.",
                hint:
                    "Use 127.0.0.1 for this machine only, 0.0.0.0 for every network, or one of this machine's addresses."
            )
        }
        var hints: addrinfo = addrinfo()
        hints.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var found: UnsafeMutablePointer<addrinfo>?
        let place: String = "\(address.host):\(port)"
        guard getaddrinfo(address.description, String(port), &hints, &found) == 0, let found else {
            throw Problem(.invalidInput, "Cannot listen on \(place).", hint: "Choose another address.")
        }
        defer { freeaddrinfo(found) }
        let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
        let file = File(
            owning: try systemCall("listen on \(place)") { socket(found.pointee.ai_family, kind, 0) }, name: place)
        var isOn: Int32 = 1
        // So that a restart need not wait for the last run's connections to fade.
        setsockopt(file.descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, 4)
        guard bind(file.descriptor, found.pointee.ai_addr, found.pointee.ai_addrlen) == 0,
            listen(file.descriptor, 4096) == 0,
            getsockname(file.descriptor, found.pointee.ai_addr, &found.pointee.ai_addrlen) == 0
        else {
            let hints: [Int32: String] = [
                EADDRINUSE: "Stop the program that has that port, or choose another with --listen.",
                EACCES: "Choose a port above 1023, and put a proxy such as Caddy in front.",
            ]
            let number: Int32 = errno
            throw Problem(
                .system, Problem.system("listen on \(place)", number).message,
                hint: hints[number] ?? "Choose one of this machine's addresses with --listen.")
        }
        self.address = address
        self.file = file
        // The port is in the same place for both families.
        self.port = Int(
            UnsafeRawPointer(found.pointee.ai_addr).loadUnaligned(fromByteOffset: 2, as: UInt16.self).bigEndian)
    }

    /// Hands over each new connection, with its peer's address, until `close` is called.
    package func acceptAll(_ take: (Int32, UnsafePointer<sockaddr>, socklen_t) -> Void) {
        withUnsafeTemporaryAllocation(of: sockaddr.self, capacity: 8) { room in
            while let peer: UnsafeMutablePointer<sockaddr> = room.baseAddress {
                var length: socklen_t = socklen_t(MemoryLayout<sockaddr_storage>.size)
                let connection: Int32 = accept4(file.descriptor, peer, &length, Int32(SOCK_CLOEXEC.rawValue))
                if connection >= 0 {
                    take(connection, peer, length)
                } else if errno == EINVAL {
                    return
                } else {
                    // Out of descriptors, or the client has left. Either passes.
                    usleep(10_000)
                }
            }
        }
    }

    package func close() { shutdown(file.descriptor, Int32(SHUT_RDWR)) }
}

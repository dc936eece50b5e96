import Glibc
import WhistleSystem

/// A port on loopback that refuses connections and is given to no other test. A server with `SO_REUSEADDR` can listen on it.
package final class HeldPort: Sendable {
    package let number: Int
    private let file: File

    package init() throws {
        let file = File(
            owning: socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0), name: "a socket")
        var isOn: Int32 = 1
        setsockopt(file.descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, 4)
        var address = sockaddr_in(loopbackPort: 0)
        var length = socklen_t(MemoryLayout<sockaddr_in>.size)
        try withUnsafeMutableBytes(of: &address) { bytes in
            let place = bytes.bindMemory(to: sockaddr.self).baseAddress
            try systemCall("bind") { bind(file.descriptor, place, length) }
            try systemCall("find the port") { getsockname(file.descriptor, place, &length) }
        }
        self.file = file
        number = Int(UInt16(bigEndian: address.sin_port))
    }
}

extension sockaddr_in {
    init(loopbackPort port: Int) {
        self.init()
        sin_family = sa_family_t(AF_INET)
        sin_port = UInt16(port).bigEndian
        sin_addr.s_addr = UInt32(0x7F00_0001).bigEndian
    }
}

import Glibc

/// An IPv6 address, or an IPv4 address in IPv6's form.
package struct IPAddress: Hashable, Sendable, CustomStringConvertible {
    private let bits: UInt128

    private static let version4: UInt128 = 0xFFFF << 32

    /// IPv6 may be in brackets.
    package init?(_ text: some StringProtocol) {
        let text: String =
            text.hasPrefix("[") && text.hasSuffix("]") ? String(text.dropFirst().dropLast()) : String(text)
        var short: UInt32 = 0
        var long: UInt128 = 0
        if inet_pton(AF_INET, text, &short) == 1 {
            bits = IPAddress.version4 | UInt128(short.bigEndian)
        } else if inet_pton(AF_INET6, text, &long) == 1 {
            bits = long.bigEndian
        } else {
            return nil
        }
    }

    init(socket address: UnsafeRawPointer) {
        bits =
            address.loadUnaligned(as: sa_family_t.self) == AF_INET
            ? IPAddress.version4 | UInt128(address.loadUnaligned(as: sockaddr_in.self).sin_addr.s_addr.bigEndian)
            : address.loadUnaligned(fromByteOffset: 8, as: UInt128.self).bigEndian
    }

    private init(bits: UInt128) { self.bits = bits }

    package var isVersion4: Bool { bits >> 32 == 0xFFFF }
    package var isLoopback: Bool { bits == 1 || bits >> 24 == 0xFFFF7F }
    /// Whether it stands for every address of the machine.
    package var isWildcard: Bool { bits == 0 || bits == IPAddress.version4 }

    /// One household has a whole IPv6 /64, so limits count that as one address.
    package var rateLimitKey: IPAddress { isVersion4 ? self : first(64) }

    /// As a URL holds it.
    package var host: String { isVersion4 ? description : "[\(self)]" }

    package var description: String {
        if isVersion4 {
            return [24, 16, 8, 0].map { String(UInt8(truncatingIfNeeded: bits >> $0)) }.joined(separator: ".")
        }
        var raw: UInt128 = bits.bigEndian
        var text: [CChar] = Array(repeating: 0, count: 46)
        inet_ntop(AF_INET6, &raw, &text, socklen_t(text.count))
        return text.withUnsafeBytes { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
    }

    fileprivate func first(_ count: Int) -> IPAddress { IPAddress(bits: bits & (UInt128.max << (128 - count))) }

    /// This machine's addresses that others could reach: IPv4, and not loopback.
    package static var ofThisMachine: [IPAddress] {
        var list: UnsafeMutablePointer<ifaddrs>?
        guard getifaddrs(&list) == 0, let list else { return [] }
        defer { freeifaddrs(list) }
        return sequence(first: list, next: \.pointee.ifa_next).compactMap(\.pointee.ifa_addr)
            .filter { $0.pointee.sa_family == AF_INET }.map { IPAddress(socket: $0) }.filter { !$0.isLoopback }
    }
}

/// One address, or a block such as 10.0.0.0/8.
package struct IPRange: Hashable, Sendable {
    private let start: IPAddress
    private let length: Int

    package init?(_ text: some StringProtocol) {
        let parts: [String] = text.split(separator: "/", omittingEmptySubsequences: false).map { String($0) }
        guard let address: IPAddress = IPAddress(parts[0]), parts.count <= 2 else { return nil }
        let most: UInt8 = address.isVersion4 ? 32 : 128
        guard let given: UInt8 = parts.count == 2 ? UInt8(parts[1]) : most, given <= most else { return nil }
        length = 128 - Int(most - given)
        start = address.first(length)
    }

    package func contains(_ address: IPAddress) -> Bool { address.first(length) == start }
}

import CCrypto

/// A running SHA-256.
package final class Digest {
    private let context: OpaquePointer

    /// MD5 is only for protocols that ask for it.
    package enum Kind { case sha256, md5 }

    package init(_ kind: Kind = .sha256) throws {
        guard let context: OpaquePointer = EVP_MD_CTX_new() else { throw Digest.failure }
        self.context = context
        guard EVP_DigestInit_ex(context, kind == .md5 ? EVP_md5() : EVP_sha256(), nil) == 1 else {
            throw Digest.failure
        }
    }

    deinit { EVP_MD_CTX_free(context) }

    package func add(_ bytes: UnsafeRawBufferPointer) throws {
        guard EVP_DigestUpdate(context, bytes.baseAddress, bytes.count) == 1 else { throw Digest.failure }
    }

    /// The hash in lower-case hex. Nothing may be added afterwards.
    package func finish() throws -> String {
        var hash: [UInt8] = Array(repeating: 0, count: 32)
        var length: UInt32 = 0
        guard EVP_DigestFinal_ex(context, &hash, &length) == 1 else { throw Digest.failure }
        return Array(hash.prefix(Int(length))).hex
    }

    package static func of(_ file: File, kind: Kind = .sha256, cancellation: Cancellation? = nil) throws -> String {
        let digest: Digest = try Digest(kind)
        try file.forEachBlock { block in
            try cancellation?.check()
            try digest.add(block)
        }
        return try digest.finish()
    }

    package static func of(_ text: String) throws -> String { try of(Array(text.utf8)) }

    package static func of(_ bytes: [UInt8]) throws -> String {
        let digest: Digest = try Digest()
        try bytes.withUnsafeBytes(digest.add)
        return try digest.finish()
    }

    private static let failure: Problem = Problem(
        .system, "OpenSSL could not compute a SHA-256.", hint: "Check its configuration, or reinstall libssl.")
}

extension [UInt8] {
    private static let hexDigits: [UInt8] = Array("0123456789abcdef".utf8)

    package var hex: String {
        String(decoding: flatMap { [Self.hexDigits[Int($0 >> 4)], Self.hexDigits[Int($0 & 15)]] }, as: UTF8.self)
    }

    /// Reads lower-case hex.
    package init?(hex: some StringProtocol) {
        let digits: [Int] = hex.utf8.compactMap(Self.hexDigits.firstIndex)
        guard digits.count == hex.utf8.count, digits.count.isMultiple(of: 2) else { return nil }
        self = stride(from: 0, to: digits.count, by: 2).map { UInt8(digits[$0] << 4 | digits[$0 + 1]) }
    }

    package static func random(count: Int) -> [UInt8] { (0..<count).map { _ in UInt8.random(in: .min ... .max) } }
}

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

    /// HMAC-SHA-256.
    package static func authenticate(_ text: String, key: [UInt8]) throws -> [UInt8] {
        var code: [UInt8] = Array(repeating: 0, count: 32)
        guard HMAC(EVP_sha256(), key, Int32(clamping: key.count), text, text.utf8.count, &code, nil) != nil else {
            throw Digest.failure
        }
        return code
    }

    private static let failure: Problem = Problem(
        .system, "OpenSSL could not compute a SHA-256.", hint: "Check its configuration, or reinstall libssl.")
}

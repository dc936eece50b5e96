import CCrypto

/// A running SHA-256.
package final class Digest {
    private let context: OpaquePointer

    /// MD5 is only for protocols that ask for it.
    package enum Kind { case sha256, md5 }

    package init(_ kind: Kind = .sha256) throws {
        guard let context: OpaquePointer = EVP_MD_CTX_new() else { throw Problem.openSSL }
        self.context = context
        guard EVP_DigestInit_ex(context, kind == .md5 ? EVP_md5() : EVP_sha256(), nil) == 1 else {
            throw Problem.openSSL
        }
    }

    deinit { EVP_MD_CTX_free(context) }

    package func add(_ bytes: UnsafeRawBufferPointer) throws {
        guard EVP_DigestUpdate(context, bytes.baseAddress, bytes.count) == 1 else { throw Problem.openSSL }
    }

    /// The hash in lower-case hex. Nothing may be added afterwards.
    package func finish() throws -> String {
        var hash: [UInt8] = Array(repeating: 0, count: 32)
        var length: UInt32 = 0
        guard EVP_DigestFinal_ex(context, &hash, &length) == 1 else { throw Problem.openSSL }
        return Array(hash.prefix(Int(length))).hex
    }

    package static func of(_ file: File, kind: Kind = .sha256, cancellation: Cancellation? = nil) throws -> String {
        let digest = try Digest(kind)
        try file.forEachBlock { block in
            try cancellation?.check()
            try digest.add(block)
        }
        return try digest.finish()
    }

    package static func of(_ text: String) throws -> String { try of(Array(text.utf8)) }

    package static func of(_ bytes: [UInt8]) throws -> String {
        let digest = try Digest()
        try bytes.withUnsafeBytes(digest.add)
        return try digest.finish()
    }

    /// HMAC-SHA-256.
    package static func authenticate(_ message: some Sequence<UInt8>, key: [UInt8]) throws -> [UInt8] {
        let bytes: [UInt8] = Array(message)
        var code: [UInt8] = Array(repeating: 0, count: 32)
        guard HMAC(EVP_sha256(), key, Int32(clamping: key.count), bytes, bytes.count, &code, nil) != nil else {
            throw Problem.openSSL
        }
        return code
    }
}

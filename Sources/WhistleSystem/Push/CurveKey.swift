import CCrypto

/// A private key on the curve P-256.
package final class CurveKey: @unchecked Sendable {
    private let key: OpaquePointer
    /// The uncompressed point, 65 bytes.
    package let publicKey: [UInt8]

    package convenience init() throws {
        let context: OpaquePointer? = EVP_PKEY_CTX_new_from_name(nil, "EC", nil)
        defer { EVP_PKEY_CTX_free(context) }
        var made: OpaquePointer?
        try requireOpenSSL(
            EVP_PKEY_keygen_init(context), EVP_PKEY_CTX_set_group_name(context, "P-256"),
            EVP_PKEY_generate(context, &made))
        try self.init(owning: made)
    }

    package convenience init(stored: [UInt8]) throws {
        try self.init(
            owning: stored.withUnsafeBufferPointer { bytes in
                var start: UnsafePointer<UInt8>? = bytes.baseAddress
                return d2i_AutoPrivateKey(nil, &start, bytes.count)
            })
    }

    private init(owning key: OpaquePointer?) throws {
        guard let key else { throw Problem.openSSL }
        var point: [UInt8] = Array(repeating: 0, count: 65)
        var length: Int = 0
        let result: Int32 = EVP_PKEY_get_octet_string_param(key, "encoded-pub-key", &point, 65, &length)
        self.key = key
        publicKey = point
        try requireOpenSSL(result)
    }

    deinit { EVP_PKEY_free(key) }

    /// In DER.
    package var stored: [UInt8] {
        get throws {
            var bytes: [UInt8] = Array(repeating: 0, count: Int(max(0, i2d_PrivateKey(key, nil))))
            try bytes.withUnsafeMutableBufferPointer { buffer in
                var start: UnsafeMutablePointer<UInt8>? = buffer.baseAddress
                try requireOpenSSL(i2d_PrivateKey(key, &start))
            }
            return bytes
        }
    }

    /// The secret that ECDH shares with the holder of another key; nil if that is not a point on the curve.
    package func secret(sharedWith point: [UInt8]) throws -> [UInt8]? {
        let peer: OpaquePointer? = EVP_PKEY_new()
        let context: OpaquePointer? = EVP_PKEY_CTX_new(key, nil)
        defer {
            EVP_PKEY_free(peer)
            EVP_PKEY_CTX_free(context)
        }
        guard peer != nil, context != nil else { throw Problem.openSSL }
        try requireOpenSSL(EVP_PKEY_copy_parameters(peer, key), EVP_PKEY_derive_init(context))
        guard point.count == 65, point[0] == 4, EVP_PKEY_set1_encoded_public_key(peer, point, 65) > 0,
            EVP_PKEY_derive_set_peer(context, peer) > 0
        else { return nil }
        var secret: [UInt8] = Array(repeating: 0, count: 32)
        var length: Int = 32
        try requireOpenSSL(EVP_PKEY_derive(context, &secret, &length))
        return secret
    }

    /// ES256: the two halves of an ECDSA signature, 32 bytes each.
    package func signature(of text: String) throws -> [UInt8] {
        guard let context: OpaquePointer = EVP_MD_CTX_new() else { throw Problem.openSSL }
        defer { EVP_MD_CTX_free(context) }
        var der: [UInt8] = Array(repeating: 0, count: 80)
        var length: Int = 80
        try requireOpenSSL(
            EVP_DigestSignInit(context, nil, EVP_sha256(), nil, key),
            EVP_DigestSign(context, &der, &length, text, text.utf8.count))
        let parsed: OpaquePointer? = der.withUnsafeBufferPointer { bytes in
            var start: UnsafePointer<UInt8>? = bytes.baseAddress
            return d2i_ECDSA_SIG(nil, &start, length)
        }
        guard let parsed else { throw Problem.openSSL }
        defer { ECDSA_SIG_free(parsed) }
        return try [ECDSA_SIG_get0_r(parsed), ECDSA_SIG_get0_s(parsed)].flatMap { number in
            var half: [UInt8] = Array(repeating: 0, count: 32)
            try requireOpenSSL(BN_bn2binpad(number, &half, 32))
            return half
        }
    }
}

/// Each step runs only if those before it succeeded.
func requireOpenSSL(
    _ first: @autoclosure () -> Int32, _ second: @autoclosure () -> Int32 = 1, _ third: @autoclosure () -> Int32 = 1
) throws {
    guard first() > 0, second() > 0, third() > 0 else { throw Problem.openSSL }
}

extension Problem {
    static let openSSL: Problem = Problem(
        .system, "OpenSSL could not do its work.", hint: "Check its configuration, or reinstall libssl.")
}

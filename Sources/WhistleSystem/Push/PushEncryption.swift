import CCrypto

/// A browser's keys, and a message that only it can read (RFC 8291).
package struct PushRecipient: Sendable {
    package let publicKey: [UInt8]
    package let secret: [UInt8]

    package init(publicKey: [UInt8], secret: [UInt8]) {
        self.publicKey = publicKey
        self.secret = secret
    }

    /// The body of a request whose Content-Encoding is aes128gcm, as one record.
    package func encrypt(_ message: [UInt8]) throws -> [UInt8] {
        let own = try CurveKey()
        let salt: [UInt8] = .random(count: 16)
        guard secret.count == 16, let shared: [UInt8] = try own.secret(sharedWith: publicKey) else {
            throw Problem(
                .invalidInput, "Those are not the keys of a push subscription.",
                hint: "Send p256dh and auth as the browser gave them.")
        }
        // HKDF, whose output here never needs a second block.
        func derived(from input: [UInt8], salt: [UInt8], for purpose: [UInt8]) throws -> [UInt8] {
            try Digest.authenticate(purpose + [1], key: Digest.authenticate(input, key: salt))
        }
        let root: [UInt8] = try derived(
            from: shared, salt: secret, for: Array("WebPush: info\0".utf8) + publicKey + own.publicKey)
        let key: [UInt8] = try derived(from: root, salt: salt, for: Array("Content-Encoding: aes128gcm\0".utf8))
        let nonce: [UInt8] = try derived(from: root, salt: salt, for: Array("Content-Encoding: nonce\0".utf8))
        let recordSize: [UInt8] = [0, 0, 16, 0]
        let lastRecordMark: [UInt8] = [2]
        let header: [UInt8] = salt + recordSize + [65] + own.publicKey
        return header + (try sealed(message + lastRecordMark, key: Array(key[..<16]), nonce: Array(nonce[..<12])))
    }

    /// AES-128-GCM, with the tag at the end.
    private func sealed(_ plain: [UInt8], key: [UInt8], nonce: [UInt8]) throws -> [UInt8] {
        guard let context: OpaquePointer = EVP_CIPHER_CTX_new() else { throw Problem.openSSL }
        defer { EVP_CIPHER_CTX_free(context) }
        var cipher: [UInt8] = plain
        var tag: [UInt8] = Array(repeating: 0, count: 16)
        var length: Int32 = 0
        try requireOpenSSL(
            EVP_EncryptInit_ex(context, EVP_aes_128_gcm(), nil, key, nonce),
            EVP_EncryptUpdate(context, &cipher, &length, plain, Int32(plain.count)),
            EVP_EncryptFinal_ex(context, &tag, &length))
        try requireOpenSSL(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_GET_TAG, 16, &tag))
        return cipher + tag
    }
}

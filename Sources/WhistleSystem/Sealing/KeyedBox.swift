import CSodium

/// Bytes that only the holder of a random secret can read.
package struct KeyedBox {
    private let key: [UInt8]

    private static let nonceLength: Int = crypto_secretbox_noncebytes()
    private static let tagLength: Int = crypto_secretbox_macbytes()

    package init(secret: String) throws {
        guard sodium_init() >= 0 else {
            throw Problem(.system, "libsodium could not start.", hint: "Install it again.")
        }
        key = try Digest.authenticate("whistle keyed box".utf8, key: Array(secret.utf8))
    }

    package func seal(_ plain: [UInt8]) -> [UInt8] {
        let nonce: [UInt8] = .random(count: KeyedBox.nonceLength)
        var sealed: [UInt8] = Array(repeating: 0, count: plain.count + KeyedBox.tagLength)
        crypto_secretbox_easy(&sealed, plain, UInt64(plain.count), nonce, key)
        return nonce + sealed
    }

    /// Nil if they were sealed under another secret, or have been altered.
    package func open(_ bytes: [UInt8]) -> [UInt8]? {
        let sealed: [UInt8] = Array(bytes.dropFirst(KeyedBox.nonceLength))
        guard sealed.count >= KeyedBox.tagLength else { return nil }
        var plain: [UInt8] = Array(repeating: 0, count: sealed.count - KeyedBox.tagLength)
        return crypto_secretbox_open_easy(&plain, sealed, UInt64(sealed.count), bytes, key) == 0 ? plain : nil
    }
}

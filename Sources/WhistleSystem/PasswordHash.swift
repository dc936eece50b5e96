import CSodium

/// Argon2id at libsodium's interactive cost (64 MB, two passes). The text holds its salt and cost.
package enum PasswordHash {
    package static func make(_ password: String) throws -> String {
        // Keyboards differ in how they spell an accented letter.
        let password: String = password.composed
        var hash: [CChar] = Array(repeating: 0, count: crypto_pwhash_argon2id_strbytes())
        guard isReady,
            crypto_pwhash_argon2id_str(
                &hash, password, UInt64(password.utf8.count), UInt64(crypto_pwhash_argon2id_opslimit_interactive()),
                crypto_pwhash_argon2id_memlimit_interactive()) == 0
        else { throw Problem(.busy, "There is not enough memory to hash a password.", hint: "Try again.") }
        return String(decoding: hash.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
    }

    package static func matches(_ password: String, hash: String) -> Bool {
        let password: String = password.composed
        return isReady && crypto_pwhash_argon2id_str_verify(hash, password, UInt64(password.utf8.count)) == 0
    }

    private static let isReady: Bool = sodium_init() >= 0
}

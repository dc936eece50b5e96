import CSodium

/// What a passphrase gives under one salt. `docs/internals/formats.md` describes the format.
package final class SealKey: Sendable {
    package static let saltLength: Int = 16

    package let salt: [UInt8]
    /// Public. It tells a wrong passphrase from altered bytes.
    let check: [UInt8]
    let secret: [UInt8]

    /// Takes about half a second and 256 MiB. The cost belongs to the format's version, so no host can lower it.
    package init(passphrase: String, salt: [UInt8]) throws {
        // Keyboards differ in how they spell an accented letter.
        let passphrase: String = passphrase.composed
        var root: [UInt8] = Array(repeating: 0, count: 32)
        defer { sodium_memzero(&root, 32) }
        guard salt.count == SealKey.saltLength else { throw Problem.altered("the salt") }
        guard sodium_init() >= 0,
            crypto_pwhash(
                &root, 32, passphrase, UInt64(passphrase.utf8.count), salt, 3, 256 << 20, crypto_pwhash_alg_argon2id13()
            )
                == 0
        else {
            throw Problem(.system, "There is not enough memory to derive the key.", hint: "It needs 256 MB free.")
        }
        func derived(_ number: UInt64, length: Int) -> [UInt8] {
            var bytes: [UInt8] = Array(repeating: 0, count: length)
            crypto_kdf_derive_from_key(&bytes, length, number, "whistle1", root)
            return bytes
        }
        self.salt = salt
        check = derived(1, length: 16)
        secret = derived(2, length: 32)
    }

    package func fits(_ header: SealHeader) -> Bool { header.salt == salt && header.check == check }
}

import CSodium

/// What a passphrase gives under one salt. `docs/sealing.md` describes the format.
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
        (self.salt, check, secret) = (salt, derived(1, length: 16), derived(2, length: 32))
    }

    package func fits(_ header: SealHeader) -> Bool { header.salt == salt && header.check == check }
}

/// The start of anything sealed, which can be read without the passphrase.
package struct SealHeader: Sendable {
    package enum Content: UInt8, Sendable {
        case audio = 0x41
        case details = 0x44
    }

    package static let length: Int = 40
    private static let magic: [UInt8] = Array("WHSEAL".utf8)
    private static let version: UInt8 = 1

    package let salt: [UInt8]
    let check: [UInt8]
    package let bytes: [UInt8]

    init(_ content: Content, key: SealKey) {
        (salt, check) = (key.salt, key.check)
        bytes = SealHeader.magic + [SealHeader.version, content.rawValue] + salt + check
    }

    /// `name` is what messages call the sealed thing.
    package init(reading start: [UInt8], as content: Content, name: String) throws {
        guard SealHeader.begins(start), start.count >= SealHeader.length, start[7] == content.rawValue else {
            throw Problem.altered(name)
        }
        guard start[6] == SealHeader.version else {
            throw Problem(
                .newerLibrary, "The seal on \(name) is of version \(start[6]), or has been altered.",
                hint: "Upgrade Whistle to open it.")
        }
        (salt, check, bytes) = (Array(start[8..<24]), Array(start[24..<40]), Array(start[..<SealHeader.length]))
    }

    package static func begins(_ start: [UInt8]) -> Bool { start.starts(with: magic) }
}

extension Problem {
    package static func altered(_ name: String) -> Problem {
        Problem(
            .damaged, "The seal on \(name) is broken: its bytes have been altered or cut short.",
            hint: "Nothing of it was used. Get it back from a backup or an export.")
    }
}

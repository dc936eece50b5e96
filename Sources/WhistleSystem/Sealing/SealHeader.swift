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
        salt = key.salt
        check = key.check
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
        salt = Array(start[8..<24])
        check = Array(start[24..<40])
        bytes = Array(start[..<SealHeader.length])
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

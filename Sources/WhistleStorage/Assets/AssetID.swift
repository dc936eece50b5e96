import WhistleSystem

/// The SHA-256 of an asset's bytes in lower-case hex, and so a safe file name.
package struct AssetID: RawRepresentable, Hashable, Sendable, SQLConvertible {
    package let rawValue: String

    package init?(rawValue: String) {
        var text: String = rawValue
        guard text.withUTF8({ $0.count == 64 && $0.count { $0 &- 0x30 < 10 || $0 &- 0x61 < 6 } == 64 }) else {
            return nil
        }
        self.rawValue = rawValue
    }

    package init(of file: File, cancellation: Cancellation? = nil) throws {
        rawValue = try Digest.of(file, cancellation: cancellation)
    }

    /// Within a store.
    package var place: String { "\(rawValue.prefix(2))/\(rawValue)" }
    package static let labelPlace: String = "library"

    init(finishing digest: Digest) throws { rawValue = try digest.finish() }
}

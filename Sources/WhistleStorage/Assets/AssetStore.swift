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

    init(finishing digest: Digest) throws { rawValue = try digest.finish() }
}

/// Bytes kept under their hash.
package protocol AssetStore: Sendable {
    /// Takes the staged files in, durably. One that is there already is replaced, which mends it if it was damaged.
    func store(_ assets: [StagedAsset]) throws
    /// Nil when the asset is missing. The file stays readable even if the asset is removed meanwhile.
    func open(_ id: AssetID) throws -> File?
    func size(of id: AssetID) throws -> Int?
    func remove(_ id: AssetID) throws
    func all() throws -> [AssetID]
}

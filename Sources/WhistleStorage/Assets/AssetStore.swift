import WhistleSystem

/// Bytes kept under their hash.
package protocol AssetStore: Sendable {
    /// What messages call it.
    var name: String { get }

    /// Whether it is on this machine's own disk, and so needs no cache.
    var isLocal: Bool { get }

    /// Takes the staged files in, durably. One that is there already is replaced, which mends it if it was damaged.
    func store(_ assets: [StagedAsset]) throws
    /// Nil when the asset is missing. The file stays readable even if the asset is removed meanwhile.
    func open(_ id: AssetID) throws -> File?
    func size(of id: AssetID) throws -> Int?
    /// Copies an asset into an empty file. Returns whether it was there.
    func read(_ id: AssetID, into file: File) throws -> Bool

    /// `isTooLate` is called before each attempt, and throws to stop it.
    func remove(_ id: AssetID, unless isTooLate: () throws -> Void) throws

    /// A line of text that says which database the store belongs to.
    func label() throws -> String?
    func setLabel(_ label: String) throws
    func all() throws -> [AssetID]
}

extension AssetStore {
    package func remove(_ id: AssetID) throws { try remove(id, unless: {}) }
}

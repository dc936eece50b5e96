/// Where a library keeps its records and its recordings. Nil is its own folder.
package struct Stores: Sendable {
    /// Opens it, and applies the migrations.
    package var database: (@Sendable ([Migration], UpgradeCopy?) throws -> any Database)?
    package var assets: (any AssetStore)?

    package init() {}

    package var areInFolder: Bool { database == nil && assets == nil }
}

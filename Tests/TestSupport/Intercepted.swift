import WhistleKit

/// A real store, with something else happening at the worst moments.
package struct Intercepted: AssetStore {
    private let inner: any AssetStore
    private let afterStoring: @Sendable () throws -> Void
    private let beforeRemoving: @Sendable () -> Void

    package init(
        _ inner: any AssetStore, afterStoring: @escaping @Sendable () throws -> Void = {},
        beforeRemoving: @escaping @Sendable () -> Void = {}
    ) {
        self.inner = inner
        self.afterStoring = afterStoring
        self.beforeRemoving = beforeRemoving
    }

    package var name: String { inner.name }
    package var isLocal: Bool { inner.isLocal }

    package func store(_ assets: [StagedAsset]) throws {
        try inner.store(assets)
        try afterStoring()
    }

    package func remove(_ id: AssetID, unless isTooLate: () throws -> Void) throws {
        beforeRemoving()
        try inner.remove(id, unless: isTooLate)
    }

    package func open(_ id: AssetID) throws -> File? { try inner.open(id) }
    package func read(_ id: AssetID, into file: File) throws -> Bool { try inner.read(id, into: file) }
    package func size(of id: AssetID) throws -> Int? { try inner.size(of: id) }
    package func all() throws -> [AssetID] { try inner.all() }
    package func label() throws -> String? { try inner.label() }
    package func setLabel(_ label: String) throws { try inner.setLabel(label) }
}

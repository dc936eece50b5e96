import WhistleSystem

/// Assets as read-only files, at `ab/abcdef…` under a folder.
package struct FolderAssetStore: AssetStore {
    private let folder: LocalPath

    package var name: String { folder.description }
    package var isLocal: Bool { true }

    package init(folder: LocalPath) { self.folder = folder }

    package func store(_ assets: [StagedAsset]) throws {
        let shards: Set<LocalPath> = Set(assets.map { path(of: $0.id).parent })
        for shard in shards { try shard.createFolder() }
        // Staging has synced the contents, so only the new names remain to be made durable.
        for asset in assets { try asset.path.move(to: path(of: asset.id)) }
        // The top folder too, in case another process has made a shard and not yet synced it.
        for changed in shards.union([folder]) where !assets.isEmpty { try File(changed).sync() }
    }

    package func open(_ id: AssetID) throws -> File? { try File.ifPresent(path(of: id)) }

    package func size(of id: AssetID) throws -> Int? { try path(of: id).status()?.size }

    package func read(_ id: AssetID, into file: File) throws -> Bool { try open(id)?.copy(to: file) != nil }

    package func remove(_ id: AssetID, unless isTooLate: () throws -> Void) throws {
        try isTooLate()
        try path(of: id).remove()
    }

    package func label() throws -> String? {
        try File.ifPresent(folder / AssetID.labelPlace).map {
            String(decoding: try $0.contents(limit: 1000), as: UTF8.self).trimmed
        }
    }

    package func setLabel(_ label: String) throws {
        try folder.createFolder()
        try OutputFile(folder / AssetID.labelPlace, overwriting: true).write(mode: 0o600) {
            try $0.write(Array((label + "\n").utf8))
        }
    }

    package func all() throws -> [AssetID] {
        try folder.entries().flatMap { shard in
            try (folder / shard).entries().compactMap { AssetID(rawValue: $0.name) }
                .filter { $0.rawValue.prefix(2) == shard.name }
        }
    }

    private func path(of id: AssetID) -> LocalPath { folder / id.place }
}

import WhistleSystem

/// Assets as read-only files, at `ab/abcdef…` under a folder.
package struct FolderAssetStore: AssetStore {
    private let folder: LocalPath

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

    package func remove(_ id: AssetID) throws { try path(of: id).remove() }

    package func all() throws -> [AssetID] {
        try folder.entries().flatMap { shard in
            try (folder / shard).entries().compactMap { AssetID(rawValue: $0.name) }
                .filter { $0.rawValue.prefix(2) == shard.name }
        }
    }

    private func path(of id: AssetID) -> LocalPath { folder / String(id.rawValue.prefix(2)) / id.rawValue }
}

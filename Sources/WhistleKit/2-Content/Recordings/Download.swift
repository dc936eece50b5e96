/// Asks for a whistle's audio.
public struct Download: Sendable {
    public let whistle: Whistle.ID
    /// Nil asks for the original file, which only the owner may have. Any format is a conversion, without tags.
    public var format: AudioFormat?
    /// Keeps a conversion in the cache even if it is over the limit, so that it has a `path` to give to a player.
    public var needsPath: Bool
    private var isLevelled: Bool = false

    public init(_ whistle: Whistle.ID, format: AudioFormat? = nil, needsPath: Bool = false) {
        self.whistle = whistle
        self.format = format
        self.needsPath = needsPath
    }

    /// The version for listening: an MP3 with its loudness levelled.
    public static func rendition(of whistle: Whistle.ID, needsPath: Bool = false) -> Download {
        var download = Download(whistle, format: Conversion.rendition.format, needsPath: needsPath)
        download.isLevelled = true
        return download
    }

    /// Nil for the original.
    package var conversion: Conversion? { format.map { Conversion(format: $0, isLevelled: isLevelled) } }
}

/// Verified audio. It can be saved even after the whistle is deleted or the cache is cleared.
public struct DownloadedAudio: Sendable {
    /// The file in the cache, until it is evicted; nil for an original, and for what the cache did not keep.
    public let path: LocalPath?
    /// Whether the cache supplied the bytes.
    public let wasCached: Bool
    package let file: File
    /// The SHA-256 of the bytes.
    package let hash: String

    package init(_ entry: DownloadCache.Entry) {
        path = entry.path
        wasCached = entry.wasCached
        file = entry.file
        hash = entry.hash
    }

    init(_ file: File, hash: String, wasCached: Bool = false) {
        path = nil
        self.wasCached = wasCached
        self.file = file
        self.hash = hash
    }

    /// Writes a copy, whole or not at all.
    public func save(to target: LocalPath, overwriting: Bool = false) async throws {
        try await offload { _ in try OutputFile(target, overwriting: overwriting).write(file.copy) }
    }
}

extension Library {
    public func download(_ download: Download) async throws -> DownloadedAudio {
        try await offload { try fetch(download, $0) }
    }

    /// `download`, on this thread.
    package func fetch(_ download: Download, _ cancellation: Cancellation) throws -> DownloadedAudio {
        let whistle: StoredWhistle = try read { context in
            try download.format == nil
                ? context.whistles.requireOwned([download.whistle], to: "download the original")[0]
                : context.whistles.audible(download.whistle)
        }
        guard let conversion: Conversion = download.conversion else {
            return DownloadedAudio(try original(of: whistle, cancellation), hash: whistle.asset.rawValue)
        }
        guard let audio: Audio = whistle.record.audio else { throw Problem.needsPassphrase(download.whistle) }
        try conversion.format.require(among: AudioFormat.all, called: "format that Whistle writes")
        let key: CacheKey = try conversion.cacheKey(subject: whistle.asset.rawValue)
        return DownloadedAudio(
            try cached(key, of: whistle.asset, needsPath: download.needsPath) { target in
                try decoder.convert(
                    original(of: whistle, cancellation), seconds: audio.seconds, to: conversion, into: target,
                    cancellation: cancellation)
            })
    }

    /// A delete passes over an entry that is still being made, so its maker looks again afterwards.
    func cached(_ key: CacheKey, of asset: AssetID, needsPath: Bool = false, build: (File) throws -> Void)
        throws
        -> DownloadCache.Entry
    {
        let entry: DownloadCache.Entry = try options.cache.entry(for: key, needsPath: needsPath, build: build)
        if !entry.wasCached, try !database.read({ try AssetTable(transaction: $0).contains(asset) }) {
            try Conversion.removeAll(of: asset.rawValue, from: options.cache)
        }
        return entry
    }

    /// The bytes behind a whistle that the caller may hear. It is one lookup, for a server to make on every request.
    package func asset(of id: Whistle.ID) throws -> AssetID {
        try read { context in
            // Here too, since a server remembers this answer for other passers-by.
            if context.access.person == nil, !context.access.isHost { try context.policy().requireOpenToPassersBy() }
            let asset: AssetID? = try context.transaction.value(
                "SELECT asset FROM whistle w WHERE w.id = \(id) AND \(context.access.mayOpen)")
            return try asset ?? context.whistles.audible(id).asset
        }
    }

    /// Nil if it is missing or damaged. What is not on this machine comes through the cache.
    private func verified(_ id: AssetID, _ cancellation: Cancellation) throws -> File? {
        struct Unsound: Error {}
        if assets.isLocal {
            return try assets.open(id).flatMap { try AssetID(of: $0, cancellation: cancellation) == id ? $0 : nil }
        }
        do {
            return try cached(CacheKey(subject: id.rawValue, fileExtension: "original"), of: id) { file in
                guard try assets.read(id, into: file), try AssetID(of: file, cancellation: cancellation) == id else {
                    throw Unsound()
                }
            }.file
        } catch is Unsound { return nil }
    }

    private func original(of whistle: StoredWhistle, _ cancellation: Cancellation) throws -> File {
        if let file: File = try verified(whistle.asset, cancellation) {
            return try file.named("whistle \(whistle.record.id)")
        }
        // Bytes that vanished because the whistle has just been deleted are not damage.
        _ = try read { try $0.whistles.audible(whistle.record.id) }
        throw Problem(
            .damaged, "The recording of whistle \(whistle.record.id) is missing or damaged.",
            advice:
                "\(command: "whistle import") of the same file mends it. \(command: "whistle check") says which file, and finds any others."
        )
    }
}

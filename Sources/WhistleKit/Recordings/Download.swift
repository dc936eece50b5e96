/// Asks for a whistle's audio.
public struct Download: Sendable {
    public let whistle: Whistle.ID
    /// Nil asks for the original file, which only the owner may have. Any format is a conversion, without tags.
    public var format: AudioFormat?
    /// Keeps a conversion in the cache even if it is over the limit, so that it has a `path` to give to a player.
    public var needsPath: Bool

    public init(_ whistle: Whistle.ID, format: AudioFormat? = nil, needsPath: Bool = false) {
        self.whistle = whistle
        self.format = format
        self.needsPath = needsPath
    }
}

/// Verified audio. It can be saved even after the whistle is deleted or the cache is cleared.
public struct DownloadedAudio: Sendable {
    /// The file in the cache, until it is evicted; nil for an original, and for what the cache did not keep.
    public let path: LocalPath?
    /// Whether the cache supplied the bytes.
    public let wasCached: Bool
    package let file: File

    /// Writes a copy, whole or not at all.
    public func save(to target: LocalPath, overwriting: Bool = false) async throws {
        try await offload { _ in try OutputFile(target, overwriting: overwriting).write(file.copy) }
    }
}

extension Library {
    public func download(_ download: Download) async throws -> DownloadedAudio {
        try await offload { cancellation in
            let whistle: StoredWhistle = try read { context in
                let whistle: StoredWhistle = try context.whistles.opened(download.whistle)
                if download.format == nil { try context.access.requireOwner(of: whistle, to: "download the original") }
                return whistle
            }
            guard let format: AudioFormat = download.format else {
                return DownloadedAudio(path: nil, wasCached: false, file: try original(of: whistle, cancellation))
            }
            let key: CacheKey = try CacheKey(subject: whistle.asset.rawValue, fileExtension: format.rawValue)
            let entry: DownloadCache.Entry = try options.cache.entry(for: key, needsPath: download.needsPath) {
                target in
                try AudioDecoder(original(of: whistle, cancellation)) { _, _ in try cancellation.check() }
                    .convert(to: format, into: target)
            }
            return DownloadedAudio(path: entry.path, wasCached: entry.wasCached, file: entry.file)
        }
    }

    private func original(of whistle: StoredWhistle, _ cancellation: Cancellation) throws -> File {
        if let file: File = try assets.open(whistle.asset),
            try AssetID(of: file, cancellation: cancellation) == whistle.asset
        {
            return try file.named("whistle \(whistle.record.id)")
        }
        // Bytes that vanished because the whistle has just been deleted are not damage.
        _ = try read { try $0.whistles.opened(whistle.record.id) }
        throw Problem(
            .damaged, "The recording of whistle \(whistle.record.id) is missing or damaged.",
            hint: "`whistle import` of the same file mends it. `whistle check` says which file, and finds any others.")
    }
}

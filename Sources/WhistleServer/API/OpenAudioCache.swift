import WhistleHTTP
import WhistleKit

/// Hands out conversions from the download cache. One that has been verified, and has not changed on disk since,
/// goes to a passer-by straight from the network's thread. One that is missing is made once, however many ask.
final class OpenAudioCache: Sendable {
    struct Audio: Sendable {
        let file: File
        let size: Int
        let hash: String
    }

    private struct Key: Hashable {
        let asset: AssetID
        let conversion: Conversion?
    }

    private struct Verified {
        let audio: Audio
        let status: FileStatus
    }

    /// Everyone who is waiting for one conversion.
    private struct Queue {
        let cancellation: Cancellation = Cancellation()
        var waiters: [(context: RequestContext, reply: @Sendable (Result<Audio, any Error>) -> Void)] = []
    }

    /// Each holds a file open.
    private static let mostRemembered: Int = 128
    /// Eviction goes by when an entry was last verified, and an open file keeps its disk space.
    private static let trustedSeconds: Double = 60

    private let verified: Locked<[Key: Verified]> = Locked([:])
    private let queues: Locked<[Key: Queue]> = Locked([:])
    /// What a passer-by may hear, kept only until anything in the library changes.
    private let audible: Locked<(version: DatabaseVersion?, assets: [Whistle.ID: AssetID])> = Locked((nil, [:]))
    private let tickers: [Ticker]

    init() {
        tickers = [
            Ticker(every: OpenAudioCache.trustedSeconds) { [verified] in verified.withLock { $0 = [:] } },
            Ticker(every: 0.1) { [queues] in OpenAudioCache.cancelUnwanted(queues) },
        ]
    }

    /// For a passer-by, with no query.
    func ready(_ download: Download, for context: RequestContext) throws -> Audio? {
        guard !context.bringsLogin, let version: DatabaseVersion = context.library.version,
            let asset: AssetID = audible.withLock({ $0.version == version ? $0.assets[download.whistle] : nil })
        else { return nil }
        return try ready(Key(asset: asset, conversion: download.conversion))
    }

    /// On a reader's thread, so that what is cached never waits behind what is being converted.
    func serve(
        _ download: Download, to context: RequestContext, as respond: @escaping @Sendable (Audio) -> HTTPResponse
    ) throws -> Reaction {
        let key = Key(asset: try asset(of: download.whistle, for: context), conversion: download.conversion)
        if let audio: Audio = try ready(key) ?? cached(key, for: context) { return .reply(respond(audio)) }
        if queues.withLock({ $0[key] == nil }) { try context.spendWrites() }
        return .later { [self] reply in
            let cancellation: Cancellation? = queues.withLock { queues in
                queues[key, default: Queue()].waiters.append((context, { reply($0.map { .reply(respond($0)) }) }))
                return queues[key]?.waiters.count == 1 ? queues[key]?.cancellation : nil
            }
            if let cancellation { convert(key, download, for: context, cancellation) }
        }
    }

    private func ready(_ key: Key) throws -> Audio? {
        try verified.withLock { $0[key] }.flatMap { try $0.audio.file.status() == $0.status ? $0.audio : nil }
    }

    private func cached(_ key: Key, for context: RequestContext) throws -> Audio? {
        try key.conversion.flatMap {
            try context.library.options.cache.verifiedEntry(for: $0.cacheKey(subject: key.asset.rawValue))
        }
        .map { try remember(DownloadedAudio($0), as: key) }
    }

    private func asset(of id: Whistle.ID, for context: RequestContext) throws -> AssetID {
        // Read before the lookup, so that a write in between can only make the answer look older than it is.
        let version: DatabaseVersion? = context.library.version
        let asset: AssetID = try context.library.asset(of: id)
        guard context.account == nil, version != nil else { return asset }
        audible.withLock { audible in
            if audible.version != version || audible.assets.count >= 10_000 { audible = (version, [:]) }
            audible.assets[id] = asset
        }
        return asset
    }

    private func convert(_ key: Key, _ download: Download, for context: RequestContext, _ cancellation: Cancellation) {
        let workers: Workers = context.server.workers
        let pool: WorkPool = key.conversion == .rendition ? workers.playing : workers.downloading
        let isAccepted: Bool = pool.submit(for: context.sender) { [self] in
            let result: Result<Audio, any Error> = Result {
                try cancellation.check()
                return try remember(context.library.fetch(download, cancellation), as: key)
            }
            finish(key, cancellation, with: result)
        }
        if !isAccepted { finish(key, cancellation, with: .failure(Problem.overloaded)) }
    }

    /// A conversion stops once all who asked for it have left. Whoever asks after that starts another.
    private static func cancelUnwanted(_ queues: Locked<[Key: Queue]>) {
        let unwanted: [Queue] = queues.withLock { queues in
            queues.filter { $0.value.waiters.allSatisfy(\.context.request.cancellation.isCancelled) }
                .compactMap { queues.removeValue(forKey: $0.key) }
        }
        for queue in unwanted {
            queue.cancellation.cancel()
            for waiter in queue.waiters { waiter.reply(.failure(Problem.cancelled)) }
        }
    }

    private func remember(_ audio: DownloadedAudio, as key: Key) throws -> Audio {
        let status: FileStatus = try audio.file.status()
        let found = Audio(file: audio.file, size: status.size, hash: audio.hash)
        verified.withLock { verified in
            if verified.count >= OpenAudioCache.mostRemembered, let any: Key = verified.keys.randomElement() {
                verified[any] = nil
            }
            verified[key] = Verified(audio: found, status: status)
        }
        return found
    }

    private func finish(_ key: Key, _ cancellation: Cancellation, with result: Result<Audio, any Error>) {
        let queue: Queue? = queues.withLock {
            $0[key]?.cancellation === cancellation ? $0.removeValue(forKey: key) : nil
        }
        for waiter in queue?.waiters ?? [] { waiter.reply(result) }
    }
}

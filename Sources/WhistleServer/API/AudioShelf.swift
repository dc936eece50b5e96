import WhistleHTTP
import WhistleKit

/// Hands out conversions from the download cache. One that has been verified, and has not changed on disk since,
/// goes straight from the network's thread. One that is missing is made once, however many ask.
final class AudioShelf: Sendable {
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

    private typealias Waiter = @Sendable (Result<Audio, any Error>) -> Void

    /// Each holds a file open.
    private static let mostRemembered: Int = 128
    /// Eviction goes by when an entry was last verified, and an open file keeps its disk space.
    private static let trustedSeconds: Double = 60

    private let verified: Locked<[Key: Verified]> = Locked([:])
    private let waiters: Locked<[Key: [Waiter]]> = Locked([:])
    private let audible: PassersByMemo<Whistle.ID, AssetID> = PassersByMemo(capacity: 10_000)
    private let forgetting: Ticker

    init() { forgetting = Ticker(every: AudioShelf.trustedSeconds) { [verified] in verified.withLock { $0 = [:] } } }

    func serve(_ download: Download, to visit: Visit, as respond: @escaping @Sendable (Audio) -> HTTPResponse) throws
        -> Reaction
    {
        let key: Key = Key(asset: try asset(of: download.whistle, for: visit), conversion: download.conversion)
        if let known: Verified = verified.withLock({ $0[key] }), try known.audio.file.status() == known.status {
            return .reply(respond(known.audio))
        }
        return .later { [self] reply in
            let isFirst: Bool = waiters.withLock { waiters in
                waiters[key, default: []].append { reply($0.map(respond)) }
                return waiters[key]?.count == 1
            }
            if isFirst { find(key, download, for: visit) }
        }
    }

    private func asset(of id: Whistle.ID, for visit: Visit) throws -> AssetID {
        try audible.recall(id, for: visit) ?? audible.remember(id, for: visit) { try visit.library.asset(of: id) }
    }

    /// Looks on a reader's thread, so that what is cached never waits behind what is being converted.
    private func find(_ key: Key, _ download: Download, for visit: Visit) {
        attempt(key, on: visit.site.workers.reading) { [self] in
            if let cacheKey: CacheKey = try key.conversion?.cacheKey(subject: key.asset.rawValue),
                let entry: DownloadCache.Entry = try visit.library.options.cache.verifiedEntry(for: cacheKey)
            {
                return DownloadedAudio(entry)
            }
            try visit.spendWrites()
            attempt(key, on: visit.site.workers.converting) { try visit.library.fetch(download, Cancellation()) }
            return nil
        }
    }

    /// The work returns nil when it has passed the task on.
    private func attempt(_ key: Key, on pool: WorkPool, _ work: @escaping @Sendable () throws -> DownloadedAudio?) {
        let isAccepted: Bool = pool.submit { [self] in
            do {
                if let audio: DownloadedAudio = try work() { finish(key, .success(try remember(audio, as: key))) }
            } catch {
                finish(key, .failure(error))
            }
        }
        if !isAccepted { finish(key, .failure(Problem.overloaded)) }
    }

    private func remember(_ audio: DownloadedAudio, as key: Key) throws -> Audio {
        let status: FileStatus = try audio.file.status()
        let found: Audio = Audio(file: audio.file, size: status.size, hash: audio.hash)
        verified.withLock { verified in
            if verified.count >= AudioShelf.mostRemembered, let any: Key = verified.keys.randomElement() {
                verified[any] = nil
            }
            verified[key] = Verified(audio: found, status: status)
        }
        return found
    }

    private func finish(_ key: Key, _ result: Result<Audio, any Error>) {
        for waiter in waiters.withLock({ $0.removeValue(forKey: key) }) ?? [] { waiter(result) }
    }
}

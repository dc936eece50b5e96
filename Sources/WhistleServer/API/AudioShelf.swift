import FoundationEssentials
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
        let path: LocalPath
        let status: FileStatus
        let hash: String
    }

    private typealias Waiter = @Sendable (Result<Audio, any Error>) -> Void

    private static let mostRemembered: Int = 20_000
    /// Eviction goes by when an entry was last verified, so one in use is verified again this often.
    private static let trustedSeconds: Double = 600

    private let verified: Locked<[Key: Verified]> = Locked([:])
    private let waiters: Locked<[Key: [Waiter]]> = Locked([:])

    func serve(_ download: Download, to visit: Visit, as respond: @escaping @Sendable (Audio) -> HTTPResponse) throws
        -> Reaction
    {
        let key: Key = Key(asset: try visit.library.asset(of: download.whistle), conversion: download.conversion)
        if let known: Verified = verified.withLock({ $0[key] }),
            Date().timeIntervalSince(known.status.modified) < AudioShelf.trustedSeconds,
            let file: File = try File.ifPresent(known.path), try file.status() == known.status
        {
            return .reply(respond(Audio(file: file, size: known.status.size, hash: known.hash)))
        }
        return .later { [self] reply in
            let isFirst: Bool = waiters.withLock { waiters in
                waiters[key, default: []].append { reply($0.map(respond)) }
                return waiters[key]?.count == 1
            }
            if isFirst { find(key, download, for: visit) }
        }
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
        verified.withLock { verified in
            if verified.count >= AudioShelf.mostRemembered { verified = [:] }
            verified[key] = audio.path.map { Verified(path: $0, status: status, hash: audio.hash) }
        }
        return Audio(file: audio.file, size: status.size, hash: audio.hash)
    }

    private func finish(_ key: Key, _ result: Result<Audio, any Error>) {
        for waiter in waiters.withLock({ $0.removeValue(forKey: key) }) ?? [] { waiter(result) }
    }
}

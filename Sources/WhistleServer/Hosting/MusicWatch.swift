import WhistleKit

/// Scans the host's music folders when a server starts, and then at intervals.
struct MusicWatch: Sendable {
    private let task: Task<Void, Never>

    init(_ host: Library, every seconds: Double, log: AccessLog) {
        task = Task.detached {
            while seconds > 0, !Task.isCancelled {
                await MusicWatch.scanEveryBook(in: host, log: log)
                try? await Task.sleep(for: .seconds(min(seconds, 1e9)))
            }
        }
    }

    /// What is left waits for the next start.
    func stop() { task.cancel() }

    /// A file's failure is kept with the book, where an administrator sees it.
    private static func scanEveryBook(in host: Library, log: AccessLog) async {
        func reportingFailure(of work: () async throws -> Void) async {
            do { try await work() } catch { if !Task.isCancelled { log.report(Problem(error)) } }
        }
        await reportingFailure {
            for book in try await host.followingBooks() where !book.paths.isEmpty {
                var scan = TuneScan(book: book.book)
                scan.limits = host.options.limits
                scan.isUnattended = true
                await reportingFailure { try await host.scanTunes(scan) }
            }
        }
    }
}

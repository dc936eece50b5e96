import WhistleKit

/// Scans the host's music folders when a server starts, and then at intervals.
struct MusicWatch: Sendable {
    private let task: Task<Void, Never>

    /// `folder` is one that the book "music" is to follow.
    init(_ host: Library, adding folder: LocalPath?, every seconds: Double, log: AccessLog) {
        task = Task.detached {
            repeat {
                await MusicWatch.scan(host, everyBook: seconds > 0, adding: folder, log: log)
                try? await Task.sleep(for: .seconds(min(seconds, 1e9)))
            } while seconds > 0 && !Task.isCancelled
        }
    }

    /// What is left waits for the next start.
    func stop() { task.cancel() }

    /// A file's failure is kept with the book, where an administrator sees it.
    private static func scan(_ host: Library, everyBook: Bool, adding folder: LocalPath?, log: AccessLog) async {
        func reportingFailure(of work: () async throws -> Void) async {
            do { try await work() } catch { if !Task.isCancelled { log.report(Problem(error)) } }
        }
        func run(_ scan: TuneScan) async {
            var scan: TuneScan = scan
            scan.limits = host.options.limits
            scan.isUnattended = true
            await reportingFailure { try await host.scanTunes(scan) }
        }
        await reportingFailure {
            let books: [BookScan] = try await host.followingBooks()
            for book in books where everyBook && !book.paths.isEmpty { await run(TuneScan(book: book.book)) }
            // An empty folder is a mount with nothing in it yet.
            guard let folder, !books.flatMap(\.paths).contains("\(try folder.absolute())/"),
                try !folder.entries().isEmpty
            else {
                return
            }
            await run(TuneScan(book: "music", adding: [folder]))
        }
    }
}

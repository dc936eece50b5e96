import WhistleKit

/// Does a library's jobs apart from its requests, on one thread for each queue.
final class JobRunner: Sendable {
    private let library: Library
    private let log: AccessLog
    private let stopping: Cancellation = Cancellation()
    /// One waiting run is enough, since it does all that there is by then.
    private let pools: [(queue: Job.Queue, pool: WorkPool)] = Job.Queue.allCases.map {
        ($0, WorkPool(width: 1, backlog: 1))
    }

    init(_ library: Library, log: AccessLog) {
        self.library = library
        self.log = log
    }

    var isIdle: Bool { pools.allSatisfy(\.pool.isIdle) }

    @Sendable func wake() {
        for (queue, pool) in pools {
            _ = pool.submit { [self] in
                do {
                    while !stopping.isCancelled, try library.finishNextJobs(in: queue) {}
                } catch {
                    log.report(Problem(error))
                }
            }
        }
    }

    /// Takes no more. What is left waits for the next start.
    func stop() { stopping.cancel() }
}

import Glibc

/// Tells blocking work that nobody wants its result any more.
package final class Cancellation: Sendable {
    private let flag: Locked<Bool> = Locked(false)

    package init() {}

    package var isCancelled: Bool { flag.withLock { $0 } }

    package func cancel() { flag.withLock { $0 = true } }

    package func check() throws {
        if isCancelled { throw Problem.cancelled }
    }

    /// Blocks for a while, or throws as soon as it is cancelled.
    package func sleep(seconds: Double) throws {
        let end: Double = uptime() + seconds
        while case let left = end - uptime(), left > 0 {
            try check()
            usleep(UInt32(min(left, 0.05) * 1e6))
        }
    }
}

extension Problem {
    package static let cancelled: Problem = Problem(
        .cancelled, "Stopped before the end.", hint: "Run it again to finish.")
}

import Dispatch
import Glibc

/// A value behind a lock. Thread Sanitizer understands a pthread mutex, but not `Synchronization.Mutex`.
package final class Locked<Value>: @unchecked Sendable {
    private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
    private var value: Value

    package init(_ value: Value) {
        self.value = value
        pthread_mutex_init(mutex, nil)
    }

    deinit {
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
    }

    package func withLock<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return try body(&value)
    }
}

/// Tells blocking work that nobody wants its result any more.
package final class Cancellation: Sendable {
    private let flag: Locked<Bool> = Locked(false)

    package init() {}

    package var isCancelled: Bool { flag.withLock { $0 } }

    package func cancel() { flag.withLock { $0 = true } }

    package func check() throws {
        if isCancelled { throw Problem(.cancelled, "Stopped before the end.", hint: "Run it again to finish.") }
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

/// Runs blocking work off Swift's cooperative pool, passing on the task's cancellation.
package func offload<Value: Sendable>(_ work: @escaping @Sendable (Cancellation) throws -> Value) async throws -> Value
{
    let cancellation: Cancellation = Cancellation()
    return try await withTaskCancellationHandler {
        try await withCheckedThrowingContinuation { continuation in
            startThread { continuation.resume(with: Result { try work(cancellation) }) }
        }
    } onCancel: {
        cancellation.cancel()
    }
}

/// Runs work that may block. A queue of its own gets a thread at once, where the global queue would wait for a core.
package func startThread(in group: DispatchGroup? = nil, _ work: @escaping @Sendable () -> Void) {
    DispatchQueue(label: "whistle.blocking").async(group: group, execute: work)
}

package let processorCount: Int = max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))

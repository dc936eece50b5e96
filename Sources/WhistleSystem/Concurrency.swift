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

/// Runs work that may block. Dispatch has only a few hundred threads, and a crowd of waiting calls could take them all.
package func startThread(in group: DispatchGroup? = nil, _ work: @escaping @Sendable () -> Void) {
    group?.enter()
    let task: Unmanaged<ThreadTask> = .passRetained(
        ThreadTask {
            work()
            group?.leave()
        })
    var (thread, attributes): (pthread_t, pthread_attr_t) = (pthread_t(), pthread_attr_t())
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
    let entry: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { task in
        task.map { Unmanaged<ThreadTask>.fromOpaque($0).takeRetainedValue() }?.run()
        return nil
    }
    // With no thread to be had, the work waits for one of Dispatch's.
    if pthread_create(&thread, &attributes, entry, task.toOpaque()) != 0 {
        DispatchQueue(label: "whistle.blocking").async(execute: task.takeRetainedValue().run)
    }
}

private final class ThreadTask {
    let run: @Sendable () -> Void

    init(_ run: @escaping @Sendable () -> Void) { self.run = run }
}

package let processorCount: Int = max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))

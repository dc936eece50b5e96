import Dispatch
import Glibc

/// Runs blocking work off Swift's cooperative pool, passing on the task's cancellation.
package func offload<Value: Sendable>(_ work: @escaping @Sendable (Cancellation) throws -> Value) async throws -> Value
{
    let cancellation = Cancellation()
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
    var thread: pthread_t = pthread_t()
    var attributes: pthread_attr_t = pthread_attr_t()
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

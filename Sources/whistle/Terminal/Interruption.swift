import Dispatch
import Glibc
import WhistleKit

/// Lets a command finish tidily after Ctrl-C. A second Ctrl-C ends it at once.
enum Interruption {
    private static let received: Locked<Int32?> = Locked(nil)

    /// Runs `work` in a task that a signal cancels.
    static func cancelling<Value: Sendable>(_ work: @escaping @Sendable () async throws -> Value) async throws -> Value
    {
        let running: Locked<Task<Value, any Error>?> = Locked(nil)
        let sources: [(number: Int32, source: any DispatchSourceSignal)] = [SIGINT, SIGTERM, SIGHUP].compactMap {
            number in
            // One that is already ignored, as under `nohup`, stays so.
            guard unsafeBitCast(signal(number, SIG_IGN), to: Int.self) != unsafeBitCast(SIG_IGN, to: Int.self) else {
                return nil
            }
            let source: any DispatchSourceSignal = DispatchSource.makeSignalSource(signal: number)
            source.setEventHandler {
                endIfInterrupted()
                received.withLock { $0 = number }
                running.withLock { $0?.cancel() }
            }
            source.activate()
            return (number, source)
        }
        defer {
            for (number, source) in sources {
                source.cancel()
                signal(number, SIG_DFL)
            }
        }
        // Only now, so that nothing the work prints can be answered with a signal that is not yet caught.
        let task: Task<Value, any Error> = Task(operation: work)
        running.withLock { $0 = task }
        if received.withLock({ $0 != nil }) { task.cancel() }
        return try await task.value
    }

    /// For a command that a signal ends well.
    static func forget() { received.withLock { $0 = nil } }

    /// Dies of the signal, as a shell expects, so that a loop around the command stops too.
    static func endIfInterrupted() {
        guard let number: Int32 = received.withLock({ $0 }) else { return }
        signal(number, SIG_DFL)
        var signals: sigset_t = sigset_t()
        sigfillset(&signals)
        pthread_sigmask(SIG_UNBLOCK, &signals, nil)
        raise(number)
    }
}

import Dispatch

/// Runs blocking work on a fixed number of threads, so that a flood of one kind cannot take them from another.
package final class WorkPool: Sendable {
    package typealias Work = @Sendable () -> Void

    private struct State {
        var waiting: [Work] = []
        var threads: Int = 0
        /// Threads that are asleep, and that nobody has yet woken.
        var idle: Int = 0
    }

    private static let idleSeconds: Double = 5

    private let width: Int
    private let backlog: Int
    private let state: Locked<State> = Locked(State())
    private let wakeUp: DispatchSemaphore = DispatchSemaphore(value: 0)

    package init(width: Int, backlog: Int) {
        self.width = width
        self.backlog = backlog
    }

    /// Returns false, and drops the work, when too much is already waiting.
    package func submit(_ work: @escaping Work) -> Bool {
        state.withLock { state in
            guard state.waiting.count < backlog else { return false }
            state.waiting.append(work)
            if state.idle > 0 {
                state.idle -= 1
                wakeUp.signal()
            } else if state.threads < width {
                state.threads += 1
                startThread { [self] in while let work: Work = next() { work() } }
            }
            return true
        }
    }

    /// Nil when this thread has been idle long enough to end.
    private func next() -> Work? {
        while true {
            let work: Work? = state.withLock { state in
                guard state.waiting.isEmpty else { return state.waiting.removeFirst() }
                state.idle += 1
                return nil
            }
            if let work { return work }
            guard wakeUp.wait(timeout: .now() + WorkPool.idleSeconds) == .timedOut else { continue }
            let ends: Bool = state.withLock { state in
                // Work may have come between the timeout and the lock.
                guard wakeUp.wait(timeout: .now()) == .timedOut else { return false }
                (state.idle, state.threads) = (state.idle - 1, state.threads - 1)
                return true
            }
            if ends { return nil }
        }
    }
}

import Dispatch

/// Runs blocking work on a fixed number of threads, so that a flood of one kind cannot take them from another.
package final class WorkPool: Sendable {
    package typealias Work = @Sendable () -> Void

    private struct State {
        var waiting: [Work] = []
        var running: Int = 0
    }

    private let width: Int
    private let backlog: Int
    private let state: Locked<State> = Locked(State())

    package init(width: Int, backlog: Int) {
        self.width = width
        self.backlog = backlog
    }

    /// Returns false, and drops the work, when too much is already waiting.
    package func submit(_ work: @escaping Work) -> Bool {
        let (isAccepted, needsThread): (Bool, Bool) = state.withLock { state in
            guard state.waiting.count < backlog else { return (false, false) }
            state.waiting.append(work)
            guard state.running < width else { return (true, false) }
            state.running += 1
            return (true, true)
        }
        if needsThread { startThread { [self] in while let work: Work = next() { work() } } }
        return isAccepted
    }

    private func next() -> Work? {
        state.withLock { state in
            guard state.waiting.isEmpty else { return state.waiting.removeFirst() }
            state.running -= 1
            return nil
        }
    }
}

/// Does something again and again, never twice at once, until it is stopped or this value goes.
package final class Ticker: @unchecked Sendable {
    private let queue: DispatchQueue = DispatchQueue(label: "whistle.ticker")
    private let timer: any DispatchSourceTimer

    package init(every seconds: Double, _ tick: @escaping @Sendable () -> Void) {
        timer = DispatchSource.makeTimerSource(queue: queue)
        timer.schedule(deadline: .now(), repeating: seconds)
        timer.setEventHandler(handler: tick)
        timer.activate()
    }

    deinit { timer.cancel() }

    /// Waits for a tick that is under way.
    package func stop() {
        timer.cancel()
        queue.sync {}
    }
}

/// Seconds on a clock that never jumps.
package func uptime() -> Double { Double(DispatchTime.now().uptimeNanoseconds) / 1e9 }

import Dispatch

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

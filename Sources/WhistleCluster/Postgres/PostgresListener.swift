import WhistleSystem

/// Counts notifications on a thread of its own, until this value goes.
/// They must be read even when nobody wants them, or they block their session, and in the end every writer.
final class PostgresListener: Sendable {
    private struct State {
        var isStarted: Bool = false
        var isListening: Bool = false
        var count: Int = 0
    }

    private let connect: @Sendable () throws -> PostgresConnection
    private let state: Locked<State> = Locked(State())
    private let end: Cancellation = Cancellation()

    init(connect: @escaping @Sendable () throws -> PostgresConnection) { self.connect = connect }

    deinit { end.cancel() }

    /// Nil while it is not listening. The first call starts it, and none waits.
    var count: Int? {
        state.withLock { current in
            if !current.isStarted { start() }
            current.isStarted = true
            return current.isListening ? current.count : nil
        }
    }

    private func start() {
        startThread { [connect, state, end] in
            while !end.isCancelled {
                // Whoever gets nil asks the database itself, and meets the error there.
                try? PostgresListener.listen(on: connect(), state: state, until: end)
                state.withLock { $0.isListening = false }
                try? end.sleep(seconds: 1)
            }
        }
    }

    private static func listen(on connection: PostgresConnection, state: Locked<State>, until end: Cancellation) throws
    {
        try connection.run(script: "LISTEN whistle")
        state.withLock { state in
            // Some may have been missed meanwhile.
            state.count += 1
            state.isListening = true
        }
        while !end.isCancelled {
            let news: Int = try connection.takeNotifications(within: 1)
            state.withLock { $0.count += news }
        }
    }
}

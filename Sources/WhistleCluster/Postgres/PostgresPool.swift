import Dispatch
import Glibc
import WhistleSystem

/// Lends connections with a transaction begun, and mends itself after an outage.
final class PostgresPool: Sendable {
    private struct State {
        var idle: [PostgresConnection] = []
        /// While the server is away, callers are told so at once, and one thread waits for it on behalf of them all.
        var outage: PostgresFailure?
    }

    static let mostConnections: Int = max(16, 4 * processorCount)

    private let connect: @Sendable () throws -> PostgresConnection
    private let state: Locked<State>
    private let vacancies: DispatchSemaphore = DispatchSemaphore(value: 0)

    init(first: PostgresConnection, connect: @escaping @Sendable () throws -> PostgresConnection) {
        self.connect = connect
        state = Locked(State(idle: [first]))
        for _ in 0..<PostgresPool.mostConnections { vacancies.signal() }
    }

    /// Commits when `body` returns. `opening` is the SQL that starts the transaction.
    func transaction<Result>(_ opening: String, _ body: (PostgresConnection) throws -> Result) throws -> Result {
        guard vacancies.wait(timeout: .now() + 10) == .success else {
            throw PostgresFailure(state: "", message: "every connection is in use.")
        }
        defer { vacancies.signal() }
        let connection: PostgresConnection = try begun(opening)
        defer { if connection.isReusable { state.withLock { $0.idle.append(connection) } } }
        do {
            let result: Result = try body(connection)
            try connection.run(script: "COMMIT")
            return result
        } catch let failure as PostgresFailure where failure.isSilence {
            throw noting(outage: failure)
        } catch {
            // The first error is the one to report, and a connection that cannot roll back is dropped.
            try? connection.run(script: "ROLLBACK")
            throw error
        }
    }

    /// A pooled connection may have died with its server, which shows only when it is used.
    private func begun(_ opening: String) throws -> PostgresConnection {
        while let old: PostgresConnection = state.withLock({ $0.idle.popLast() }) {
            do {
                try old.begin(opening)
                return old
            } catch let failure as PostgresFailure where failure.isOutage {
                if failure.isSilence { throw noting(outage: failure) }
            }
        }
        if let outage: PostgresFailure = state.withLock({ $0.outage }) { throw outage }
        do {
            let new: PostgresConnection = try connect()
            try new.begin(opening)
            return new
        } catch let failure as PostgresFailure where failure.isOutage {
            throw noting(outage: failure)
        }
    }

    private func noting(outage failure: PostgresFailure) -> PostgresFailure {
        state.withLock { state in
            // Each would cost its next user the same wait.
            if failure.isSilence { state.idle = [] }
            if state.outage == nil {
                startThread { [weak self] in
                    while self?.reconnect() == false { usleep(500_000) }
                }
            }
            state.outage = failure
        }
        return failure
    }

    /// Returns whether the outage is over.
    private func reconnect() -> Bool {
        do {
            let connection: PostgresConnection = try connect()
            state.withLock { state in
                if state.idle.isEmpty { state.idle = [connection] }
                state.outage = nil
            }
            return true
        } catch {
            state.withLock { $0.outage = error as? PostgresFailure ?? $0.outage }
            return false
        }
    }
}

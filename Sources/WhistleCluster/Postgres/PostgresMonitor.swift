import WhistleStorage
import WhistleSystem

/// Tells a server that is working on a long statement from one that has stopped, by asking it over a new connection.
final class PostgresMonitor: Sendable {
    enum Finding {
        /// Nothing shows that the statement is lost.
        case working
        /// The session has no statement in hand, so either its answer is on the way or there will be none.
        case idle
        case silent
    }

    private struct Survey {
        let server: [String]
        let startedAt: Double
        let endedAt: Double
        /// Their process IDs. Nil when the server did not answer.
        let idleSessions: Set<Int>?
    }

    /// How long a connection may be silent before the server is asked why.
    static let quietSeconds: Double = 3

    /// Held during a survey, so that a crowd of waiting statements makes only one.
    private let latest: Locked<Survey?> = Locked(nil)

    /// `session` is nil behind a pooler, which hides it.
    func examine(session: Int?, on server: PostgresAddress, quietSince: Double) -> Finding {
        let survey: Survey = latest.withLock { latest in
            if let latest, latest.server == server.identity, uptime() - latest.endedAt < 1 { return latest }
            let start: Double = uptime()
            let idle: Set<Int>? = PostgresMonitor.idleSessions(on: server)
            let survey = Survey(
                server: server.identity, startedAt: start, endedAt: uptime(), idleSessions: idle)
            latest = survey
            return survey
        }
        guard let idle: Set<Int> = survey.idleSessions else { return .silent }
        // An older survey may have seen the session before the statement reached it.
        guard let session, survey.startedAt > quietSince + 1 else { return .working }
        return idle.contains(session) ? .idle : .working
    }

    private static func idleSessions(on server: PostgresAddress) -> Set<Int>? {
        guard server.answers() else { return nil }
        do {
            let connection = try PostgresConnection(server, monitor: nil)
            return Set(try connection.values("SELECT pid FROM pg_stat_activity WHERE state LIKE 'idle%'"))
        } catch {
            // A server that refuses is alive. A pooler answers for one that is not, until it is sent a statement.
            return (error as? PostgresFailure)?.isSilence == true ? nil : []
        }
    }
}

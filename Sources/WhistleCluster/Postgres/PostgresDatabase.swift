import Dispatch
import Glibc
import WhistleStorage
import WhistleSystem

/// A PostgreSQL database that any number of machines share, through a pool of connections that mends itself.
package final class PostgresDatabase: Database {
    private struct Pool {
        var idle: [PostgresConnection] = []
        /// While the server is away, callers are told so at once instead of each waiting to connect.
        var outage: (failure: PostgresFailure, until: Double)?
    }

    package let name: String
    private let url: String
    private let migrations: [Migration]
    private let pool: Locked<Pool>
    private let vacancies: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let listener: Locked<(connection: PostgresConnection?, count: Int, retryAt: Double)> = Locked((nil, 0, 0))

    package static let mostConnections: Int = max(16, 4 * processorCount)

    /// Connects, and brings the schema up to date.
    package init(_ url: String, migrations: [Migration]) throws {
        let first: PostgresConnection = try PostgresDatabase.translating { try PostgresConnection(url) }
        (self.url, self.migrations, name, pool) = (url, migrations, first.name, Locked(Pool(idle: [first])))
        for _ in 0..<PostgresDatabase.mostConnections { vacancies.signal() }
        try PostgresDatabase.translating(migrate)
    }

    package var version: DatabaseVersion? { nil }
    package var writesOneAtATime: Bool { false }

    /// From a connection that only listens, so asking costs no query.
    package var changeHint: DatabaseVersion? {
        listener.withLock { listener in
            if listener.connection == nil, uptime() > listener.retryAt {
                // Whoever gets nil asks the database itself, and meets the error there.
                listener.connection = try? PostgresConnection(url)
                if (try? listener.connection?.run(script: "LISTEN whistle")) == nil { listener.connection = nil }
                (listener.count, listener.retryAt) = (listener.count + 1, uptime() + 1)
            }
            guard let news: Int = listener.connection?.takeNotifications() else {
                listener.connection = nil
                return nil
            }
            listener.count += news
            return DatabaseVersion(count: listener.count)
        }
    }

    package func read<Result>(_ body: (any Transaction) throws -> Result) throws -> Result {
        try PostgresDatabase.translating { try transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", body) }
    }

    /// Every write shares a lock on one table. One that keeps losing takes it alone, and then cannot lose.
    package func write<Result>(_ body: (any Transaction) throws -> Result) throws -> Result {
        try PostgresDatabase.translating {
            var attempt: Int = 0
            while true {
                attempt += 1
                do {
                    return try transaction(
                        "BEGIN ISOLATION LEVEL SERIALIZABLE; LOCK migration IN \(attempt > 3 ? "EXCLUSIVE" : "ROW SHARE") MODE",
                        body)
                } catch let failure as PostgresFailure where failure.isConflict && attempt < 6 {
                    usleep(.random(in: 0...1000 << UInt32(attempt)))
                }
            }
        }
    }

    /// PostgreSQL keeps its own constraints, and has its own tools for its files.
    package func findDamage() throws -> [String] { [] }

    package func copy(to path: LocalPath, layout: RowCopy) throws {
        let target: SQLiteDatabase = try SQLiteDatabase(path, migrations: migrations)
        try read { source in try target.write { try layout.copy(from: source, to: $0) } }
        try target.checkpoint()
    }

    /// Under a lock, so that servers can start together.
    private func migrate() throws {
        func pending(_ transaction: any Transaction) throws -> [Migration] {
            guard
                try transaction.count(
                    "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'migration'")
                    > 0
            else { return migrations }
            return try Migration.pending(migrations, after: Set(transaction.values("SELECT name FROM migration")))
        }
        if try read(pending).isEmpty { return }
        try transaction(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(hashtext(current_schema()), 0)"
        ) { connection in
            guard try connection.value("SHOW server_encoding") == "UTF8" else {
                throw Problem(
                    .invalidInput, "The database \(name) does not hold UTF-8.",
                    hint: "Make one with `createdb --encoding UTF8 --template template0`.")
            }
            let steps: [Migration] = try pending(connection)
            try connection.run(
                script: "CREATE TABLE IF NOT EXISTS migration (name TEXT PRIMARY KEY); LOCK migration IN EXCLUSIVE MODE"
            )
            for step in steps {
                if !step.postgres.isEmpty { try connection.run(script: step.postgres) }
                try connection.run("INSERT INTO migration (name) VALUES (\(step.name))")
            }
        }
    }

    private func transaction<Result>(_ begin: String, _ body: (PostgresConnection) throws -> Result) throws -> Result {
        guard vacancies.wait(timeout: .now() + 10) == .success else {
            throw PostgresFailure(state: "", message: "every connection is in use.")
        }
        defer { vacancies.signal() }
        let connection: PostgresConnection = try begun(begin)
        defer { if connection.isReusable { pool.withLock { $0.idle.append(connection) } } }
        do {
            let result: Result = try body(connection)
            try connection.run(script: "COMMIT")
            return result
        } catch {
            // The first error is the one to report, and a connection that cannot roll back is dropped.
            try? connection.run(script: "ROLLBACK")
            throw error
        }
    }

    /// A pooled connection may have died with its server, which shows only when it is used.
    private func begun(_ begin: String) throws -> PostgresConnection {
        while let old: PostgresConnection = pool.withLock({ $0.idle.popLast() }) {
            do { try old.run(script: begin) } catch let failure as PostgresFailure where failure.isOutage { continue }
            return old
        }
        if let outage = pool.withLock({ $0.outage }), uptime() < outage.until { throw outage.failure }
        do {
            let new: PostgresConnection = try PostgresConnection(url)
            try new.run(script: begin)
            return new
        } catch let failure as PostgresFailure where failure.isOutage {
            pool.withLock { $0.outage = (failure, uptime() + 0.5) }
            throw failure
        }
    }

    private static func translating<Value>(_ work: () throws -> Value) throws -> Value {
        do { return try work() } catch let failure as PostgresFailure { throw failure.problem }
    }
}

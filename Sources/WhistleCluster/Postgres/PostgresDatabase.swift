import Glibc
import WhistleStorage
import WhistleSystem

/// A PostgreSQL database that any number of machines share.
package final class PostgresDatabase: Database {
    package let name: String
    private let migrations: [Migration]
    private let pool: PostgresPool
    /// Nil behind a pooler, which may lose notifications.
    private let listener: PostgresListener?

    /// Connects, and brings the schema up to date.
    package init(_ url: String, migrations: [Migration], upgradeCopy: UpgradeCopy? = nil) throws {
        let address = try PostgresAddress(url)
        let monitor = PostgresMonitor()
        let connect: @Sendable () throws -> PostgresConnection = { try PostgresConnection(address, monitor: monitor) }
        let first: PostgresConnection = try PostgresDatabase.translating(connect)
        self.migrations = migrations
        name = first.name
        pool = PostgresPool(first: first, connect: connect)
        listener = first.session == nil ? nil : PostgresListener(connect: connect)
        try PostgresDatabase.translating { try migrate(keeping: upgradeCopy) }
    }

    package var version: DatabaseVersion? { nil }
    package var writesOneAtATime: Bool { false }

    package var changeHint: DatabaseVersion? { listener?.count.map(DatabaseVersion.init(count:)) }

    package func read<Result>(_ body: (any Transaction) throws -> Result) throws -> Result {
        try PostgresDatabase.translating {
            try pool.transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", body)
        }
    }

    /// Every write shares a lock on one table. One that keeps losing takes it alone, and then cannot lose.
    package func write<Result>(_ body: (any Transaction) throws -> Result) throws -> Result {
        try PostgresDatabase.translating {
            var attempt: Int = 0
            while true {
                attempt += 1
                do {
                    return try pool.transaction(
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
        let target = try SQLiteDatabase(path, migrations: migrations)
        try read { source in try target.write { try layout.copy(from: source, to: $0) } }
        try target.checkpoint()
    }

    /// Under a lock, so that servers can start together.
    private func migrate(keeping copy: UpgradeCopy?) throws {
        func pending(_ transaction: any Transaction) throws -> [Migration] {
            guard
                try transaction.count(
                    "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'migration'")
                    > 0
            else { return migrations }
            return try Migration.pending(migrations, after: Set(transaction.values("SELECT name FROM migration")))
        }
        if try read(pending).isEmpty { return }
        try pool.transaction(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(hashtext(current_schema()), 0)"
        ) { connection in
            guard try connection.value("SHOW server_encoding") == "UTF8" else {
                throw Problem(
                    .invalidInput, "The database \(name) does not hold UTF-8.",
                    advice: "Make one with \(command: "createdb --encoding UTF8 --template template0").")
            }
            let steps: [Migration] = try pending(connection)
            try connection.run(
                script: "CREATE TABLE IF NOT EXISTS migration (name TEXT PRIMARY KEY); LOCK migration IN EXCLUSIVE MODE"
            )
            if !steps.isEmpty, steps.count < migrations.count {
                try copy?.write(from: connection, after: migrations.dropLast(steps.count))
            }
            for step in steps {
                if !step.postgres.isEmpty { try connection.run(script: step.postgres) }
                try connection.run("INSERT INTO migration (name) VALUES (\(step.name))")
            }
        }
    }

    private static func translating<Value>(_ work: () throws -> Value) throws -> Value {
        do { return try work() } catch let failure as PostgresFailure { throw failure.problem }
    }
}

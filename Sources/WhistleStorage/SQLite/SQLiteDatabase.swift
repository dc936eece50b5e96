import CSQLite
import WhistleSystem

/// A SQLite file in WAL mode: one writer beside any number of readers, in any number of processes.
package final class SQLiteDatabase: Database {
    /// Nil for a database in memory.
    private let path: LocalPath?
    private let writer: Locked<SQLiteConnection>
    private let walIndex: UInt?
    /// Those of the file and its log, when it was opened.
    private let identities: [FileStatus.Identity?]
    private let overwriteWatch: OverwriteWatch = OverwriteWatch()
    private let reserve: Reserve?
    private let idleReaders: Locked<[SQLiteConnection]> = Locked([])
    private static let mostIdleReaders: Int = 32

    /// Opens or creates the file, and brings its schema up to date.
    /// Two processes creating one file can fail despite the busy timeout, so the caller holds a lock.
    package init(_ path: LocalPath?, migrations: [Migration], reserve: Reserve? = nil, upgradeCopy: UpgradeCopy? = nil)
        throws
    {
        // From the root, since SQLite would read a path that starts with "file:" as a URI.
        let path: LocalPath? = try path?.absolute()
        func open() throws -> SQLiteConnection {
            try path?.makeFile()
            let connection = try SQLiteConnection(path ?? ":memory:", creating: true)
            if case let pending = try SQLiteDatabase.pending(migrations, in: connection).count, pending > 0,
                pending < migrations.count
            {
                try upgradeCopy?.write { try connection.execute("VACUUM INTO CAST(\($0.bytes) AS TEXT)") }
            }
            try SQLiteDatabase.migrate(connection, through: migrations)
            return connection
        }
        let connection: SQLiteConnection = try reserve?.spentIfNeeded(on: open) ?? open()
        self.path = path
        self.reserve = reserve
        writer = Locked(connection)
        walIndex = try connection.walIndex()
        identities = try SQLiteDatabase.identities(at: path)
        reserve?.holdIfThereIsRoom()
        try requireUnmoved()
    }

    private static func identities(at path: LocalPath?) throws -> [FileStatus.Identity?] {
        try path.map { try [$0, LocalPath(bytes: $0.bytes + "-wal".utf8)].map { try $0.status()?.identity } } ?? []
    }

    /// SQLite would go on with files that nobody will open again, or mix them with those now in their place.
    private func requireUnmoved() throws {
        guard try SQLiteDatabase.identities(at: path) == identities else { throw Problem.moved(name) }
        if let path, let walIndex { try overwriteWatch.check(path, walIndex: walIndex) }
    }

    /// SQLite's "WAL-mode File Format" gives the header: bytes 8 to 39 hold a count of commits, the log's length, its
    /// last checksum and its salts. A commit rewrites them before it returns. `PRAGMA data_version` would say the
    /// same, but takes the locks that this is here to save.
    package var version: DatabaseVersion? {
        walIndex.flatMap(UnsafeRawPointer.init(bitPattern:)).map {
            DatabaseVersion(words: $0.loadUnaligned(fromByteOffset: 8, as: SIMD4<UInt64>.self))
        }
    }

    package var changeHint: DatabaseVersion? { version }
    package var writesOneAtATime: Bool { true }
    package var name: String { path?.description ?? "memory" }

    private static func migrate(_ connection: SQLiteConnection, through migrations: [Migration]) throws {
        let isCurrent: Bool = try SQLiteDatabase.pending(migrations, in: connection).isEmpty
        // A copy does not inherit the mode.
        try connection.run(script: "PRAGMA journal_mode = WAL")
        if isCurrent { return }
        try connection.transaction("BEGIN IMMEDIATE") { _ in
            try connection.run(script: "CREATE TABLE IF NOT EXISTS migration (name TEXT PRIMARY KEY) STRICT")
            for migration in try SQLiteDatabase.pending(migrations, in: connection) {
                try connection.run(script: migration.sqlite)
                try connection.execute("INSERT INTO migration (name) VALUES (\(migration.name))")
            }
        }
    }

    /// Stops SQLite from counting its memory, under one lock that every thread then queues for.
    /// It is for a whole process, so a program calls it, and only before any database is open.
    package static func prepareForManyThreads() { whistle_sqlite_stop_counting_memory() }

    package func read<Result>(_ body: (any Transaction) throws -> Result) throws -> Result {
        guard let path else { return try writer.withLock { try $0.transaction("BEGIN", body) } }
        try requireUnmoved()
        let reader: SQLiteConnection = try idleReaders.withLock { $0.popLast() } ?? SQLiteDatabase.reader(of: path)
        defer { idleReaders.withLock { if $0.count < SQLiteDatabase.mostIdleReaders { $0.append(reader) } } }
        return try reader.transaction("BEGIN", body)
    }

    package func write<Result>(_ body: (any Transaction) throws -> Result) throws -> Result {
        func attempt() throws -> Result {
            try requireUnmoved()
            return try writer.withLock { connection in
                try connection.transaction("BEGIN IMMEDIATE") { transaction in
                    let result: Result = try body(transaction)
                    try requireUnmoved()
                    return result
                }
            }
        }
        guard let reserve else { return try attempt() }
        return try reserve.spentIfNeeded(on: attempt)
    }

    package func findDamage() throws -> [String] {
        try read { transaction in
            let structure: [String] = try transaction.values("PRAGMA integrity_check(20)")
            let orphans: [String] = try transaction.values("SELECT DISTINCT \"table\" FROM pragma_foreign_key_check")
            return structure.filter { $0 != "ok" } + orphans.map { "Rows of '\($0)' point at records that are gone." }
        }
    }

    package func copy(to target: LocalPath, layout: RowCopy) throws {
        guard let path else { throw Problem(.noLibrary, "There is no library to copy.", hint: "Check the path.") }
        try SQLiteConnection(path, creating: false).execute("VACUUM INTO CAST(\(target.absolute().bytes) AS TEXT)")
    }

    /// Moves all that is committed into the one file, so that it can be moved without its log.
    /// It gives readers a minute to finish.
    package func checkpoint() throws { try settle(within: 60) }

    @discardableResult
    package func settle(within seconds: Double) throws -> Bool {
        let deadline: Double = uptime() + seconds
        try requireUnmoved()
        while true {
            let isDone: Bool = try writer.withLock { try $0.checkpoint() }
            // Even an unfinished checkpoint writes to the file, so the overwrite watch must look again.
            try requireUnmoved()
            if isDone || uptime() >= deadline { return isDone }
            try Cancellation().sleep(seconds: 0.02)
        }
    }

    package func rewrite() throws {
        try requireUnmoved()
        try writer.withLock { try $0.run(script: "VACUUM") }
    }

    private static func reader(of path: LocalPath) throws -> SQLiteConnection {
        let connection = try SQLiteConnection(path, creating: false)
        try connection.run(script: "PRAGMA query_only = ON")
        return connection
    }

    private static func pending(_ migrations: [Migration], in connection: SQLiteConnection) throws -> [Migration] {
        guard try connection.exists("SELECT 1 FROM sqlite_schema WHERE name = 'migration'") else { return migrations }
        return try Migration.pending(migrations, after: Set(connection.values("SELECT name FROM migration")))
    }
}

extension Problem {
    package static func moved(_ name: String) -> Problem {
        Problem(
            .busy, "'\(name)' has been moved, removed or replaced while it was in use.",
            hint: "Nothing more is saved there. Start Whistle again, on the library that you mean.")
    }
}

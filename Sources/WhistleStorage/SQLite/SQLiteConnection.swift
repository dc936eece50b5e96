import CSQLite
import Glibc
import WhistleSystem

/// One connection, used by one thread at a time.
final class SQLiteConnection: Transaction {
    private struct Statement {
        let handle: OpaquePointer
        let columns: ColumnNames
    }

    private let handle: OpaquePointer?
    private let name: String
    private var statements: [String: Statement] = [:]
    private var statementSeconds: Double = .infinity
    private var deadline: Double = .infinity
    private static let mostStatements: Int = 256
    private static let patienceMilliseconds: Int32 = 60_000
    private static let copyValue: sqlite3_destructor_type = unsafeBitCast(-1, to: sqlite3_destructor_type.self)

    init(_ path: LocalPath, creating: Bool) throws {
        var opened: OpaquePointer?
        let flags: Int32 = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (creating ? SQLITE_OPEN_CREATE : 0)
        let result: Int32 = sqlite3_open_v2(path.cString, &opened, flags, nil)
        handle = opened
        name = path.description
        try check(result)
        sqlite3_busy_timeout(handle, SQLiteConnection.patienceMilliseconds)
        sqlite3_progress_handler(
            handle, 100_000,
            { this in
                let deadline: Double? = this.map {
                    Unmanaged<SQLiteConnection>.fromOpaque($0).takeUnretainedValue().deadline
                }
                return uptime() > deadline ?? .infinity ? 1 : 0
            }, Unmanaged.passUnretained(self).toOpaque())
        // In WAL mode, only FULL makes a commit survive a power cut.
        try run(script: "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
    }

    deinit {
        forgetStatements()
        sqlite3_close_v2(handle)
    }

    /// The address of the WAL index's header, which stays mapped while this connection is open.
    func walIndex() throws -> UInt? {
        _ = try rows("SELECT 1 FROM sqlite_schema LIMIT 1")
        guard try value("PRAGMA journal_mode") == "wal" else { return nil }
        return whistle_sqlite_wal_index(handle).map(UInt.init(bitPattern:))
    }

    func run(script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

    /// Empties the log, and returns false at once if others are using it. Waiting here would hold up every writer.
    func checkpoint() throws -> Bool {
        sqlite3_busy_timeout(handle, 0)
        defer { sqlite3_busy_timeout(handle, SQLiteConnection.patienceMilliseconds) }
        return try count("PRAGMA wal_checkpoint(TRUNCATE)") == 0
    }

    func limitStatements(toSeconds seconds: Double) { statementSeconds = seconds }

    func transaction<Result>(_ begin: SQL, _ body: (any Transaction) throws -> Result) throws -> Result {
        try execute(begin)
        defer { statementSeconds = .infinity }
        do {
            let result: Result = try body(self)
            try execute("COMMIT")
            return result
        } catch {
            // After some failures SQLite has rolled back already, and the first error is the one to report.
            sqlite3_exec(handle, "ROLLBACK", nil, nil, nil)
            throw error
        }
    }

    func rows(_ sql: SQL, mostBytes: Int) throws -> (rows: [Row], isCut: Bool) {
        let statement: Statement = try prepared(sql.text)
        deadline = uptime() + statementSeconds
        defer {
            sqlite3_reset(statement.handle)
            deadline = .infinity
        }
        for (index, value) in sql.parameters.enumerated() {
            try bind(value, at: Int32(index + 1), in: statement.handle)
        }
        var rows: [Row] = []
        var bytes: Int = 0
        while case let result = sqlite3_step(statement.handle), result != SQLITE_DONE {
            if result != SQLITE_ROW { try check(result) }
            let values: [SQLValue] = (0..<sqlite3_column_count(statement.handle)).map {
                column($0, of: statement.handle)
            }
            rows.append(Row(columns: statement.columns, values: values))
            bytes += rows[rows.count - 1].textBytes
            if bytes > mostBytes, rows.count > 1 { return (rows, true) }
        }
        return (rows, false)
    }

    @discardableResult
    func execute(_ sql: SQL) throws -> Int {
        _ = try rows(sql)
        return Int(sqlite3_changes(handle))
    }

    func setWords(_ words: [String], for key: Int, in index: TextIndex) throws {
        try execute("DELETE FROM \(index.table) WHERE rowid = \(key)")
        if words.isEmpty { return }
        try execute("INSERT INTO \(index.table) (rowid, words) VALUES (\(key), \(TextIndex.text(of: words)))")
    }

    func keys(in index: TextIndex, matching groups: [[String]]) -> SQL {
        let query: String = groups.map { prefixes in
            "(" + prefixes.map { "\"\(TextIndex.shortened($0).filter { $0 != "\"" })\"*" }.joined(separator: " OR ")
                + ")"
        }.joined(separator: " AND ")
        return "SELECT rowid FROM \(index.table) WHERE \(index.table) MATCH \(query)"
    }

    func dropDeletedWords(from index: TextIndex) throws {
        try execute("INSERT INTO \(index.table) (\(index.table)) VALUES ('optimize')")
    }

    /// There is only ever one.
    func excludeOtherWriters() {}

    /// One writer at a time is in order already.
    func takeTurnToCommit() {}

    func deferForeignKeys() throws { try run(script: "PRAGMA defer_foreign_keys = ON") }

    func lastNumber(in table: String) throws -> Int {
        try count("SELECT seq FROM sqlite_sequence WHERE name = \(table)")
    }

    func setLastNumber(_ number: Int, in table: String) throws {
        try execute("DELETE FROM sqlite_sequence WHERE name = \(table)")
        try execute(
            "INSERT INTO sqlite_sequence SELECT name, \(number) FROM sqlite_schema WHERE name = \(table) AND sql LIKE '%AUTOINCREMENT%'"
        )
    }

    func finishLoading(_ tables: [String]) {}

    private func prepared(_ text: String) throws -> Statement {
        if let known: Statement = statements[text] { return known }
        if statements.count >= SQLiteConnection.mostStatements { forgetStatements() }
        var made: OpaquePointer?
        try check(sqlite3_prepare_v2(handle, text, -1, &made, nil))
        guard let made else { throw Problem(.system, "An empty statement was run.", hint: "Please report this.") }
        let names: [String] = (0..<sqlite3_column_count(made)).map { String(cString: sqlite3_column_name(made, $0)) }
        let statement = Statement(handle: made, columns: ColumnNames(names))
        statements[text] = statement
        return statement
    }

    private func forgetStatements() {
        for statement in statements.values { sqlite3_finalize(statement.handle) }
        statements = [:]
    }

    private func bind(_ value: SQLValue, at index: Int32, in statement: OpaquePointer) throws {
        let copy: sqlite3_destructor_type = SQLiteConnection.copyValue
        switch value {
        case .null: try check(sqlite3_bind_null(statement, index))
        case .integer(let number): try check(sqlite3_bind_int64(statement, index, Int64(number)))
        case .text(let text):
            try check(sqlite3_bind_text64(statement, index, text, UInt64(text.utf8.count), copy, UInt8(SQLITE_UTF8)))
        case .bytes(let bytes): try check(sqlite3_bind_blob64(statement, index, bytes, UInt64(bytes.count), copy))
        }
    }

    private func column(_ index: Int32, of statement: OpaquePointer) -> SQLValue {
        // One call on the statement, and the rest on the value, which is safe while no other thread has the connection.
        let value: OpaquePointer? = sqlite3_column_value(statement, index)
        let type: Int32 = sqlite3_value_type(value)
        if type == SQLITE_NULL { return .null }
        if type == SQLITE_INTEGER { return .integer(Int(sqlite3_value_int64(value))) }
        let start: UnsafeRawPointer? = sqlite3_value_blob(value)
        let bytes: UnsafeRawBufferPointer = .init(start: start, count: Int(sqlite3_value_bytes(value)))
        return type == SQLITE_BLOB ? .bytes(Array(bytes)) : .text(String(decoding: bytes, as: UTF8.self))
    }

    private func check(_ result: Int32) throws {
        if result == SQLITE_OK { return }
        let message: String = "Cannot use the database '\(name)': \(String(cString: sqlite3_errmsg(handle)))."
        // Only a write to a page is reported as a full disk. Making a file or growing the WAL's index is not.
        let lacksRoom: Bool =
            [SQLITE_IOERR, SQLITE_CANTOPEN].contains(result) && [ENOSPC, EDQUOT].contains(sqlite3_system_errno(handle))
        switch lacksRoom ? SQLITE_FULL : result {
        case SQLITE_FULL:
            throw Problem(.diskFull, message, hint: "Free some space on that disk, then try again.")
        case SQLITE_BUSY, SQLITE_LOCKED:
            throw Problem(.busy, message, hint: "Another program has held it for a minute. Try again when it is done.")
        case SQLITE_INTERRUPT:
            throw Problem(
                .busy, "A query of '\(name)' took longer than \(TimeSpan.text(statementSeconds)).", hint: "Try again.")
        case SQLITE_CORRUPT, SQLITE_NOTADB:
            throw Problem(
                .damaged, message,
                advice:
                    """
                    Bring back a backup with \(command: "whistle restore"), \
                    or salvage it with \(command: "sqlite3 FILE .recover"). The recordings are untouched.
                    """
            )
        default:
            throw Problem(.system, message, hint: "Check the folder's permissions and the free space on its disk.")
        }
    }
}

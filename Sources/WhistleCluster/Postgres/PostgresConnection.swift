import CPostgres
import Glibc
import WhistleStorage
import WhistleSystem

/// What PostgreSQL or libpq said went wrong.
struct PostgresFailure: Error {
    /// The SQLSTATE; empty when the connection itself failed.
    let state: String
    let message: String

    /// Whether the same transaction may well succeed if it is run again. A race can show as a broken constraint too.
    var isConflict: Bool { ["40001", "40P01", "23505", "23503"].contains(state) }
    var isOutage: Bool { state.isEmpty || ["08", "57", "25", "53"].contains(state.prefix(2)) && state != "53100" }

    var problem: Problem {
        let said: String = "PostgreSQL: \(message.lines.first ?? "")"
        if isOutage || state.hasPrefix("40") || state == "55P03" {
            return Problem(.busy, said, hint: "Check WHISTLE_DATABASE and its server, then try again.")
        }
        if state == "53100" { return Problem(.diskFull, said, hint: "Free some space on the database's disk.") }
        if state == "54000" {
            return Problem(
                .limitExceeded, "A title or a name is too long for the database's index.", hint: "Shorten it.")
        }
        return Problem(.system, said, hint: "Check that the role in WHISTLE_DATABASE may create and change tables.")
    }
}

/// One connection, used by one thread at a time.
final class PostgresConnection: @unchecked Sendable {
    private nonisolated(unsafe) static let library: UnsafePointer<whistle_pq>? = whistle_load_pq()
    private static let mostStatements: Int = 400

    private let pq: whistle_pq
    private let handle: OpaquePointer?
    /// The names of the prepared statements, by their text.
    private var statements: [String: String] = [:]

    init(_ url: String) throws {
        guard let pq: whistle_pq = PostgresConnection.library?.pointee else {
            throw Problem(
                .missingProgram, "WHISTLE_DATABASE needs libpq, which is not installed.", hint: "Install libpq5.")
        }
        // libpq's own message would repeat the address, with its password.
        let login: Substring = url.prefix { $0 != "?" }.drop { $0 != "/" }.dropFirst(2)
        // It would also take a password's unescaped end for the host, and name that.
        let isAmbiguous: Bool = login.lastIndex(of: "@").map { login[..<$0].contains { "@/".contains($0) } } ?? false
        guard !isAmbiguous, let parsed = pq.PQconninfoParse(url, nil) else {
            throw Problem(
                .invalidInput, "WHISTLE_DATABASE is not an address that libpq can read.",
                hint: "Write it as postgresql://USER:PASSWORD@HOST/NAME. In a password, write / as %2F and @ as %40.")
        }
        pq.PQconninfoFree(parsed)
        // The address comes after the defaults, and so overrides them. They turn a vanished server into an error.
        let options: KeyValuePairs<String, String> = [
            "connect_timeout": "4", "tcp_user_timeout": "10000", "keepalives_idle": "5", "keepalives_interval": "2",
            "application_name": "whistle", "dbname": url, "client_encoding": "UTF8",
        ]
        let (keys, values): ([UnsafePointer<CChar>?], [UnsafePointer<CChar>?]) = (
            options.map { UnsafePointer(strdup($0.key)) }, options.map { UnsafePointer(strdup($0.value)) }
        )
        defer { for text in keys + values { free(UnsafeMutablePointer(mutating: text)) } }
        (self.pq, handle) = (pq, pq.PQconnectdbParams(keys + [nil], values + [nil], 1))
        guard pq.PQstatus(handle) == CONNECTION_OK else { throw lostConnection }
        _ = pq.PQsetNoticeProcessor(handle, { _, _ in }, nil)
        // What is acknowledged must survive a power cut, whatever the server's default.
        try run(
            script: """
                SET jit = off; SET lock_timeout = '60s'; SET idle_in_transaction_session_timeout = '10min';
                SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
                """)
    }

    deinit { pq.PQfinish(handle) }

    /// With no password.
    var name: String { "postgresql://\(text(pq.PQhost(handle))):\(text(pq.PQport(handle)))/\(text(pq.PQdb(handle)))" }

    var isReusable: Bool { pq.PQstatus(handle) == CONNECTION_OK && pq.PQtransactionStatus(handle) == PQTRANS_IDLE }

    func run(script: String) throws { try finish(pq.PQsendQuery(handle, script)) { _ in } }

    /// `visit` gets each row, and returns whether it wants more. Returns how many rows changed.
    @discardableResult
    func run(_ sql: SQL, rowByRow: Bool = false, visit: (Row) -> Bool = { _ in true }) throws -> Int {
        let statement: PostgresStatement = PostgresStatement(sql)
        let name: String? = statement.isWorthKeeping ? try prepared(statement) : nil
        let sent: Int32 = statement.withParameters { count, values, lengths, formats in
            name.map { pq.PQsendQueryPrepared(handle, $0, count, values, lengths, formats, 1) }
                ?? pq.PQsendQueryParams(handle, statement.text, count, nil, values, lengths, formats, 1)
        }
        if rowByRow { _ = pq.PQsetSingleRowMode(handle) }
        var (columns, wantsMore, changed): (ColumnNames?, Bool, Int) = (nil, true, 0)
        try finish(sent) { result in
            let fields: Range<Int32> = 0..<pq.PQnfields(result)
            for index in 0..<pq.PQntuples(result) where wantsMore {
                let names: ColumnNames = columns ?? ColumnNames(fields.map { text(pq.PQfname(result, $0)) })
                columns = names
                wantsMore = visit(Row(columns: names, values: fields.map { value(in: result, row: index, column: $0) }))
            }
            changed = Int(text(pq.PQcmdTuples(result))) ?? 0
        }
        return changed
    }

    /// How many notifications have come, without waiting. Nil once the connection is lost.
    func takeNotifications() -> Int? {
        guard pq.PQconsumeInput(handle) == 1 else { return nil }
        var count: Int = 0
        while let notification: UnsafeMutablePointer<PGnotify> = pq.PQnotifies(handle) {
            pq.PQfreemem(notification)
            count += 1
        }
        return count
    }

    private func prepared(_ statement: PostgresStatement) throws -> String {
        if let known: String = statements[statement.text] { return known }
        if statements.count >= PostgresConnection.mostStatements {
            try run(script: "DEALLOCATE ALL")
            statements = [:]
        }
        let name: String = "s\(statements.count)"
        try finish(pq.PQsendPrepare(handle, name, statement.text, 0, nil)) { _ in }
        statements[statement.text] = name
        return name
    }

    /// Takes every result, even after a failure, which leaves the connection ready for the next statement.
    private func finish(_ sent: Int32, visit: (OpaquePointer) -> Void) throws {
        guard sent == 1 else { throw lostConnection }
        var failure: PostgresFailure?
        while let result: OpaquePointer = pq.PQgetResult(handle) {
            defer { pq.PQclear(result) }
            guard [PGRES_FATAL_ERROR, PGRES_BAD_RESPONSE].contains(pq.PQresultStatus(result)) else {
                visit(result)
                continue
            }
            let fields: [String] = "CM".utf8.map { text(pq.PQresultErrorField(result, Int32($0))) }
            failure =
                failure ?? (fields[0].isEmpty ? lostConnection : PostgresFailure(state: fields[0], message: fields[1]))
        }
        if let failure { throw failure }
    }

    private func value(in result: OpaquePointer, row: Int32, column: Int32) -> SQLValue {
        if pq.PQgetisnull(result, row, column) == 1 { return .null }
        let bytes: UnsafeRawBufferPointer = .init(
            start: pq.PQgetvalue(result, row, column), count: Int(pq.PQgetlength(result, row, column)))
        return SQLValue(binary: bytes, ofType: pq.PQftype(result, column))
    }

    private var lostConnection: PostgresFailure { PostgresFailure(state: "", message: text(pq.PQerrorMessage(handle))) }

    private func text(_ start: UnsafePointer<CChar>?) -> String { start.map(String.init(cString:)) ?? "" }
}

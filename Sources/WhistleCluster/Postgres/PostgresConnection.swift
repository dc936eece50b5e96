import CPostgres
import Glibc
import WhistleStorage
import WhistleSystem

/// One connection, used by one thread at a time. It never waits for long on a server that has stopped.
final class PostgresConnection: @unchecked Sendable {
    private static let mostStatements: Int = 400

    private let pq: whistle_pq
    private let handle: OpaquePointer?
    private let address: PostgresAddress
    private let monitor: PostgresMonitor?
    /// The names of the prepared statements, by their text.
    private var statements: [String: String] = [:]
    /// Starts each of those names, so that a shared session can never run another client's statement.
    private let namePrefix: String = "s" + [UInt8].random(count: 6).hex
    /// The server's process. Nil behind a pooler, where each transaction may get another session.
    private(set) var session: Int?
    /// What each transaction must set for itself, where the session cannot be relied on to remember.
    private var transactionSettings: String = ""

    /// With no monitor, any silence is a failure.
    init(_ address: PostgresAddress, monitor: PostgresMonitor?) throws {
        self.address = address
        self.monitor = monitor
        pq = address.pq
        handle = address.connect()
        guard pq.PQstatus(handle) == CONNECTION_OK, pq.PQsetnonblocking(handle, 1) == 0 else { throw lostConnection }
        _ = pq.PQsetNoticeProcessor(handle, { _, _ in }, nil)
        try configure()
    }

    deinit { pq.PQfinish(handle) }

    /// With no password.
    var name: String { "postgresql://\(text(pq.PQhost(handle))):\(text(pq.PQport(handle)))/\(text(pq.PQdb(handle)))" }

    var isReusable: Bool { pq.PQstatus(handle) == CONNECTION_OK && pq.PQtransactionStatus(handle) == PQTRANS_IDLE }

    /// `opening` is BEGIN, and perhaps more statements after a semicolon.
    func begin(_ opening: String) throws {
        let (begin, rest): (String, String) = opening.splitOnce(at: ";") ?? (opening, "")
        try run(script: "\(begin); \(transactionSettings)\(rest)")
    }

    func run(script: String) throws { try finish(pq.PQsendQuery(handle, script)) { _ in } }

    /// `visit` gets each row, and returns whether it wants more. Returns how many rows changed.
    @discardableResult
    func run(_ sql: SQL, rowByRow: Bool = false, visit: (Row) -> Bool = { _ in true }) throws -> Int {
        let statement = PostgresStatement(sql)
        let name: String? = session != nil && statement.isWorthKeeping ? try prepared(statement) : nil
        let sent: Int32 = statement.withParameters { count, values, lengths, formats in
            name.map { pq.PQsendQueryPrepared(handle, $0, count, values, lengths, formats, 1) }
                ?? pq.PQsendQueryParams(handle, statement.text, count, nil, values, lengths, formats, 1)
        }
        if rowByRow { _ = pq.PQsetSingleRowMode(handle) }
        var columns: ColumnNames? = nil
        var wantsMore: Bool = true
        var changed: Int = 0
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

    /// How many notifications have come.
    func takeNotifications(within seconds: Double) throws -> Int {
        _ = try waitForSocket(POLLIN, seconds: seconds)
        guard pq.PQconsumeInput(handle) == 1 else { throw lostConnection }
        var count: Int = 0
        while let notification: UnsafeMutablePointer<PGnotify> = pq.PQnotifies(handle) {
            pq.PQfreemem(notification)
            count += 1
        }
        return count
    }

    private func configure() throws {
        var settings: [String] = ["jit = off", "lock_timeout = '60s'", "idle_in_transaction_session_timeout = '10min'"]
        let facts: [Row] = try rows("SELECT pg_backend_pid() AS pid, current_setting('synchronous_commit') AS commits")
        // What is acknowledged must survive a power cut, whatever the server's default.
        if try facts.contains(where: { try $0["commits"] == "off" }) { settings.append("synchronous_commit = on") }
        // A pooler greets its clients with a process ID of its own making.
        let greeted = Int(pq.PQbackendPID(handle))
        if try facts.contains(where: { try $0["pid"] == greeted }) {
            session = greeted
            try run(script: settings.map { "SET \($0); " }.joined())
        } else {
            transactionSettings = settings.map { "SET LOCAL \($0); " }.joined()
        }
    }

    private func prepared(_ statement: PostgresStatement) throws -> String {
        if let known: String = statements[statement.text] { return known }
        if statements.count >= PostgresConnection.mostStatements {
            try run(script: "DEALLOCATE ALL")
            statements = [:]
        }
        let name: String = "\(namePrefix)_\(statements.count)"
        try finish(pq.PQsendPrepare(handle, name, statement.text, 0, nil)) { _ in }
        statements[statement.text] = name
        return name
    }

    /// Takes every result, even after a failure, which leaves the connection ready for the next statement.
    private func finish(_ sent: Int32, visit: (OpaquePointer) -> Void) throws {
        guard sent == 1 else { throw lostConnection }
        var failure: PostgresFailure?
        while let result: OpaquePointer = try nextResult(after: failure) {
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

    /// libpq's own wait has no end, so it is asked only once the result is here.
    private func nextResult(after failure: PostgresFailure?) throws -> OpaquePointer? {
        while pq.PQisBusy(handle) == 1 {
            let unsent: Int32 = pq.PQflush(handle)
            // Sending can read too.
            if unsent == 0, pq.PQisBusy(handle) == 0 { break }
            if unsent >= 0 { try waitForServer(unsent == 0 ? POLLIN : POLLIN | POLLOUT) }
            // A server that hangs up may have said why.
            guard unsent >= 0, pq.PQconsumeInput(handle) == 1 else { throw failure ?? lostConnection }
        }
        return pq.PQgetResult(handle)
    }

    /// Waits for as long as the server is seen to be working.
    private func waitForServer(_ events: Int32) throws {
        let start: Double = uptime()
        var wasIdle: Bool = false
        while try !waitForSocket(events, seconds: PostgresMonitor.quietSeconds) {
            guard let monitor, !wasIdle else { throw PostgresFailure.silence }
            switch monitor.examine(session: session, on: address.narrowed(to: handle), quietSince: start) {
            case .working: break
            case .idle: wasIdle = true
            // The answer may have come during the examination.
            case .silent: guard try waitForSocket(events, seconds: 0) else { throw PostgresFailure.silence }
            }
        }
    }

    private func waitForSocket(_ events: Int32, seconds: Double) throws -> Bool {
        var request: pollfd = pollfd(fd: pq.PQsocket(handle), events: Int16(events), revents: 0)
        guard request.fd >= 0 else { throw lostConnection }
        return try systemCall("wait for PostgreSQL") { poll(&request, 1, Int32(seconds * 1000)) } > 0
    }

    private func value(in result: OpaquePointer, row: Int32, column: Int32) -> SQLValue {
        if pq.PQgetisnull(result, row, column) == 1 { return .null }
        let bytes: UnsafeRawBufferPointer = .init(
            start: pq.PQgetvalue(result, row, column), count: Int(pq.PQgetlength(result, row, column)))
        return SQLValue(binary: bytes, ofType: pq.PQftype(result, column))
    }

    private var lostConnection: PostgresFailure { PostgresFailure(state: "", message: text(pq.PQerrorMessage(handle))) }

    private func text(_ start: UnsafePointer<CChar>?) -> String { String(libpq: start) }
}

import Glibc
import TestSupport
import Testing
import WhistleStorage
import WhistleSystem

@testable import WhistleCluster

/// On a PostgreSQL that no other suite uses, and through PgBouncer in transaction mode.
@Suite(
    .serialized,
    .enabled(if: environmentVariable("WHISTLE_TEST_SPARE") != nil, "It runs under scripts/test --cluster."), .bounded)
struct PostgresOutageTests {
    let direct = environmentVariable("WHISTLE_TEST_SPARE") ?? ""
    let pooled = environmentVariable("WHISTLE_TEST_POOLER") ?? ""

    func open(_ url: String) async throws -> PostgresDatabase {
        let schema = [Migration("create", sqlite: "", postgres: "CREATE TABLE note (text TEXT)")]
        return try await offload { _ in try PostgresDatabase(url, migrations: schema) }
    }

    func ask(_ database: PostgresDatabase, _ sql: SQL = "SELECT 1") async throws -> Int {
        try await offload { _ in try database.read { try $0.count(sql) } }
    }

    /// The postmaster, and then its children. They are listed once it can start no more.
    func freezeServer() throws -> [pid_t] {
        func numbers(in path: String) throws -> [pid_t] {
            let text = String(decoding: try File(LocalPath(path)).contents(limit: 100_000), as: UTF8.self)
            return text.lines[0].split(separator: " ").compactMap { pid_t($0) }
        }
        let home = try #require(environmentVariable("WHISTLE_TEST_CLUSTER"))
        let postmaster = try #require(try numbers(in: "\(home)/spare/postmaster.pid").first)
        kill(postmaster, SIGSTOP)
        let children = try numbers(in: "/proc/\(postmaster)/task/\(postmaster)/children")
        for child in children { kill(child, SIGSTOP) }
        return [postmaster] + children
    }

    @Test func aFrozenServerIsBusyUntilItThaws() async throws {
        let reader = try await open(direct)
        let writer = try await open(direct)
        let behindPooler = try await open(pooled)
        #expect(try await eventually { reader.changeHint != nil })
        let frozen = Locked<[pid_t]>([])
        func thaw() { for process in frozen.withLock({ $0 }) { kill(process, SIGCONT) } }
        defer { thaw() }
        // Too large for the socket's buffers, so this one waits to send.
        async let writing = problem {
            try await offload { _ in
                try writer.write { transaction in
                    try frozen.withLock { $0 = try freezeServer() }
                    try transaction.execute("INSERT INTO note VALUES (\(String(repeating: "x", count: 30_000_000)))")
                }
            }
        }
        #expect(try await eventually { frozen.withLock { !$0.isEmpty } })
        async let reading = problem { try await ask(reader) }
        async let pooling = problem { try await ask(behindPooler) }
        for failure in await [writing, reading, pooling] {
            #expect(failure?.code == .busy && failure?.message.includes("stopped answering") == true)
        }
        for database in [reader, writer, behindPooler] {
            #expect(await problem { try await ask(database) }?.code == .busy)
        }
        #expect(writer.changeHint == nil)
        thaw()
        for database in [reader, writer, behindPooler] {
            #expect(try await eventually { (try? await ask(database, "SELECT count(*) FROM note")) == 0 })
        }
    }

    @Test func aLongStatementGoesOnWhileAFrozenSessionIsGivenUp() async throws {
        let stuck = try await open(direct)
        let working = try await open(direct)
        let behindPooler = try await open(pooled)
        let session = pid_t(try await ask(stuck, "SELECT pg_backend_pid()"))
        try #require(session > 1)
        kill(session, SIGSTOP)
        defer { kill(session, SIGCONT) }
        async let long = ask(working, "SELECT 1 FROM pg_sleep(11)")
        async let longBehindPooler = ask(behindPooler, "SELECT 1 FROM pg_sleep(11)")
        #expect(await problem { try await ask(stuck) }?.code == .busy)
        #expect(try await eventually { (try? await ask(stuck)) == 1 })
        #expect(try await [long, longBehindPooler] == [1, 1])
    }

    @Test func notificationsAreReadWhileNobodyAsks() async throws {
        let database = try await open(direct)
        #expect(try await eventually { database.changeHint != nil })
        _ = try await offload { _ in
            try database.write {
                try $0.count(
                    "SELECT count(pg_notify('whistle', n || repeat('x', 7000))) FROM generate_series(1, 4000) n")
            }
        }
        // The server keeps each one until every listener has been sent it.
        #expect(
            try await eventually { try await ask(database, "SELECT pg_notification_queue_usage() < 0.0001") == 1 })
        withExtendedLifetime(database) {}
    }

    @Test func aPoolerThatSharesSessionsWorks() async throws {
        let databases = try await [open(pooled), open(pooled)]
        let limits = try await withThrowingTaskGroup(of: String?.self) { group in
            for number in 0..<24 {
                group.addTask {
                    try await offload { _ in
                        try databases[number % 2].write { transaction in
                            #expect(try transaction.count("SELECT \(number) FROM pg_sleep(0.01)") == number)
                            return try transaction.value("SELECT current_setting('lock_timeout')")
                        }
                    }
                }
            }
            return try await group.reduce(into: Set<String?>()) { $0.insert($1) }
        }
        #expect(limits == ["1min"] && databases[0].changeHint == nil)
    }

    @Test func aSessionThatLosesItsStatementsNamesTheRemedy() async throws {
        let database = try await open(direct)
        _ = try await ask(database)
        _ = try await ask(database, "DEALLOCATE ALL")
        #expect(await problem { try await ask(database) }?.hint.includes("session mode") == true)
    }
}

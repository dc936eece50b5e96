import TestSupport
import Testing
import WhistleStorage
import WhistleSystem

@Suite(.bounded)
struct DatabaseTests {
    let scratch: Scratch
    let first = Migration("first", sqlite: "CREATE TABLE note (text TEXT, data BLOB) STRICT")
    let second = Migration("second", sqlite: "ALTER TABLE note ADD COLUMN rank INTEGER NOT NULL DEFAULT 7")

    init() throws { scratch = try Scratch() }

    func open(_ migrations: Migration...) throws -> SQLiteDatabase {
        try SQLiteDatabase(scratch["db"], migrations: migrations)
    }

    @Test(arguments: ["'); DROP TABLE note; --", "?", "", "a\0b", "茉莉花"])
    func textStaysText(text: String) throws {
        let database = try open(first)
        _ = try database.write { try $0.execute("INSERT INTO note VALUES (\(text), \([UInt8]()))") }
        let row = try #require(database.read { try $0.rows("SELECT * FROM note WHERE text = \(text)").first })
        #expect(try row["text"] == text && row["data"] == [UInt8]())
    }

    @Test func throwingRollsBack() async throws {
        let database = try open(first)
        let failure = await problem {
            try database.write { transaction in
                try transaction.execute("INSERT INTO note (text) VALUES ('x')")
                throw Problem(.conflict, "", hint: "")
            }
        }
        #expect(failure?.code == .conflict)
        #expect(try database.read { try $0.count("SELECT count(*) FROM note") } == 0)
    }

    @Test func aReadSeesOneSnapshotAndCannotWrite() async throws {
        let database = try open(first)
        let counts = try database.read { transaction in
            let before = try transaction.count("SELECT count(*) FROM note")
            _ = try database.write { try $0.execute("INSERT INTO note (text) VALUES ('x')") }
            return [before, try transaction.count("SELECT count(*) FROM note")]
        }
        #expect(counts == [0, 0])
        #expect(
            await problem { try database.read { try $0.execute("DELETE FROM note") } }?.message.includes("readonly")
                == true)
    }

    @Test func anOverwriteIsNoticedAfterACheckpointThatAReaderHeldUp() async throws {
        let database = try open(first)
        try database.checkpoint()
        try runTool("cp", ["\(scratch["db"])", "\(scratch["older"])"])
        _ = try database.write { try $0.execute("INSERT INTO note (data) VALUES (zeroblob(100000))") }
        let hasSettled = try database.read { transaction in
            _ = try transaction.count("SELECT count(*) FROM note")
            return try database.settle(within: 0)
        }
        try #require(!hasSettled)
        try runTool("cp", ["\(scratch["older"])", "\(scratch["db"])"])
        let failure = await problem { try database.write { try $0.execute("INSERT INTO note (text) VALUES ('x')") } }
        #expect(failure?.message.includes("overwritten") == true)
    }

    @Test func anOlderFileIsMigratedWithItsRows() throws {
        _ = try open(first).write { try $0.execute("INSERT INTO note (text) VALUES ('x')") }
        #expect(try open(first, second).read { try $0.count("SELECT rank FROM note") } == 7)
    }

    @Test func aFailedMigrationChangesNothing() async throws {
        _ = try open(first)
        #expect(
            await problem { try open(first, second, Migration("bad", sqlite: "NONSENSE")) }?.message.includes(
                "syntax error") == true)
        #expect(try open(first).read { try $0.count("SELECT count(*) FROM pragma_table_info('note')") } == 2)
    }

    @Test func aNewerFileIsRefusedUntouched() async throws {
        _ = try open(first, second)
        let before = try scratch["db"].read()
        #expect(await problem { try open(first) }?.code == .newerLibrary)
        #expect(try scratch["db"].read() == before)
    }

    @Test func aFileThatIsNoDatabaseIsDamage() async throws {
        try scratch.write("db", text: String(repeating: "not a database ", count: 100))
        #expect(await problem { try open(first) }?.code == .damaged)
    }
}

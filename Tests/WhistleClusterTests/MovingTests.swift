import TestSupport
import Testing
import WhistleCluster

@testable import WhistleKit

@Suite(.enabled(if: TestCluster.isRunning, "It runs under scripts/test --cluster."), .bounded)
struct MovingTests {
    let scratch: Scratch
    let variables: [String: String]

    init() async throws {
        scratch = try Scratch()
        variables = try await TestCluster.newStores()
    }

    func clip(_ number: Int) throws -> Upload { Upload(try scratch.write("\(number).wav", Clip.numbered(number).wav)) }

    @Test(arguments: ["", "WHISTLE_DATABASE", "WHISTLE_ASSETS"])
    func everyWriteThatIsAcknowledgedDuringAMigrationArrives(without: String) async throws {
        let variables = variables.filter { $0.key != without }
        let folder = try await machine([:], in: scratch)
        let id = try await folder.upload(clip(0)).whistle.id
        let written = Locked(0)
        async let writing: Void = {
            while await problem({ try await folder.perform(AddComment(on: id, text: "Hi")) }) == nil {
                written.withLock { $0 += 1 }
            }
        }()
        #expect(try await eventually { written.withLock { $0 > 0 } })
        _ = try await Library.migrate(folder.folder, stores: Stores(variables: variables), back: false)
        await writing
        #expect(try await machine(variables, in: scratch).all(ListComments(on: id)).count == written.withLock { $0 })
    }

    @Test(arguments: ["", "WHISTLE_DATABASE", "WHISTLE_ASSETS"])
    func aLibraryMigratesThereAndBackAndIsBackedUpAndRestoredWhole(without: String) async throws {
        let variables = variables.filter { $0.key != without }
        let folder = try await machine([:], in: scratch)
        let stores = try Stores(variables: variables)
        for number in 0..<3 { _ = try await folder.upload(clip(number)) }
        let ids = try await folder.all(ListWhistles()).map(\.id)
        try await folder.perform(
            Batch([CreateChannel("choir"), Say("Hej", in: "choir"), EditWhistle(ids[0], changes: .init(title: "Été"))]))
        try await folder.acting(as: "bo").perform(AddSuggestion(to: ids[0], title: "Air"))
        try await folder.acting(as: "gone").perform(DeleteAccount("gone"))
        func contents(_ library: Library) async throws -> [String] {
            #expect(try await library.check().damage == [])
            return try library.database.read(Schema.layout.fingerprints).map { "\($0) \($1)" }.sorted()
        }
        let before = try await contents(folder)

        // The first try stops at a damaged recording, and the second copies only that.
        let victim = try #require((folder.folder / "assets").files().first)
        try victim.flipLastBit()
        #expect(
            await problem { try await Library.migrate(folder.folder, stores: stores, back: false) }?.code == .damaged)
        // A new database knows that it is unfinished. The folder's own knows only that the store is not its own.
        let unfinished: Problem.Code = without == "WHISTLE_DATABASE" ? .invalidInput : .busy
        #expect(await problem { try await machine(variables, in: scratch) }?.code == unfinished)
        try victim.flipLastBit()
        #expect(
            try await Library.migrate(folder.folder, stores: stores, back: false).copied
                == (stores.assets == nil ? 0 : 1))
        let moved = try await machine(variables, in: scratch)
        #expect(try await contents(moved) == before)
        #expect(try await moved.all(ListWhistles(search: "ete")).map(\.id) == [ids[0]])
        #expect(
            await problem { try await Library.migrate(folder.folder, stores: stores, back: false) }?.code
                == .invalidInput)

        try await moved.backUp(Backup(to: scratch["backup"]))
        var restore = Restore(into: scratch["restored"])
        var fresh = try await TestCluster.newStores()
        fresh[without] = nil
        restore.stores = try Stores(variables: fresh)
        try await BackupFolder(scratch["backup"]).restore(restore)
        #expect(try await contents(machine(fresh, in: scratch, "restored")) == before)
        #expect(await problem { try await BackupFolder(scratch["backup"]).restore(restore) }?.code == .alreadyExists)
        try await BackupFolder(scratch["backup"]).restore(Restore(into: scratch["plain"]))
        #expect(try await contents(machine([:], in: scratch, "plain")) == before)

        try await moved.perform(AddUser("cy"))
        #expect(try moved.database.read { try $0.count("SELECT seq FROM person WHERE name = 'cy'") } > 3)
        let later = try await contents(moved)
        let home = without.isEmpty ? "back" : "one"
        _ = try await Library.migrate(scratch[home], stores: stores, back: true)
        #expect(try await contents(machine([:], in: scratch, home)) == later)
    }

    @Test func aForgottenVariableReplacesNothingAndOpensNoOldCopy() async throws {
        let folder = try await machine([:], in: scratch)
        let stores = try Stores(variables: variables)
        _ = try await folder.upload(clip(0))
        try await folder.backUp(Backup(to: scratch["backup"]))
        try await BackupFolder(scratch["backup"]).restore(Restore(into: scratch["twin"]))
        // Looking at the target first does not occupy it.
        try await machine(variables, in: scratch, "early").write { _ in }
        _ = try await Library.migrate(folder.folder, stores: stores, back: false)
        let moved = try await machine(variables, in: scratch)
        _ = try await moved.upload(clip(1))

        let half = try Stores(variables: variables.filter { $0.key != "WHISTLE_ASSETS" })
        for (old, code) in [(folder.folder, Problem.Code.invalidInput), (scratch["twin"], .alreadyExists)] {
            #expect(await problem { try await Library.migrate(old, stores: half, back: false) }?.code == code)
        }
        #expect(try await moved.all(ListWhistles()).count == 2)
        #expect(await problem { try await machine([:], in: scratch) }?.message.includes("has been migrated") == true)

        _ = try await Library.reopen(folder.folder, stores: Stores())
        let reopened = try await machine([:], in: scratch)
        #expect(try await reopened.all(ListWhistles()).count == 1)
        #expect(await problem { try await reopened.backUp(Backup(to: scratch["backup"])) }?.code == .invalidInput)
    }

    @Test func aLibraryWithNoRecordingsYetKeepsToItsFirstStore() async throws {
        _ = try await machine(variables, in: scratch)
        for other in [variables["WHISTLE_ASSETS"].map { $0 + "typo" }, nil] {
            var wrong = variables
            wrong["WHISTLE_ASSETS"] = other
            #expect(
                await problem { try await machine(wrong, in: scratch, "two") }?.message.includes("does not hold")
                    == true)
        }
    }

    @Test(arguments: ["WHISTLE_DATABASE", "WHISTLE_ASSETS"])
    func aLibraryMovesOneHalfAndThenTheOther(later: String) async throws {
        let folder = try await machine([:], in: scratch)
        let first = variables.filter { $0.key != later }
        _ = try await folder.upload(clip(0))
        _ = try await Library.migrate(folder.folder, stores: Stores(variables: first), back: false)
        _ = try await machine(first, in: scratch).upload(clip(1))
        _ = try await Library.migrate(folder.folder, stores: Stores(variables: variables), back: false)
        let moved = try await machine(variables, in: scratch, "two")
        #expect(try await (moved.all(ListWhistles()).count, moved.check().damage) == (2, []))
        #expect(await problem { try await machine(first, in: scratch) }?.code == .invalidInput)
    }

    @Test(arguments: ["SECRET/more", "more@SECRET"])
    func anUnescapedPasswordIsNotRepeated(password: String) async throws {
        let wrong = ["WHISTLE_DATABASE": "postgresql://ada:\(password)@127.0.0.1:1/whistle"]
        let refusal = try #require(await problem { try await machine(wrong, in: scratch) })
        #expect(refusal.code == .invalidInput && !refusal.message.includes("SECRET"))
    }
}

import TestSupport
import Testing

@testable import WhistleKit

struct MigrationTests {
    @Test func aLibraryFromBeforeAccountsGainsAnAdministratorAFeedAndFollowers() async throws {
        let world = try await World()
        let (whistle, _) = (try await world.post(), try await world.post(.init(visibility: .private)))
        let guess = try await world.bo.suggest("Song", on: whistle)
        let old = world.scratch["old"]
        try old.createFolder()
        _ = try SQLiteDatabase(old / "whistle.sqlite", migrations: Array(Schema.migrations.prefix(2)))
        let copies = ["asset", "whistle", "suggestion", "vote"].map { "INSERT INTO \($0) SELECT * FROM new.\($0);" }
        let script = """
            ATTACH '\(world.scratch["library/whistle.sqlite"])' AS new;
            INSERT INTO person SELECT seq, name, name_key FROM new.person; \(copies.joined())
            """
        try runTool("sqlite3", ["\(old)/whistle.sqlite", script])

        let migrated = try await Library.open(old, as: "ada", options: world.library.options)
        #expect(try await migrated.all(ListWhistles()) == world.ada.all(ListWhistles()))
        let accounts = try await migrated.all(ListUsers())
        #expect(accounts.map(\.role) == [.admin, .member, .member])
        #expect(try await accounts[0].storedBytes == world.ada.perform(WhoAmI()).storedBytes)
        let bo = migrated.acting(as: "bo")
        #expect(try await bo.perform(ListChanges()).items.map(\.id) == [whistle.id.rawValue, guess.id.rawValue])
        try await migrated.perform(AcceptSuggestion(guess.id))
        #expect(try await bo.messages() == ["Your answer was accepted"])
    }
}

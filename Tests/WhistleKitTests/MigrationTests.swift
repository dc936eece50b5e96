import TestSupport
import Testing

@testable import WhistleKit

@Suite(.bounded)
struct MigrationTests {
    @Test func aLibraryFromBeforeChannelsOpensWholeAndGainsThem() async throws {
        let world = try await World()
        try await world.bo.perform(Follow(genre: "jazz"))
        let whistle = try await world.post(.init(title: "Air", genre: "jazz"))
        try await world.cy.perform(Vote(for: world.bo.suggest("Song", on: whistle, note: "Surely").id))
        try await world.ada.perform(AcceptSuggestion(world.ada.all(ListSuggestions(for: whistle.id))[0].id))
        try await world.post(.init(visibility: .private), by: world.cy)
        let migrated = try await world.migrated(fromStep: 4)
        for (name, before) in ["ada": world.ada, "bo": world.bo, "cy": world.cy] {
            let after = migrated.acting(as: name)
            #expect(
                try await (after.all(ListOwnRecords()), after.ids()) == (before.all(ListOwnRecords()), before.ids()))
            #expect(
                try await (after.all(ListNotices()), after.perform(ListChanges())) == (
                    before.all(ListNotices()), before.perform(ListChanges())
                ))
            #expect(try await !after.messages().isEmpty)
        }
        try await migrated.perform(SetFindable(true))
        #expect(try await migrated.all(ListUsers()) == world.ada.all(ListUsers()))
        #expect(try migrated.database.findDamage() == [])
        try await migrated.perform(
            Batch([CreateChannel("choir"), EditWhistle(whistle.id, changes: .init(channel: "choir"))]))
        #expect(try await migrated.acting(as: "bo").all(ListMessages(in: "choir")).map(\.posted?.title) == ["Air"])
    }

    @Test func nobodyWhoWasHiddenIsFoundAfterTheUpgrade() async throws {
        let world = try await World()
        try await world.changePolicy { $0.access = .members }
        let migrated = try await world.migrated(fromStep: 15)
        try await migrated.perform(AddUser("di"))
        #expect(try await migrated.all(FindPeople()).map(\.name) == ["ada", "di"])
    }

    @Test func guessesThatNowHaveOneNameBecomeOneWithEveryVoteAndNote() async throws {
        let world = try await World()
        let whistle = try await world.post()
        try await world.bo.suggest("A", on: whistle, note: "Bo's")
        try await world.cy.suggest("B", on: whistle, note: "Cy's")
        try await world.bo.suggest("C", on: whistle, note: "Bo's other")
        try world.library.database.write { transaction in
            for (old, title) in ["A": "Salt & Smoke", "B": "Salt and Smoke", "C": "Salt & Smoke (Live)"] {
                try transaction.execute(
                    "UPDATE suggestion SET title = \(title), title_key = \(title.comparisonKey) WHERE title = \(old)")
            }
        }
        let migrated = try await world.migrated(fromStep: 12)
        let guesses = try await migrated.all(ListSuggestions(for: whistle.id))
        #expect(
            guesses.map { [$0.title, $0.note] + $0.backers.map(\.note) } == [
                ["Salt & Smoke", "Bo's", "Cy's"], ["Salt & Smoke (Live)", "Bo's other"],
            ])
        #expect(try await migrated.perform(GetWhistle(whistle.id)).suggestionCount == 2)
        #expect(try await migrated.suggest("salt n smoke", on: whistle).votes == 3)
    }

    @Test func anUpgradeKeepsTheOldDatabaseUntilSomethingInItIsErased() async throws {
        let world = try await World()
        let whistle = try await world.post()
        let migrated = try await world.migrated(fromStep: 12)
        let copy = migrated.folder / "whistle.sqlite-before-upgrade"
        let counts = "SELECT (SELECT count(*) FROM migration), (SELECT count(*) FROM whistle)"
        try await migrated.collectGarbage()
        #expect(try runSQL(counts, on: copy) == "12|1\n")
        try await migrated.perform(DeleteWhistle(whistle.id))
        try await migrated.collectGarbage()
        #expect(try !copy.exists())
    }

    @Test func aLibraryFromBeforeTheArchiveKeepsItsVotesAndGainsItsImportsAndFieldFilters() async throws {
        let world = try await World()
        _ = try ["a", "b"].map { try world.clip("memos/\($0).wav") }
        let details = WhistleChanges(visibility: .public, fields: ["Stämning": "Lugn"])
        let ids = try await world.ada.imported(Import([world.scratch["memos"]], details: details)).compactMap(\.id)
        try await world.cy.perform(
            Vote(for: world.bo.perform(AddSuggestion(to: ids[0], title: "Air", note: "Surely")).id))
        let migrated = try await world.migrated(fromStep: 3)
        #expect(try await migrated.all(ListOwnRecords()) == world.ada.all(ListOwnRecords()))
        var request = ListWhistles()
        request.fields = ["STÄMNING": "lugn"]
        #expect(try await migrated.ids(request) == ids.reversed())
        #expect(
            try await migrated.perform(UndoImport(migrated.all(ListImports())[0].id, dryRun: true)).deleted == [ids[1]])
    }

    @Test func aLibraryFromBeforeAccountsGainsAnAdministratorAFeedAndFollowers() async throws {
        let world = try await World()
        let (whistle, _) = (try await world.post(), try await world.post(.init(visibility: .private)))
        let guess = try await world.bo.suggest("Song", on: whistle)
        let migrated = try await world.migrated(fromStep: 2)
        #expect(try await migrated.all(ListWhistles()) == world.ada.all(ListWhistles()))
        let accounts = try await migrated.all(ListUsers())
        #expect(accounts.map(\.role) == [.admin, .member, .member])
        #expect(try await accounts[0].storedBytes == world.ada.perform(WhoAmI()).storedBytes)
        let bo = migrated.acting(as: "bo")
        #expect(try await bo.perform(ListChanges()).items.map(\.id) == [whistle.id.rawValue, guess.id.rawValue])
        try await migrated.perform(AcceptSuggestion(guess.id))
        #expect(try await bo.messages() == ["Your answer was accepted: ada's whistle is Song"])
    }
}

extension World {
    /// This library's rows as a version with only the first migrations would have stored them, opened by this one.
    func migrated(fromStep count: Int) async throws -> Library {
        let old = scratch["old"]
        try old.createFolder()
        let statements: [String] = try SQLiteDatabase(
            old / "whistle.sqlite", migrations: Array(Schema.migrations.prefix(count))
        ).read {
            try $0.values(
                """
                SELECT 'REPLACE INTO ' || t.name || ' SELECT ' || group_concat(c.name) || ' FROM new.' || t.name || ';'
                FROM sqlite_schema t, pragma_table_info(t.name) c
                WHERE t.type = 'table' AND t.name NOT GLOB '*_words*' AND t.name NOT IN ('migration', 'sqlite_sequence') GROUP BY t.name
                """)
        }
        try runSQL(
            "ATTACH '\(library.folder)/whistle.sqlite' AS new;" + statements.joined(), on: old / "whistle.sqlite")
        return try await Library.open(old, as: "ada", options: library.options)
    }
}

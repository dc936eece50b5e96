import Dispatch
import TestSupport
import Testing
import WhistleCluster

@testable import WhistleKit

/// A library on stores of its own, as another machine would open it.
func machine(_ variables: [String: String], in scratch: Scratch, _ name: String = "one") async throws -> Library {
    var options = Library.Options()
    options.stores = try Stores(variables: variables)
    options.cache = DownloadCache(folder: scratch["\(name)-cache"])
    return try await Library.open(scratch[name], as: "ada", options: options)
}

@Suite(.enabled(if: TestCluster.isRunning, "It runs under scripts/test --cluster."), .bounded)
struct PostgresTests {
    let scratch: Scratch
    let variables: [String: String]

    init() async throws {
        scratch = try Scratch()
        variables = try await TestCluster.newStores()
    }

    @Test func serversThatStartTogetherMigrateOnceToTheSameSchemaAsSQLites() async throws {
        let libraries = try await withThrowingTaskGroup(of: Library.self) { group in
            for name in ["a", "b", "c", "d"] { group.addTask { try await machine(variables, in: scratch, name) } }
            return try await group.reduce(into: []) { $0.append($1) }
        }
        let folder = try await machine([:], in: scratch, "folder")
        let theirs: [String] = try folder.database.read {
            try $0.values(
                """
                SELECT t.name || '.' || c.name || ' ' || (c."notnull" OR c.pk > 0) \
                FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.strict
                UNION SELECT name FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL
                """)
        }
        let ours: [String] = try libraries[0].database.read {
            try $0.values(
                """
                SELECT table_name || '.' || column_name || ' ' || CASE is_nullable WHEN 'NO' THEN 1 ELSE 0 END \
                FROM information_schema.columns
                WHERE table_schema = current_schema() AND table_name NOT LIKE '%_words'
                UNION SELECT CAST(indexname AS TEXT) FROM pg_indexes WHERE schemaname = current_schema() \
                AND indexname !~ '_p{0,1}key$|words'
                """)
        }
        #expect(Set(ours).symmetricDifference(theirs) == [])
        #expect(try await libraries[3].perform(ListTunebooks()) == folder.perform(ListTunebooks()))

        _ = try libraries[0].database.write {
            try $0.execute("INSERT INTO migration (name) VALUES ('from the future')")
        }
        #expect(await problem { try await machine(variables, in: scratch) }?.code == .newerLibrary)
    }

    @Test func racingWritesOnTwoMachinesAreAllApplied() async throws {
        let machines = [try await machine(variables, in: scratch), try await machine(variables, in: scratch, "two")]
        let whistle = try await machines[0].upload(Upload(scratch.write("a.wav", Clip.tone().wav))).whistle
        try await withThrowingTaskGroup(of: Void.self) { group in
            for number in 0..<12 {
                let library = machines[number % 2]
                group.addTask {
                    try await library.perform(EditWhistle(whistle.id, changes: .init(fields: ["f\(number)": "x"])))
                }
                group.addTask {
                    try await library.acting(as: "person \(number)").perform(
                        AddSuggestion(to: whistle.id, title: "Air"))
                }
            }
            try await group.waitForAll()
        }
        let after = try await machines[1].perform(GetWhistle(whistle.id))
        #expect((after.revision, after.fields.count) == (13, 12))
        #expect(try await machines[0].all(ListSuggestions(for: whistle.id)).map(\.votes) == [12])
    }

    @Test func theFeedDoesNotPassATransactionThatCommitsLate() async throws {
        let one = try await machine(variables, in: scratch)
        let two = try await machine(variables, in: scratch, "two")
        try await one.perform(CreateChannel("first"))
        try await two.perform(AddUser("bo"))
        #expect(try await eventually { two.changeHint != nil })
        let start = try await two.perform(ListChanges(after: ListChanges.now)).next
        let hint = two.changeHint
        let isNumbered = Locked(false)
        let mayCommit = DispatchSemaphore(value: 0)
        async let slow: Void = offload { _ in
            try one.database.write { transaction in
                let changes = ChangeLog(transaction: transaction, now: .timestamp)
                try changes.touch(.channel(1))
                _ = try changes.save()
                isNumbered.withLock { $0 = true }
                mayCommit.wait()
            }
        }
        #expect(try await eventually { isNumbered.withLock { $0 } })
        async let quick = two.acting(as: "bo").perform(CreateChannel("second"))
        let isHeldBack = try await eventually {
            try two.database.read {
                try $0.exists("SELECT 1 FROM pg_locks WHERE objid = 'migration'::regclass::oid AND NOT granted")
            }
        }
        let early = try await two.perform(ListChanges(after: start))
        mayCommit.signal()
        _ = try await (slow, quick)
        #expect(isHeldBack && early.items.isEmpty)
        #expect(
            try await two.perform(ListChanges(after: early.next)).items.map(\.channel?.name) == ["first", "second"])
        #expect(try await eventually { hint != nil && two.changeHint != hint })
    }

    @Test func searchesAndOrdersAreSQLites() async throws {
        let libraries = [try await machine(variables, in: scratch), try await machine([:], in: scratch, "folder")]
        let long = String(repeating: "ab", count: 2000)
        let titles = [
            "Søren's café", "STRASSE", "l'amour \\ &|!:*", "北京欢迎你", "the running a", "3.14 a-b@c.org", "Zebra",
            "_apple", "♫ 🎵", "Éa", "e b",
        ]
        for library in libraries {
            for (number, title) in titles.enumerated() {
                let file = try scratch.write("\(number).wav", Clip.numbered(number).wav)
                _ = try await library.upload(
                    Upload(file, details: .init(title: title, comment: number == 0 ? long : nil)))
            }
        }
        let searches = [
            "soren", "Straße", "amou", "京欢", "the", "runs", "run a", "14", "c.org", "🎵", "'", ":* |", "wav",
            String(long.prefix(300)),
        ]
        for request in searches.map({ ListWhistles(search: $0) })
            + WhistleOrder.all.map({ ListWhistles(sort: $0, limit: 3) })
        {
            #expect(
                try await libraries[0].all(request).map(\.title) == libraries[1].all(request).map(\.title),
                "\(request.search ?? "")")
        }
        #expect(try await libraries[0].all(ListWhistles(search: "soren abab")).count == 1)
        #expect(try await libraries[0].all(ListWhistles(user: "a\0b")) == [])
    }
}

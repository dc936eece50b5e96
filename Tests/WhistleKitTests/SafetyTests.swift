import TestSupport
import Testing

@testable import WhistleKit

@Suite(.bounded)
struct SafetyTests {
    let world: World

    init() async throws { world = try await World() }

    @Test func aWriteGoesAheadWhileGarbageCollectionWaitsForAReader() async throws {
        let (isReading, mayFinish) = (Locked(false), Cancellation())
        try await world.post()
        let log = world.library.folder / "whistle.sqlite-wal"
        async let reading: Void = offload { [library = world.library] _ in
            try library.database.read { transaction in
                _ = try transaction.count("SELECT count(*) FROM whistle")
                isReading.withLock { $0 = true }
                try? mayFinish.sleep(seconds: 600)
            }
        }
        defer { mayFinish.cancel() }
        try #require(await eventually { isReading.withLock { $0 } })
        let before = try log.status()?.size ?? 0
        let hasCollected = Locked(false)
        async let collecting: Void = { [library = world.library] in
            try await library.collectGarbage()
            hasCollected.withLock { $0 = true }
        }()
        // The rewritten database has gone into the log, which is the last step before the wait.
        try #require(await eventually { try log.status()?.size ?? 0 > before + 300_000 })
        for _ in 0..<3 { try await world.post() }
        #expect(!hasCollected.withLock { $0 })
        mayFinish.cancel()
        _ = try await (reading, collecting)
    }

    @Test(arguments: [true, false], [true, false])
    func checkFindsDamageAndTheSameBytesMendIt(isMissing: Bool, byImport: Bool) async throws {
        let file = try world.clip("tune.wav")
        let whistle = try await world.post(file: file)
        try isMissing ? world.storedFiles()[0].remove() : world.storedFiles()[0].flipLastBit()
        for format in [nil, AudioFormat.mp3] {
            #expect(
                await problem { try await world.library.download(Download(whistle.id, format: format)) }?.code
                    == .damaged)
        }
        let damage = try await world.library.check().damage
        #expect(damage.map(\.whistles) == [[whistle.id]] && damage[0].repair.includes("tune.wav"))

        if byImport { _ = try await world.library.imported(Import([file])) } else { try await world.post(file: file) }
        #expect(try await world.library.check().damage.isEmpty)
        #expect(try world.count("whistle") == (byImport ? 1 : 2))
    }

    @Test func spareFilesAreNotDamageAndGCRemovesOnlyThem() async throws {
        try await world.post()
        let kept = try world.storedFiles()
        try world.scratch.write("library/assets/00/" + String(repeating: "0", count: 64), text: "123")
        try world.scratch.write("library/staging/dead/half", text: "4567")
        let report = try await world.library.check()
        #expect(report.damage.isEmpty && report.spare == SpareFiles(files: 2, bytes: 7))
        #expect(try await world.library.collectGarbage(isDryRun: true) == report.spare)
        #expect(try await world.library.collectGarbage() == report.spare)
        #expect(try world.storedFiles() == kept)
    }

    /// Runs something at the one moment when an upload's bytes are stored but have no row.
    func post(_ file: LocalPath, meanwhile: @escaping @Sendable () throws -> Void) async throws -> Whistle {
        var library = world.library.acting(as: "bo")
        library.assets = Intercepted(library.assets, afterStoring: meanwhile)
        return try await world.post(by: library, file: file)
    }

    @Test func deletingTheLastWhistleSparesAnUploadInFlight() async throws {
        let file = try world.clip()
        let old = try await world.post(file: file)
        let new = try await post(file) {
            _ = try world.library.write { try DeleteWhistles([old.id]).run(in: $0) }
            _ = try world.library.spareFiles(removing: true)
        }
        #expect(
            try await world.library.acting(as: "bo").download(Download(new.id)).file.contents(limit: .max)
                == file.read())
    }

    @Test func anUploadThatOutlivesItsLeaseFailsRatherThanDangles() async throws {
        let failure = await problem {
            try await post(world.clip()) {
                _ = try world.library.database.write { try $0.execute("UPDATE asset_pin SET expires_at = 0") }
                _ = try world.library.spareFiles(removing: true)
            }
        }
        #expect(failure?.code == .busy)
        #expect(try world.count("whistle") == 0)
    }

    @Test func aPinWhoseFolderHasGoneDoesNotHoldBytesBack() async throws {
        let whistle = try await world.post()
        try world.library.database.write { try AssetTable(transaction: $0).pinEverything(holder: "killed") }
        try await world.ada.perform(DeleteWhistle(whistle.id))
        #expect(try await world.library.collectGarbage().files == 1)
    }

    @Test func aFailureAfterStoringLeavesNothing() async throws {
        #expect(
            await problem { try await post(world.clip()) { throw Problem(.diskFull, "", hint: "") } }?.code == .diskFull
        )
        #expect(try world.storedFiles().isEmpty && world.count("asset_pin") == 0)
    }

    @Test func aFolderOfOtherThingsIsNeverMadeALibrary() async throws {
        try world.scratch.write("music/song.txt", text: "mine")
        #expect(await problem { try await Library.open(world.scratch["music"]) }?.code == .invalidInput)
        #expect(try world.scratch["music"].entries() == ["song.txt"])
    }

    @Test func recordingsWithNoDatabaseAreNotDisowned() async throws {
        try world.scratch.write("lost/assets/00/" + String(repeating: "0", count: 64), text: "precious")
        try world.scratch.write("lost/whistle.sqlite", [])
        #expect(await problem { try await Library.open(world.scratch["lost"]) }?.code == .damaged)
    }

    @Test func aDamagedDatabaseIsReportedAndStopsGC() async throws {
        try await world.post()
        try runSQL("DELETE FROM asset", on: world.scratch["library/whistle.sqlite"])
        #expect(try await world.library.check().damage.contains { $0.message.includes("Rows of 'whistle'") })
        #expect(await problem { try await world.library.collectGarbage() }?.code == .damaged)
        #expect(try world.storedFiles().count == 1)
    }
}

import TestSupport
import Testing

@testable import WhistleKit

@Suite(.bounded)
struct BackupTests {
    /// Every row, but for the pins, which a restore drops.
    func dump(_ database: LocalPath) throws -> [Substring] {
        try runSQL(".dump", on: database).lines
            .filter { !$0.hasPrefix("INSERT INTO asset_pin") && !$0.hasPrefix("INSERT INTO site ") }.sorted()
    }

    @Test func pruningFirstMendsACopyThatHasRotted() async throws {
        let world = try await World()
        try await world.post()
        var request = Backup(to: world.scratch["backup"])
        try await world.library.backUp(request)
        try world.scratch["backup/assets"].files()[0].flipLastBit()
        request.keep = 1
        #expect(try await world.library.backUp(request).copied == 1)
        #expect(try await request.folder.restore(Restore(into: nil)).damaged.isEmpty)
    }

    @Test func aFolderWhoseDiskIsAwayIsRefused() async throws {
        let world = try await World()
        #expect(
            await problem { try await world.library.backUp(Backup(to: world.scratch["unplugged/whistle"])) }?.code
                == .notFound)
        #expect(try !world.scratch["unplugged"].exists())
    }

    @Test func aBackupThatHasVanishedIsNotQuietlyBegunAgain() async throws {
        let world = try await World()
        var request = Backup(to: world.scratch["mount"])
        try await world.library.backUp(request)
        try world.scratch["mount"].removeTree()
        try world.scratch["mount"].createFolder()
        #expect(await problem { try await world.library.backUp(request) }?.hint.includes("mounted") == true)
        #expect(try world.scratch["mount"].entries() == [])
        request.startsAnew = true
        #expect(try await world.library.backUp(request).snapshot.whistles == 0)
    }

    @Test func chosenWhistlesComeBackFromTheNewestSnapshotThatHasThem() async throws {
        let world = try await World()
        let request = Backup(to: world.scratch["backup"])
        let lost = try await world.post(.init(title: "Wren", fields: ["mood": "calm"]), by: world.bo)
        try await world.bo.perform(AcceptSuggestion(world.cy.suggest("Air", on: lost, note: "Surely").id))
        try await world.cy.perform(AddComment(on: lost.id, text: "Lovely"))
        let kept = try await world.post()
        let before = try await world.bo.all(ListOwnRecords())
        try await world.library.backUp(request)
        try await world.bo.perform(DeleteWhistle(lost.id))
        try await world.library.backUp(request)

        #expect(try await world.library.whistlesOnlyIn(request.folder, snapshot: nil).map(\.whistle.id) == [lost.id])
        var outcomes: [String] = []
        try await world.library.restore(
            [String(lost.id.rawValue.prefix(6)), kept.id.rawValue, "zzzzzz"], from: request.folder, snapshot: nil,
            isDryRun: false
        ) { outcomes.append((try? $0.get()).map { $0.isDuplicate ? "there" : "back" } ?? "missing") }
        #expect(outcomes == ["there", "back", "missing"])
        let back = try await world.bo.all(ListOwnRecords())[0]
        #expect(
            back.suggestions == before[0].suggestions && back.comments == before[0].comments
                && back.whistle.title == "Wren")
        #expect(try await world.cy.ids() == [kept.id])
        #expect(try await world.bo.edit(lost, .init(visibility: .unlisted)).id != lost.id)
        #expect(try await world.library.check().spare.files == 0)
    }

    @Test func aRestoredLibraryIsTheSameAndTheNextBackupCopiesOnlyWhatIsNew() async throws {
        let world = try await World()
        let request = Backup(to: world.scratch["backup"])
        let restored = world.scratch["restored"]
        let gone = try await world.post()
        try await world.bo.suggest("Air", on: world.post(.init(fields: ["mood": "calm"])))
        let first = try await world.library.backUp(request)
        try await world.ada.perform(DeleteWhistle(gone.id))
        try await world.post(.init(visibility: .private), by: world.cy)
        #expect(try await (first.copied, world.library.backUp(request).copied) == (2, 1))

        try await request.folder.restore(Restore(into: restored))
        #expect(try dump(restored / "whistle.sqlite") == dump(world.library.folder / "whistle.sqlite"))
        #expect(try (restored / "assets").files().map { try $0.read() } == world.storedFiles().map { try $0.read() })
        #expect(try await Library.open(restored, options: world.library.options).version != nil)
        #expect(await problem { try await request.folder.restore(Restore(into: restored)) }?.code == .alreadyExists)

        var earlier = Restore(into: world.scratch["earlier"])
        earlier.snapshot = first.snapshot.id
        try await request.folder.restore(earlier)

        let old = try await Library.open(world.scratch["earlier"], as: "ada", options: world.library.options)
        #expect(try await old.download(Download(gone.id)).hash == gone.audio?.sha256)

        var pruning = request
        pruning.keep = 1
        #expect(try await world.library.backUp(pruning).removedSnapshots == 2)
        #expect(try request.folder.assets.all() == world.library.assets.all())
        try runTool(
            "sh", ["-c", "cd \"$0\" && sha256sum --quiet --check snapshots/*.sha256", request.folder.root.description])
    }

    @Test func whatIsDeletedDuringABackupIsStillCopiedAndThenFreed() async throws {
        let world = try await World()
        for number in 0..<230 { try world.scratch.write("memos/\(number).wav", Clip.numbered(number).wav) }
        let ids = try await world.ada.imported(Import([world.scratch["memos"]])).compactMap(\.id)
        let before = try await world.ada.all(ListOwnRecords())
        let report = try await world.library.backUp(Backup(to: world.scratch["backup"])) { done, total in
            if done < total { #expect(throws: Never.self) { try world.library.run(DeleteWhistles(ids)) } }
        }
        #expect(try (report.copied, report.snapshot.missing, world.storedFiles()) == (230, [], []))
        try await BackupFolder(world.scratch["backup"]).restore(Restore(into: world.scratch["restored"]))
        let restored = try await Library.open(world.scratch["restored"], as: "ada", options: world.library.options)
        #expect(try await restored.all(ListOwnRecords()) == before)
        #expect(try await restored.check().damage == [])
    }

    @Test func aBackupUnderLoadIsTheLibraryAtOneMoment() async throws {
        let hosted = try await Hosted()
        let posted = Locked([Whistle]())
        // Whistle n is deleted just after n + 3 is posted, so any one moment has three or four in a row.
        let load = Task {
            for number in 0..<2000 {
                let whistle = try await hosted.client("bo").upload(Upload(hosted.clip(number))).whistle
                let all = posted.withLock { all in
                    all.append(whistle)
                    return all
                }
                if number >= 3 { try await hosted.client("bo").perform(DeleteWhistle(all[number - 3].id)) }

                try Task.checkCancellation()
            }
        }
        var snapshots: [Snapshot] = []
        for round in 1...4 {
            #expect(try await eventually { posted.withLock { $0.count > 2 + 2 * round } })
            snapshots.append(try await hosted.library.backUp(Backup(to: hosted.scratch["backup"])).snapshot)
        }
        let seen = posted.withLock { $0.count }
        #expect(try await eventually { posted.withLock { $0.count > seen } })
        load.cancel()
        _ = await load.result
        for snapshot in snapshots {
            var request = Restore(into: hosted.scratch[snapshot.id])
            request.snapshot = snapshot.id
            try await BackupFolder(hosted.scratch["backup"]).restore(request)
            let restored = try await Library.open(
                hosted.scratch[snapshot.id], as: "bo", options: hosted.library.options)
            let found = try await restored.all(ListOwnRecords()).map(\.whistle)
            let all = posted.withLock { $0 }
            let start = try #require(all.firstIndex { $0.id == found.first?.id })
            #expect((3...4).contains(found.count) && found == Array(all[start...].prefix(found.count)))
            for (index, whistle) in found.enumerated() {
                #expect(
                    try await restored.download(Download(whistle.id)).file.contents(limit: .max)
                        == Clip.numbered(start + index).wav)
            }
        }
    }

    @Test func damageOnEitherSideIsFoundAndNeverSpreads() async throws {
        let world = try await World()
        var backup = Backup(to: world.scratch["backup"])
        var restore = Restore(into: world.scratch["restored"])
        let hash = try #require(await world.post().audio?.sha256)
        try await world.post()
        let snapshot = try await world.library.backUp(backup).snapshot
        try (backup.folder.root / "assets/\(hash.prefix(2))/\(hash)").flipLastBit()
        #expect(try await backup.folder.restore(Restore(into: nil)).damaged == [hash])
        #expect(await problem { try await backup.folder.restore(restore) }?.code == .damaged)
        #expect(try world.scratch["restored"].entries() == [])
        restore.allowsDamage = true
        #expect(try await backup.folder.restore(restore).damaged == [hash])

        backup.verifies = true
        #expect(try await world.library.backUp(backup).copied == 1)
        try (world.library.folder / "assets/\(hash.prefix(2))/\(hash)").flipLastBit()
        #expect(try await world.library.backUp(backup).snapshot.missing == [])
        #expect(try await backup.folder.restore(Restore(into: nil)).damaged == [])
        #expect(try await world.library.backUp(Backup(to: world.scratch["other"])).snapshot.missing == [hash])

        try backup.folder.file(of: snapshot.id, "sqlite").flipLastBit()
        restore.library = world.scratch["third"]
        restore.snapshot = snapshot.id
        #expect(await problem { try await backup.folder.restore(restore) }?.message.includes("has changed") == true)
        let other = try await World()
        #expect(await problem { try await other.library.backUp(backup) }?.message.includes("another library") == true)
        for place in [world.scratch.root, world.library.folder / "inside"] {
            #expect(await problem { try await world.library.backUp(Backup(to: place)) }?.code == .invalidInput)
        }
    }
}

import FoundationEssentials
import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct UndoTests {
    let world: World

    init() async throws { world = try await World() }

    func now(_ whistle: Whistle) async throws -> Whistle { try await world.ada.perform(GetWhistle(whistle.id)) }

    @discardableResult
    func undoLast(dryRun: Bool = false) async throws -> UndoEdit.Response {
        try await world.ada.perform(UndoEdit(world.ada.all(ListEdits())[0].id, dryRun: dryRun))
    }

    @Test(arguments: WhistleDetail.all)
    func eachDetailCanBeClearedAndBroughtBack(detail: WhistleDetail) async throws {
        try await world.ada.perform(CreateChannel("choir"))
        let whistle = try await world.post(
            .init(
                title: "Wren", comment: "At dawn", genre: "Folk", fields: ["mood": "calm"], recordedAt: .timestamp,
                channel: "choir"))
        var changes = WhistleChanges()
        changes.clear = [detail]
        let cleared = try await world.ada.edit(whistle, changes)
        let differing = whistle.detailTexts.filter { cleared.detailTexts[$0.key] != $0.value }
        #expect(
            differing.count == 1 && differing.keys.allSatisfy { [nil, "Unknown"].contains(cleared.detailTexts[$0]) })
        try await undoLast()
        #expect(try await now(whistle).details == whistle.details)
    }

    @Test func aSealedWhistlesDateCanBeClearedAndBroughtBack() async throws {
        let vault = Vault(world.ada, passphrase: "correct horse")
        let whistle = try await vault.upload(
            Upload(world.clip(), details: .init(title: "Wren", recordedAt: .timestamp))
        ).whistle
        var changes = WhistleChanges()
        changes.clear = [.recordedAt]
        let cleared = try await vault.edit(EditWhistles([whistle.id], changes: changes))[0]
        #expect(cleared.recordedAt == nil && cleared.title == "Wren")
        try await undoLast()
        #expect(try await vault.open(now(whistle)).recordedAt == whistle.recordedAt)
    }

    @Test func anUndoSparesWhatHasChangedSince() async throws {
        let first = try await world.post(.init(title: "One", fields: ["mood": "calm", "key": "D"]))
        let second = try await world.post(.init(title: "Two"))
        let gone = try await world.post()
        let slip = WhistleChanges(title: "Oops", genre: "Jazz", fields: ["mood": "", "key": "E"])
        try await world.ada.perform(EditWhistles([first.id, second.id, gone.id], changes: slip))
        let edit = try await world.ada.all(ListEdits())[0]
        #expect(edit.whistles == 3 && edit.details == ["fields", "genre", "title"])
        try await world.ada.edit(first, .init(title: "Better", comment: "New", fields: ["key": "F"]))
        try await world.ada.perform(DeleteWhistle(gone.id))

        #expect(await problem { try await world.bo.perform(UndoEdit(edit.id)) }?.code == .notFound)
        let preview = try await world.ada.perform(UndoEdit(edit.id, dryRun: true))
        #expect(try await now(second).title == "Oops")
        let undone = try await world.ada.perform(UndoEdit(edit.id))
        #expect(undone == preview && undone.restored == [first.id, second.id] && undone.spared == [first.id])
        let after = try await now(first)
        #expect(after.title == "Better" && after.comment == "New" && after.genre == "Unknown")
        #expect(after.fields == ["mood": "calm", "key": "F"])
        #expect(try await now(second).details == second.details)
        #expect(await problem { try await world.ada.perform(UndoEdit(edit.id)) }?.code == .alreadyDone)

        try await undoLast()
        #expect(try await now(second).title == "Oops")
    }

    @Test func undoingAPublicationGivesBackItsShares() async throws {
        try await world.bo.perform(SetFindable(true))
        let whistle = try await world.post(.init(visibility: .private))
        try await world.ada.perform(Share(whistle.id, with: "bo"))
        try await world.ada.edit(whistle, .init(visibility: .public))
        try await undoLast()
        #expect(try await world.bo.ids() == [whistle.id])
        #expect(try await world.cy.ids() == [])
        #expect(try await undoLast(dryRun: true).exposed == [whistle.id])
    }

    @Test func aWhistleWhoseChannelIsGoneGoesBackToItsOwnerAlone() async throws {
        try await world.ada.perform(CreateChannel("family", isPrivate: true))
        let whistle = try await world.post(.init(channel: "family"))
        try await world.ada.edit(whistle, .init(visibility: .public))
        try await world.ada.perform(DeleteChannel("family"))
        #expect(try await undoLast().spared == [whistle.id])
        #expect(try await now(whistle).visibility == .private)
    }

    @Test func undoingAnImportTakesBackItsSheet() async throws {
        for name in ["a", "b"] { _ = try world.clip("memos/\(name).wav") }
        func importing(_ sheet: String) async throws -> [Whistle] {
            var request = Import([world.scratch["memos"]])
            request.notes = NotesSheet(try world.scratch.write("notes.csv", Array(sheet.utf8)))
            _ = try await world.ada.imported(request)
            return try await world.ada.all(ListWhistles()).reversed()
        }
        let before = try await importing("file,title,answer,mood\na.wav,Wren,Air,calm\nb.wav,Lark,,\n")
        let slip = "file,title,answer,mood\na.wav,Lark,Jig,\nb.wav,Wren,Air,calm\n"
        _ = try await importing(slip)
        let run = try await world.ada.all(ListImports())[0]
        #expect(run.whistles == 0 && run.updated == 2)
        #expect(try await world.ada.perform(UndoImport(run.id)).restored == before.map(\.id))
        for whistle in before {
            let after = try await now(whistle)
            #expect(after.details == whistle.details && after.answer?.title == whistle.answer?.title)
            #expect(after.suggestionCount == whistle.suggestionCount)
        }
        #expect(try await world.ada.all(ListImports()).count == 1)
        #expect(try await importing(slip).map(\.title) == ["Lark", "Wren"])
    }

    @Test func droppingTheHistoryDropsItsEdits() async throws {
        try await world.ada.edit(world.post(), .init(title: "Wren"))
        #expect(try await world.ada.perform(DropHistory(of: "ada")).historyBytes == 0)
        #expect(try await world.ada.all(ListEdits()) == [])
    }
}

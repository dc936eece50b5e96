import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct TunebookTests {
    let world: World

    init() async throws { world = try await World() }

    func tune(_ title: String, song: Int) -> NewTune {
        var time: Float = 0
        let notes = inventedSong(song).map { pitch, seconds in
            defer { time += Float(seconds) }
            return Note(pitch: Float(pitch), start: time, length: Float(seconds))
        }
        return NewTune(title: title, source: "test.abc", notes: notes)
    }

    @Test func theStarterBookIsWholeAndBuiltIn() async throws {
        let files = try (projectRoot / "Media/Tunes").files().filter { $0.fileExtension == "abc" }
        let written = try files.map { try $0.readText().lines.count { $0.hasPrefix("X:") } }.reduce(0, +)
        let tunes = try await world.ada.all(ListTunes(book: "Starter"))
        #expect(written >= 100 && tunes.count == written && Set(tunes.map(\.title)).count == written)
        for request in [
            AddTunes([tune("x", song: 1)], to: "STARTER"), RemoveTunes([tunes[0].id]), RemoveTunebook("starter"),
        ] as [any Request] {
            #expect(await problem { try await world.ada.perform(Batch([request])) }?.code == .forbidden)
        }
    }

    @Test func aNewEditionOfTheStarterBookKeepsItsIDs() async throws {
        let before = try await world.ada.all(ListTunes())
        try world.library.database.write {
            try $0.execute("UPDATE book SET edition = 'old'")
            try $0.execute("UPDATE tune SET digest = 'old', id = '000000000000' WHERE id = \(before[0].id)")
        }
        let after = try await Library.open(world.library.folder, options: world.library.options).all(ListTunes())
        #expect(after == before)
    }

    @Test func aStarterTuneIsFoundAndSuggestedByItsOtherNames() async throws {
        #expect(try await world.ada.all(ListTunes(search: "love me tender")).map(\.title) == ["Aura Lee"])
        let result = try await world.ada.upload(Upload(projectRoot / "Media/Samples/greensleeves.flac"))
        #expect(result.suggestions.first?.otherTitles?.contains { $0.hasPrefix("What Child") } == true)
    }

    @Test func addingAgainMakesNoDuplicateInTheSameBook() async throws {
        let tunes = [tune("Søren's Reel", song: 1), tune("Søren's Reel", song: 2)]
        let first = try await world.ada.perform(AddTunes(tunes, to: "Folk"))
        let again = try await world.ada.perform(AddTunes(tunes, to: "folk"))
        #expect(
            first.map(\.isNew) == [true, true] && again.map(\.isNew) == [false, false]
                && again.map(\.tune) == first.map(\.tune))
        #expect(try await world.ada.perform(AddTunes(tunes, to: "Other")).allSatisfy(\.isNew))
        #expect(try await world.ada.all(ListTunes(book: "folk", search: "REE soren")).count == 2)
        #expect(try await world.ada.perform(RemoveTunebook("folk")) == 2)
        #expect(try await world.ada.perform(ListTunebooks()).map(\.name) == ["Other", "starter"])
    }

    @Test func aSearchFollowsItsBookAndASuggestionOutlivesItsTune() async throws {
        let added = try await world.ada.perform(AddTunes([tune("Mine", song: 1), tune("Other", song: 2)], to: "mine"))
        let result = try await world.ada.upload(Upload(world.take(of: 1)))
        let search = Identify(result.whistle.id, book: "mine")
        #expect(
            try await world.ada.perform(search).matches.map { "\($0.title ?? "") \($0.confident)" } == [
                "Mine true", "Other false",
            ])
        try await world.ada.perform(RemoveTunes([added[0].tune.id]))
        #expect(try await world.ada.perform(search).matches.map(\.title) == ["Other"])
        #expect(try await world.ada.all(ListSuggestions(for: result.whistle.id)).map(\.title) == ["Mine"])
    }

    @Test func onlyAnAdministratorChangesBooks() async throws {
        let added = try await world.ada.perform(AddTunes([tune("Mine", song: 1)], to: "mine"))
        let member = world.library.acting(withToken: try await world.library.perform(IssueToken(for: "bo")).token)
        for request in [
            AddTunes([tune("x", song: 2)], to: "mine"), RemoveTunes([added[0].tune.id]), RemoveTunebook("mine"),
        ] as [any Request] {
            #expect(await problem { try await member.perform(Batch([request])) }?.code == .forbidden)
        }
    }
}

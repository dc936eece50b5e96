import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct EditTests {
    @Test func editsOfDifferentDetailsMerge() async throws {
        let world = try await World()
        let whistle = try await world.post(.init(comment: "old", fields: ["keep": "1", "drop": "2"]))
        async let one = world.ada.edit(whistle, .init(title: "New", fields: ["add": "3"]))
        async let two = world.ada.edit(whistle, .init(comment: "", fields: ["drop": ""]))
        _ = try await (one, two)
        let merged = try await world.ada.perform(GetWhistle(whistle.id))
        #expect(
            merged.title == "New" && merged.comment == nil && merged.fields == ["keep": "1", "add": "3"]
                && merged.revision == 3)
        #expect(try await world.ada.edit(whistle, .init(title: "New")) == merged)
    }

    @Test func aStaleEditCarriesThreeRecords() async throws {
        let world = try await World()
        let original = try await world.post(.init(title: "First", comment: "Note"))
        let current = try await world.ada.edit(original, .init(title: "Second", comment: "Changed"), ifRevision: 1)
        let conflict = try #require(
            await problem { try await world.ada.edit(original, .init(title: "Third"), ifRevision: 1) }?.conflict)
        #expect(conflict.ancestor == original && conflict.current == current)
        #expect(conflict.attempted.title == "Third" && conflict.attempted.comment == "Note")
        #expect(try await world.ada.perform(GetWhistle(original.id)) == current)
        let invented = try #require(
            await problem { try await world.ada.edit(original, .init(title: "x"), ifRevision: 9) }?.conflict)
        #expect(invented.ancestor == nil)
    }

    @Test func manyChangeTogetherOrNotAtAll() async throws {
        let world = try await World()
        let ids = [try await world.post().id, try await world.post(by: world.bo).id]
        let before = try await world.ada.all(ListWhistles())
        #expect(
            await problem { try await world.ada.perform(EditWhistles(ids, changes: .init(title: "x"))) }?.code
                == .forbidden)
        #expect(await problem { try await world.ada.perform(DeleteWhistles(ids)) }?.code == .forbidden)
        #expect(try await world.ada.all(ListWhistles()) == before)
    }

    @Test func deletingCascadesAndFreesTheLastCopy() async throws {
        let world = try await World()
        let file = try world.clip()
        let first = try await world.post(file: file)
        let twin = try await world.post(file: file)
        try await world.ada.edit(first, .init(title: "x"))
        for person in [world.bo, world.cy] { try await person.suggest("Song", on: first) }

        let preview = try await world.ada.perform(PreviewDeletion(of: [first.id, twin.id, first.id]))
        #expect(
            preview.map { [$0.suggestions, $0.votes, $0.bytesFreed] } == [[1, 2, 0], [0, 0, first.audio?.bytes]])
        #expect(try await world.ada.perform(DeleteWhistles([first.id])) == [preview[0]])
        #expect(try world.storedFiles().count == 1)
        try await world.ada.perform(DeleteWhistles([twin.id]))
        #expect(try world.storedFiles().isEmpty)
        for table in ["suggestion", "vote", "revision", "asset", "asset_pin", "whistle_words", "job"] as [SQL] {
            #expect(try world.count(table) == 0, "\(table)")
        }
    }

    @Test func aFailedBatchSavesNothingAndFreesNothing() async throws {
        let world = try await World()
        let kept = try await world.post()
        let other = try await world.post()
        let batch = Batch([AddSuggestion(to: other.id, title: "x"), DeleteWhistles([kept.id]), GetWhistle(kept.id)])
        #expect(await problem { try await world.ada.perform(batch) }?.code == .notFound)
        #expect(try world.count("suggestion") == 0 && world.storedFiles().count == 2)
        let tooLong = Batch(Array(repeating: GetWhistle(kept.id), count: 501))
        #expect(await problem { try await world.ada.perform(tooLong) }?.code == .limitExceeded)
        #expect(await problem { try await world.ada.perform(Batch([Batch([])])) }?.code == .invalidInput)
    }

    @Test func aBatchAndItsResponseSurviveJSON() async throws {
        let world = try await World()
        let whistle = try await world.post()
        let saved = try JSON.text(Batch([AddSuggestion(to: whistle.id, title: "Song"), ListWhistles(search: "song")]))
        let response = try await world.bo.perform(JSON.decode(Batch.self, from: saved))
        let responses = try JSON.decode(Batch.Response.self, from: JSON.text(response)).responses
        #expect((responses[0] as? Suggestion)?.title == "Song")
        #expect((responses[1] as? Page<Whistle>)?.items.map(\.suggestionCount) == [1])
    }
}

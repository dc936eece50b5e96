import Foundation
import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct NotesTests {
    func request(_ world: World, _ sheet: String, dryRun: Bool = false, order: DateOrder? = nil) throws -> Import {
        var request = Import([world.scratch["memos"]], isDryRun: dryRun)
        request.notes = NotesSheet(try world.scratch.write("notes.csv", text: sheet), dateOrder: order)
        return request
    }

    func world(_ names: String...) async throws -> World {
        let world = try await World()
        for name in names { _ = try world.clip("memos/\(name).wav") }
        return world
    }

    @Test func rowsFillRecordsAndWhatIsUnpairedIsReported() async throws {
        let world = try await world("a", "b", "bare", "x/twin", "y/twin")
        let sheet = """
            file,title,genre,comment,date,visibility,answer,Mood
            a.wav,Air,r&b,Hummed,23/04/2019,Public,Greensleeves,Calm
            B.WAV,,Indie rock,,,,?,très calme
            gone.wav,Lost
            twin.wav,Which
            """
        for dryRun in [true, false] {
            let files = try await world.ada.imported(request(world, sheet, dryRun: dryRun))
            #expect(files.map(\.row) == [2, 3, nil, nil, nil, 4, 5])
            #expect(files.map(\.outcome).suffix(3) == [.imported, .skipped, .failed])
            #expect(files[2].warnings == [ImportedFile.noRowWarning])
            #expect(try await world.ada.ids().count == (dryRun ? 0 : 5))
        }
        let all = Array(try await world.ada.all(ListWhistles()).reversed())
        #expect(
            [all[0].title, all[0].genre, all[0].comment, all[0].answer?.title] == [
                "Air", "RnB", "Hummed", "Greensleeves",
            ])
        #expect((all[0].visibility, all[0].revision, all[0].recordedAt?.localText) == (.public, 1, "2019-04-23 12:00"))
        #expect(
            (all[1].genre, all[1].status, all[1].fields) == (
                "Rock", .open, ["genre": "Indie rock", "mood": "très calme"]
            ))

        func listed(_ adjust: (inout ListWhistles) -> Void) async throws -> [Whistle.ID] {
            var request = ListWhistles()
            adjust(&request)
            return try await world.ada.ids(request)
        }
        #expect(try await listed { $0.fields = ["MOOD": "calm"] } == [all[0].id])
        #expect(try await listed { $0.fields = ["mood": "tres calme", "genre": ""] } == [all[1].id])
        #expect(try await listed { $0.search = "calm" }.count == 2)
        #expect(try await listed { $0.until = TypedDate.period("2019")?.upperBound } == [all[0].id])
        #expect(try await listed { $0.since = TypedDate.period("2019-05")?.lowerBound }.count == 4)
    }

    @Test func aDoubtfulCellStopsEverythingAndNamesItsRow() async throws {
        let world = try await world("a", "b")
        let sheet = "Memos\nfile,date\na.wav,23/04/2019\nb.wav,01/02/2019\n"
        let refusal = try #require(await problem { try await world.ada.imported(request(world, sheet)) })
        #expect(refusal.message.includes("row 4") && refusal.hint.includes("--date-order dmy for 2019-02-01"))
        #expect(
            await problem { try await world.ada.imported(request(world, sheet, order: .monthFirst)) }?.message.includes(
                "row 3") == true)
        #expect(
            await problem { try await world.ada.imported(request(world, "file,visibility\na.wav,friends")) }?.message
                .includes("row 2") == true)
        #expect(try await world.ada.ids() == [])
        _ = try await world.ada.imported(request(world, sheet, order: .dayFirst))
        #expect(try await world.ada.all(ListWhistles())[0].recordedAt?.localText == "2019-02-01 12:00")
    }

    @Test func aCorrectedSheetChangesOnlyItsChangedCells() async throws {
        let world = try await world("a")
        try world.scratch.write("memos/copy.wav", world.scratch["memos/a.wav"].read())
        let head = "file,title,comment,answer,mood,place,key\ncopy.wav,Other\n"
        _ = try await world.ada.imported(request(world, head + "a.wav,Air,Old,Grensleeves,calm,Skye,G"))
        let first = try await world.ada.all(ListWhistles())[0]
        try await world.ada.edit(first, .init(title: "Mine", fields: ["place": "Harris"]))

        let corrected = head + "a.wav,Air,New,Greensleeves,,,G"
        #expect(
            try await world.ada.imported(request(world, corrected, dryRun: true))[0].changed == [
                "answer", "comment", "fields.mood",
            ])
        #expect(try await world.ada.perform(GetWhistle(first.id)).comment == "Old")
        _ = try await world.ada.imported(request(world, corrected))
        let now = try await world.ada.all(ListWhistles())
        #expect(now.map { [$0.title, $0.comment] } == [["Mine", "New"]])
        #expect(now[0].fields == ["place": "Harris", "key": "G"])
        #expect(
            try await world.ada.all(ListSuggestions(for: first.id)).map { "\($0.title) \($0.state)" } == [
                "Greensleeves accepted"
            ])

        #expect(try await world.ada.imported(request(world, corrected)).flatMap(\.changed) == [])
        #expect(try await world.ada.all(ListWhistles()) == now)
        let replaced = try await world.ada.imported(request(world, "file,title\na.wav,Air in G"))
        #expect(replaced[0].warnings == ["The sheet's new title replaces your edit."])
    }

    @Test func aSheetWarnsOfWhatItReplacesAndKeepsWhatWasYourOwn() async throws {
        let world = try await world("a")
        let id = try #require(await world.ada.imported(request(world, "file,comment,date\na.wav,,2019-04-12"))[0].id)
        try await world.ada.perform(
            EditWhistle(id, changes: .init(comment: "Mine", recordedAt: Date(yearFirst: "2018"))))
        try await world.ada.perform(AddSuggestion(to: id, title: "Air", artist: "Bach"))
        let filled = try await world.ada.imported(request(world, "file,comment,answer\na.wav,Theirs,Air"))
        #expect(filled[0].warnings == ["The sheet's new comment replaces your edit."])
        let elsewhere = ApplyNotes([.init(id, cells: ["answer": "", "date": "2019-04-12T12:00:00.000+05:45"])])
        #expect(try await world.ada.perform(elsewhere)[0].changed == ["answer"])
        #expect(
            try await world.ada.all(ListSuggestions(for: id)).map { [$0.artist, $0.state.rawValue] } == [
                ["Bach", "proposed"]
            ])
    }

    @Test func aFolderColumnChoosesTheFileAndAStrayQuoteCannotSwallowARow() async throws {
        let world = try await world("a", "x/a")
        for sheet in ["filename,path\na.wav,x/a.wav", "File Name,Folder\na.wav,x"] {
            #expect(try await world.ada.imported(request(world, sheet, dryRun: true)).map(\.row) == [nil, 2])
        }
        let dittos = "file\tplace\tkey\na.wav\t\"\tG\nx/a.wav\t\"\tD"
        #expect(
            await problem { try await world.ada.imported(request(world, dittos)) }?.message.includes("runs on") == true)
    }

    @Test func anUndoSparesWhatWasEditedPublishedOrAnswered() async throws {
        let world = try await world("a", "b", "c", "d", "e")
        let other = try await world.post()
        let ids = try await world.ada.imported(request(world, "file,answer,visibility\na.wav,Air,\nd.wav,,public"))
            .compactMap(\.id)
        try await world.ada.perform(EditWhistle(ids[1], changes: .init(title: "Mine")))
        try await world.ada.perform(EditWhistle(ids[2], changes: .init(visibility: .unlisted)))
        try await world.bo.perform(AddSuggestion(to: ids[3], title: "Reel"))
        let past = try #require(await world.ada.all(ListImports()).first)
        var listing = ListWhistles()
        listing.import = past.id
        #expect(try await (past.whistles, world.ada.ids(listing)) == (5, ids.reversed()))
        #expect(await problem { try await world.bo.perform(UndoImport(past.id)) }?.code == .notFound)

        let preview = try await world.ada.perform(UndoImport(past.id, dryRun: true))
        #expect(try await world.ada.perform(UndoImport(past.id)) == preview)
        #expect(
            (preview.deleted, preview.spared.map(\.reason)) == ([ids[0], ids[4]], ["edited", "published", "answered"]))
        #expect(try await world.ada.ids() == [ids[3], ids[2], ids[1], other.id])
        #expect(try await world.ada.imported(Import([world.scratch["memos"]])).count { $0.outcome == .imported } == 2)
        try await world.ada.perform(DeleteWhistles(Array(ids[1...3])))
        #expect(try await world.ada.all(ListImports()).map(\.whistles) == [2])
    }

    @Test func theMatcherLearnsASheetsAnswer() async throws {
        let world = try await World()
        try world.scratch.write("memos/a.wav", Performer.whistler.perform(inventedSong(3)).wav)
        _ = try await world.ada.imported(request(world, "file,answer\na.wav,Gran's waltz"))
        let again = try world.scratch.write("again.wav", Performer.singer.perform(inventedSong(3)).wav)
        let result = try await world.ada.upload(Upload(again, details: .init(visibility: .private)))
        #expect(result.suggestions.map(\.title) == ["Gran's waltz"])
    }
}

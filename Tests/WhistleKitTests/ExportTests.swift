import Foundation
import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct ExportTests {
    /// Ada's whistles, with every kind of detail and awkward names.
    func filled() async throws -> World {
        let world = try await World()
        try await world.ada.perform(AddGenre("Polka"))
        let fields = ["=cmd": "@SUM(1)", "Title": "<&>\u{1}"]
        let asked = try await world.post(
            .init(title: "../=CON: é?", comment: "-1\n\"two\"", genre: "polka", fields: fields))
        let guess = try await world.bo.suggest("Air", on: asked, artist: "Bach", note: "Surely")
        try await world.cy.perform(Vote(for: guess.id, link: "https://example.org/air"))
        try await world.ada.perform(Vote(for: guess.id))
        try await world.ada.perform(AcceptSuggestion(guess.id))
        try await world.ada.perform(RejectSuggestion(world.cy.suggest("Reel", on: asked).id))
        let twice = try world.clip("Take.wav")
        try await world.ada.edit(world.post(file: twice), .init(visibility: .unlisted))
        try await world.post(.init(title: "take", fields: ["Mood": "a", "MOOD": "b"]), file: twice)
        _ = try world.clip("memos/día 1/a.wav")
        var request = Import([world.scratch["memos"]])
        request.notes = NotesSheet(try world.scratch.write("notes.csv", text: "file,mood\na.wav,calm"))
        _ = try await world.ada.imported(request)
        try await world.post(by: world.bo)
        return world
    }

    @Test func anExportComesBackRecordByRecordAndByteByByte() async throws {
        let source = try await filled()
        let target = try await World()
        let folder = source.scratch["out"]
        #expect(try await source.ada.export(Export(to: folder)).whistles == 4)
        let names = ["Take.wav", "_=CON_ é_.wav", "día 1/a.wav", "take (2).wav"].map {
            folder / "recordings" / LocalPath($0)
        }
        #expect(try folder.files() == names + [folder / "whistles.json"])

        #expect(
            try await target.ada.imported(Import([folder], isDryRun: true)).map(\.outcome)
                == Array(repeating: .imported, count: 4))
        #expect(try await target.ada.ids() == [])
        _ = try await target.ada.imported(Import([folder]))
        let before = try await source.ada.all(ListOwnRecords())
        let after = try await target.ada.all(ListOwnRecords())
        // A server cannot vouch for the names in a member's export.
        #expect(after.flatMap(\.suggestions).map(\.unverified) == [Contract.isRemote, Contract.isRemote])
        #expect(
            try JSON.text(after).replacing("\"unverified\":true", with: "\"unverified\":false") == JSON.text(before))
        for id in before.map(\.whistle.id) {
            #expect(
                try await target.ada.download(Download(id)).file.contents(limit: .max)
                    == source.ada.download(Download(id)).file.contents(limit: .max))
        }
        #expect(try await target.bo.perform(GetProfile(of: "bo")).answers == (Contract.isRemote ? 0 : 1))
        #expect(try await target.ada.ids(ListWhistles(search: "bach")) == [before[0].whistle.id])
        for library in [source.ada, target.ada] {
            #expect(
                try await library.imported(Import([folder])).map(\.outcome) == Array(repeating: .duplicate, count: 4))
        }
    }

    @Test func anIDComesBackOnlyToItsOwnerAndOnlyIfItIsFree() async throws {
        let world = try await World()
        let whistle = try await world.post()
        try await world.ada.export(Export(to: world.scratch["out"]))
        let request = Import([world.scratch["out"]])
        let copy = try await world.bo.imported(request)[0].id
        #expect(copy != whistle.id)
        #expect(try await world.bo.imported(request).map(\.id) == [copy])
        try await world.ada.perform(DeleteWhistle(whistle.id))
        #expect(try await world.cy.imported(request)[0].id != whistle.id)
        #expect(try await world.ada.imported(request)[0].id == whistle.id)
    }

    @Test func damageIsReportedAndSpoilsNothingElse() async throws {
        let world = try await World()
        let (first, _, folder) = (try await world.post(), try await world.post(), world.scratch["out"])
        try await world.ada.export(Export(to: folder))
        #expect(await problem { try await world.ada.export(Export(to: folder)) }?.code == .alreadyExists)
        try (folder / "recordings/clip1.wav").flipLastBit()
        _ = try world.clip("out/recordings/unlisted.wav")
        #expect(try await world.bo.imported(Import([folder])).map(\.outcome) == [.failed, .imported, .skipped])
        try (folder / "whistles.json").write(Array((folder / "whistles.json").read().dropLast(9)))
        #expect(await problem { try await world.cy.imported(Import([folder])) }?.message.includes("is damaged") == true)

        try world.damage(first)
        let summary = try await world.ada.export(Export(to: world.scratch["again"]))
        #expect(try (summary.whistles, summary.failed, world.scratch["again/recordings"].files().count) == (2, 1, 1))
    }

    @Test func theOtherFormatsAreReadByOtherParsersAndCSVIsANotesSheet() async throws {
        let world = try await filled()
        let folder = world.scratch["out"]
        for format in [ExportFormat.csv, .xml, .plist] {
            try await world.ada.export(Export(to: folder, format: format))
        }
        let script = """
            import csv, plistlib, sys, xml.etree.ElementTree as tree
            at = sys.argv[1]
            first = plistlib.load(open(at + "/whistles.plist", "rb"))["whistles"][0]
            element = tree.parse(at + "/whistles.xml").find("whistles/whistle")
            assert first["comment"] == element.findtext("comment") == '-1\\n"two"'
            assert first["fields"]["Title"] == element.findtext("fields/field[@name='Title']") == "<&>\\ufffd"
            assert first["suggestions"][0]["backers"][0]["name"] == element.findtext(".//backer/name") == "cy"
            rows = [row for name in ("whistles", "suggestions") for row in csv.reader(open(f"{at}/{name}.csv", encoding="utf-8-sig"))]
            print(len(rows), sum(cell[:1] in tuple("=+-@") for row in rows for cell in row), end="")
            """
        #expect(String(decoding: try runTool("python3", ["-c", script, folder.description]), as: UTF8.self) == "8 0")
        var request = Import([folder])
        request.notes = NotesSheet(folder / "whistles.csv")
        let files = try await world.ada.imported(request)
        #expect((files.compactMap(\.row).sorted(), files.flatMap(\.changed)) == ([2, 3, 4, 5], []))
    }
}

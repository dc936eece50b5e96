import TestSupport
import Testing

@testable import WhistleKit

/// Imported memos whose files are renamed, moved or retagged.
@Suite(Contract(), .bounded)
struct MovedMemoTests {
    let world: World

    init() async throws { world = try await World() }

    @discardableResult
    func write(_ name: String, clip: Int = 1, _ tags: String...) throws -> LocalPath {
        try world.scratch.write(name, Clip.numbered(clip).encoded("-f flac", tags.flatMap { ["-metadata", $0] }))
    }

    @discardableResult
    func importing(_ folder: String = "memos", isDryRun: Bool = false) async throws -> [ImportedFile] {
        try await world.ada.imported(Import([world.scratch[folder]], isDryRun: isDryRun))
    }

    func found(_ words: String) async throws -> [Whistle.ID] { try await world.ada.ids(ListWhistles(search: words)) }

    @Test(arguments: [false, true])
    func aRenamedAndRetaggedMemoIsOneWhistleWithItsFirstRecording(isFromAnEarlierVersion: Bool) async throws {
        let file = try write("memos/Recording.flac", "genre=Jazz")
        let original = try file.read()
        let id = try #require(await importing()[0].id)
        if isFromAnEarlierVersion {
            try world.library.database.write { _ = try $0.execute("UPDATE asset SET sound = NULL") }
        }
        try file.move(to: file.parent / "Moonlight.flac")
        #expect(try await importing(isDryRun: true)[0].formerPath != nil)
        #expect(try await found("moonlight") == [])
        try await importing()
        #expect(try await [found("moonlight"), found("recording")] == [[id], []])

        try (file.parent / "Moonlight.flac").remove()
        try write("memos/songs/Verse.flac", "title=Lantern", "genre=Folk", "date=2019-04-23")
        #expect(try await importing().map { [$0.id == id, $0.formerPath != nil] } == [[true, true]])
        #expect(try await importing().map { [$0.id == id, $0.formerPath != nil] } == [[true, false]])
        #expect(try await [found("lantern verse"), world.ada.ids()] == [[id], [id]])
        let whistle = try await world.ada.perform(GetWhistle(id))
        #expect(whistle.genre == "Folk" && whistle.recordedAt?.localText.hasPrefix("2019-04-23") == true)
        #expect(try await world.ada.download(Download(id)).file.contents(limit: .max) == original)
    }

    @Test(arguments: ["Caf\u{E9}.flac", "Cafe\u{301}.flac"])
    func aRetagIsToldApartFromAMoveHoweverAnAccentIsWritten(name: String) async throws {
        let file = try write("memos/\(name)", "title=First")
        try await importing()
        try write("memos/\(name)", "title=Second")
        #expect(try await importing().map(\.reason) == ["Its tags have changed."])
        try file.move(to: file.parent / "Moved.flac")
        #expect(try await importing().map(\.reason) == ["It was at \(file)."])
    }

    @Test(arguments: [Array("Caf\u{E9}".utf8), Array("Cafe\u{301}".utf8), Array("Caf".utf8) + [0xE9]])
    func aMemoIsLookedForUnderTheDisksOwnSpelling(bytes: [UInt8]) async throws {
        let folder = world.scratch.root / LocalPath(bytes: bytes)
        let file = folder / LocalPath(bytes: bytes + ".flac".utf8)
        try write("memos/first.flac").parent.move(to: folder)
        try (folder / "first.flac").move(to: file)
        func moves() async throws -> [String] {
            try await world.ada.imported(Import([folder])).filter { $0.formerPath != nil }.map {
                LocalPath($0.path).name
            }
        }
        #expect(try await moves() == [])

        let copy = try (folder / "copy.flac").write(file.read())
        try write("tagged.flac", "title=Copy").move(to: folder / "tagged.flac")
        #expect(try await moves() == [])
        #expect(try await world.ada.ids().count == 2)

        try file.remove()
        #expect(try await moves() == [copy.name])
    }

    @Test func anEditOutlastsARetagAndADeletedMemoStaysOut() async throws {
        try write("memos/a.flac", "genre=Jazz")
        let whistle = try await world.ada.perform(GetWhistle(#require(await importing()[0].id)))
        try await world.ada.edit(whistle, .init(genre: "Soul"))
        try write("memos/a.flac", "genre=Folk")
        try await importing()
        #expect(try await world.ada.perform(GetWhistle(whistle.id)).genre == "Soul")
        try await world.ada.perform(DeleteWhistle(whistle.id))
        try write("memos/a.flac", "genre=Rock")
        #expect(try await importing().map(\.outcome) == [.skipped])
        #expect(
            try await world.ada.imported(Import([world.scratch["memos"]], again: true)).map(\.outcome) == [.imported])
    }

    @Test func aDryRunLetsOnlyOneFileTakeAWhistle() async throws {
        let file = try write("memos/a.flac")
        try await importing()
        try file.remove()
        try write("memos/b.flac", "title=One")
        try write("memos/c.flac", "title=Two")
        for isDryRun in [true, false] {
            #expect(
                try await importing(isDryRun: isDryRun).map(\.outcome.rawValue).sorted() == ["duplicate", "imported"])
        }
    }

    @Test func aCopyOrOtherSoundAtTheSamePathTakesNothingFromTheOriginal() async throws {
        let file = try write("memos/Moonlight.flac")
        let id = try #require(await importing()[0].id)
        try world.scratch.write("card/REC001.flac", file.read())
        try write("card/Tagged.flac", "title=Copy")
        #expect(
            try await importing("card").map { [$0.id == id, $0.formerPath == nil] } == [[true, true], [false, true]])
        try world.scratch["memos"].move(to: world.scratch["unplugged"])
        try await importing("card")
        try write("memos/Moonlight.flac", clip: 2)
        #expect(try await importing().map(\.outcome) == [.imported])
        #expect(try await found("moonlight").count == 2)
    }
}

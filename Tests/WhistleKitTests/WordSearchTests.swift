import TestSupport
import Testing

@testable import WhistleKit

/// All the words here are invented.
@Suite(Contract(), .bounded)
struct WordSearchTests {
    let world: World

    init() async throws { world = try await World() }

    func add(_ title: String, song: Int, _ lines: String...) async throws {
        var tune = try await TunebookTests().tune(title, song: song)
        tune.lyrics = lines.enumerated().map { LyricLine(text: $1, start: Double(10 * $0)) }
        try await world.ada.perform(AddTunes([tune], to: "songs"))
    }

    func best(_ words: String) async throws -> Match? {
        try await world.bo.perform(Identify(words: words)).matches.first
    }

    @Test func halfALineNamesItsSongAndShowsOnlyThatLine() async throws {
        try await add(
            "Harbour", song: 1, "A secret first verse", "We carried lanterns over the frozen harbour at midnight",
            "A secret end")
        try await add("Moon", song: 2, "今晚的月亮照在安静的小河上")
        try await add("Scrambled", song: 3, "harbour the at frozen we over midnight lanterns carried")
        let reply = try await world.bo.perform(Identify(words: "CARRIED lanturns across the frôzen harbor at"))
        let match = reply.matches[0]
        #expect(match.title == "Harbour" && match.confident && match.foundBy == [.words] && match.offsetSeconds == 10)
        #expect(try match.line?.text.hasPrefix("We carried") == true && !JSON.text(reply).includes("secret"))
        #expect(try await best("月亮照在安静的河上")?.title == "Moon")
        #expect(try await best("nothing like this was ever sung") == nil)
        let tune = try await world.bo.perform(GetTune(#require(Tune.ID(rawValue: match.id))))
        #expect(try !JSON.text(tune).includes("lanterns"))
    }

    @Test func wordsAndAHumAddUpWhereNeitherIsSure() async throws {
        for song in 1...3 { try await add("Piece \(song)", song: song, "the river runs beneath the winter stars") }
        let words = "river runs beneath the winter stars"
        #expect(try await best(words)?.confident == false)
        var notes = try await RecordingFile(world.take(of: 2)).inspect().melody.notes
        for index in notes.indices { notes[index].pitch += [0.5, -0.4, 0][index % 3] }
        var madeSure = 0
        for count in 3...14 {
            var hum = Identify(notes: Array(notes.prefix(count)))
            let alone = try await world.bo.perform(hum).matches.first { $0.title == "Piece 2" }
            hum.words = words
            let together = try await world.bo.perform(hum).matches[0]
            guard together.confident, alone?.confident != true else { continue }
            #expect(together.title == "Piece 2" && Set(together.foundBy ?? []) == [.melody, .words])
            madeSure += 1
        }
        #expect(madeSure > 0)
    }

    @Test func aQuestionsWordsHelpTheMatcher() async throws {
        try await add("Harbour", song: 1, "We carried lanterns over the frozen harbour at midnight")
        let upload = try Upload(
            world.clip(), details: .init(fields: ["words": "lanterns over the frozen harbour at midnight"]))
        #expect(try await world.bo.upload(upload).suggestions.map(\.title) == ["Harbour"])
    }

    @Test(arguments: ["flac", "mp3"])
    func aRecordsWordsComeFromItsTagOrFromAFileThatIsAddedLater(format: String) async throws {
        let verses = (1...200).map { "Verse number \($0) goes by" }.joined(separator: "\n")
        let tags = ["-metadata", "lyrics=\(verses)\nPaper boats are sailing down the gutter"]
        try world.scratch.write(
            "music/Boats.\(format)", Clip.inventedRecord(1, seconds: 8).encoded("-f \(format)", tags))
        try await world.learn([])
        #expect(
            try await best("boats are sailing down the gutter")?.line
                == LyricLine(text: "Paper boats are sailing down the gutter"))
        try world.scratch.write(
            "music/Boats.lrc", text: "[ar:Nobody]\r\n[00:04.50]Kites are tangled in the wires again\r\n")
        #expect(try await world.learn([]).read == 0)
        #expect(try await best("kites tangled in the wires again")?.offsetSeconds == 4.5)
    }

    @Test func manySongsAreFoundThroughTheIndex() async throws {
        var chance = Seeded(1)
        let lines = (0..<400).map { _ in
            (0..<100).map { _ in String((0..<5).map { _ in "abdefgiklmnoprstu".randomElement(using: &chance) ?? "a" }) }
        }
        let tunes = try await (0..<400).map { [blank = TunebookTests().tune("", song: 1)] number in
            var tune = blank
            tune.title = "Piece \(number)"
            tune.lyrics = lines[number].split(intoRunsOf: 10).map { LyricLine(text: $0.joined(separator: " ")) }
            return tune
        }
        for run in tunes.split(intoRunsOf: 100) { try await world.ada.perform(AddTunes(run, to: "songs")) }
        try world.library.extendIndexes(Cancellation())
        #expect(
            try await eventually {
                try #require(world.library.indexes.folder).files().contains { $0.parent.name == "lyrics" }
            })
        for number in [0, 200, 399] {
            #expect(try await best(lines[number][37..<43].joined(separator: " "))?.title == "Piece \(number)")
        }
    }

    @Test func wordsPastTheLimitsAreRefused() async throws {
        #expect(await problem { try await best(String(repeating: "la ", count: 101)) }?.code == .limitExceeded)
        for words in [" ?! ", "ab"] { #expect(await problem { try await best(words) }?.code == .invalidInput) }
        #expect(
            await problem { try await add("Long", song: 1, String(repeating: "la ", count: 7000)) }?.code
                == .limitExceeded)
        #expect(try await world.ada.perform(ListTunebooks()).map(\.name) == ["starter"])
    }
}

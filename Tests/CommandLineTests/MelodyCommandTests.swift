import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct MelodyCommandTests {
    var sandbox: Sandbox
    let sample = (projectRoot / "Media/Samples/ode-to-joy.wav").description

    init() throws { sandbox = try Sandbox() }

    @Test func uploadingASamplePrintsItsSongAndInfoItsNotes() async throws {
        let output = try await sandbox.run("upload", sample)
        #expect(output.text.includes("It sounds like Ode to Joy"))
        let info = try await sandbox.run("info", String(output.text.prefix(12))).text
        #expect(
            info.includes("E6 E6 F6 G6 G6 F6 E6 D6 C6")
                && info.unicodeScalars.contains { (0x2801...0x28FF).contains($0.value) })
    }

    @Test func aScanSaysWhatChangedAndKeepsACorrection() async throws {
        #expect(try await sandbox.run("tunes", "scan").status == 1)
        let air = try sandbox.scratch.write("music/air.abc", text: "X:1\nT:Air\nK:C\nCDEF\n")
        try sandbox.scratch.write("music/drafts/x.abc", text: "X:1\nT:Draft\nK:C\nFEDC\n")
        let added = try await sandbox.run("tunes", "add", "music", "--exclude", "music/drafts/", "--json").records(
            Tune.self)
        #expect(added.map(\.title) == ["Air"])
        #expect(try await sandbox.run("tunes", "edit", added[0].id.rawValue, "--title", "Ayre").text.includes("Ayre"))
        try air.move(to: air.parent / "old air.abc")
        let dry = try await sandbox.run("tunes", "scan", "--dry-run").text.lines
        #expect(dry.map { $0.prefix(4) } == ["gone", "new ", "mine", ""])
        #expect(try await sandbox.run("tunes", "scan").text.includes("mine: 0 learnt, 1 updated, 0 missing."))
        #expect(
            try await sandbox.run("tunes", "list", "--book", "mine", "--json").records(Tune.self).map(\.title) == [
                "Ayre"
            ])
    }

    @Test func identifyNeedsNoLibraryAndGoesOnPastABadFile() async throws {
        try sandbox.scratch.write("tone.wav", Clip.tone().wav)
        let output = try await sandbox.run("identify", "missing.wav", sample, "tone.wav", "--json", "--limit", "2")
        let responses = try output.records(Identify.Response.self)
        #expect(try output.status == 1 && output.object()["query"] as? String == sample)
        #expect(responses.map(\.matches.count) == [2, 0] && responses[0].matches[0].source == "classical-themes.abc")
        #expect(try await sandbox.run("identify", "tone.wav").text.hasPrefix("No melody was heard"))
        #expect(try sandbox.scratch.root.entries() == ["tone.wav"])
    }

    @Test func aFolderOfTunesLoadsAroundItsBadOnes() async throws {
        try sandbox.scratch.write("book/reels.ABC", text: "X:1\nT:Good\nK:G\nGABc|\n\nX:2\nT:Bad\nK:Z\nGAB\n")
        let events: [UInt8] = [0, 0x90, 60, 90, 96, 60, 0, 0, 62, 90, 96, 62, 0, 0, 64, 90, 96, 64, 0]
        try sandbox.scratch.write(
            "book/deep/My_Song.mid", "MThd\0\0\0\u{6}\0\0\0\u{1}\0`MTrk\0\0\0\u{13}".utf8 + events)
        try sandbox.scratch.write("book/readme.txt", text: "Not a tune.")
        for _ in 0..<2 {
            let output = try await sandbox.run("tunes", "add", "book")
            #expect(
                output.status == 1 && output.errors.includes("book/reels.ABC, line 8: 'Bad'")
                    && !output.errors.includes("readme"))
        }
        #expect(
            try await sandbox.records(Tune.self, ["tunes", "list", "--book", "mine"]).map(\.title) == [
                "Good", "My Song",
            ])
        #expect(
            try await sandbox.shell("whistle tunes list --book mine | whistle tunes remove -").text
                == "Removed 2 tunes.\n")
    }

    @Test mutating func whatTunesShowPlaysIsThatTune() async throws {
        try await sandbox.post()
        let id = try await sandbox.records(Tune.self, ["tunes", "list", "--search", "london bridge"])[0].id.rawValue
        try sandbox.allowOnly("cp")
        try await sandbox.run("config", "set", "player", "cp -t .")
        #expect(try await sandbox.run("tunes", "show", String(id.prefix(8)), "--play", "--from", "0:02").status == 0)
        let played = try #require(sandbox.scratch.root.entries().first { $0.name.count > 40 })
        let best = try await sandbox.records(Identify.Response.self, ["identify", "\(played)"])[0].matches[0]
        #expect(best.id == id && best.confident && abs(best.offsetSeconds - 2) < 0.5)
    }

    @Test mutating func aRecordIsPlayedFromWhereTheHumBegan() async throws {
        let song = inventedSong(1, notes: 40)
        let record = Performer.singer.record(song)
        try sandbox.scratch.write("music/Song.wav", record.wav)
        try sandbox.scratch.write("hum.wav", Performer.whistler.perform(Array(song[20...])).wav)
        try await sandbox.run("tunes", "add", "music")
        try sandbox.allowOnly("cp", "sed")
        try await sandbox.run("config", "set", "player", "cp -t music")
        let play = #"eval "$(whistle identify hum.wav | sed -n 's/.*To hear it: //p')""#
        #expect(try await sandbox.shell(play).status == 0)
        let played = try #require(sandbox.scratch["music"].entries().first { $0.name != "Song.wav" })
        let seconds = try Clip.decoded(sandbox.scratch["music"] / played, rate: 8000).seconds
        #expect(abs(seconds - song[20...].map(\.seconds).reduce(0, +)) < 1.5)

        try sandbox.scratch["music/Song.wav"].remove()
        #expect(try await sandbox.shell(play).errors.includes("Its notes are played instead"))
    }

    @Test func addingRecordsCarriesOnAfterCtrlC() async throws {
        let record = Performer.singer.record(inventedSong(1, notes: 60)).wav
        for number in 0..<12 * processorCount { try sandbox.scratch.write("music/\(number).wav", record) }
        let script = """
            set -m; "$0" tunes add music --json >first & until [ -s first ]; do sleep 0.02; done; kill -INT $!; wait $!
            """
        #expect(try await sandbox.shell(script).status == 130)
        let saved = try await sandbox.records(Tune.self, ["tunes", "list", "--book", "mine", "--all"]).count
        let rest = try await sandbox.run("tunes", "add", "music").text
        #expect(
            saved > 0 && rest.includes("Added \(12 * processorCount - saved) tunes") && rest.includes("had \(saved),"))
    }

    @Test func aCacheThatCannotBeWrittenOnlySlowsASearch() async throws {
        try sandbox.scratch.write(".cache/whistle", text: "in the way")
        // Enough for an index to be due.
        try sandbox.scratch.write("many.abc", text: (1...8000).map { "X:1\nT:\($0)\nK:C\nCGc\n\n" }.joined())
        try await sandbox.run("tunes", "add", "many.abc")
        let output = try await sandbox.run("upload", sample)
        #expect(output.status == 0 && output.text.includes("Ode to Joy") && output.errors.includes("warning"))
    }

    @Test func theCommandsThatItSuggestsCanBePasted() async throws {
        let sample = "\(projectRoot / "Media/Samples/ode-to-joy.wav")"
        // There is no library yet for the first, and the others' is not the usual one.
        for script in [
            #"eval "$(whistle identify "$1" 2>&1 | sed -n 's/.*To hear it: //p' | sed 's/ --play//')""#,
            #"eval "$(whistle upload "$1" --library 'my songs' --as bo | sed -n 's/.*If so: //p')""#,
            #"eval "$(whistle import "$1" --library other 2>&1 | sed -n 's/To see them: \(.*\)\. To take.*/\1/p')""#,
        ] {
            let output = try await sandbox.shell(script, [sample])
            #expect(output.status == 0 && output.text.folded.includes("joy"), "\(script): \(output.errors)")
        }
    }
}

import Glibc
import TestSupport
import Testing

@testable import WhistleKit

/// A book that follows its folders.
@Suite(Contract(), .bounded)
struct FollowingTests {
    let world: World
    var music: LocalPath { world.scratch["music"] }

    init() async throws { world = try await World() }

    func sound(_ song: Int) -> Clip { Performer.singer.record(inventedSong(song, notes: 14)) }

    @discardableResult
    func write(_ name: String, song: Int, _ tags: String...) throws -> LocalPath {
        let format = LocalPath(name).fileExtension
        return try world.scratch.write(
            "music/" + name,
            format == "wav"
                ? sound(song).wav
                : sound(song).encoded(
                    (format == "mp3" ? "-ar 44100 -b:a 192k " : "") + "-f \(format)",
                    tags.flatMap { ["-metadata", $0] }))
    }

    /// With the messages of its problems and warnings, and how many files were listened to or parsed.
    @discardableResult
    func scan(adding names: [String] = [], _ adjust: (inout TuneScan) -> Void = { _ in }) async throws -> (
        report: ScanReport, said: String, read: Int
    ) {
        var scan = TuneScan(book: "records", adding: names.map { world.scratch[$0] })
        adjust(&scan)
        var steps: [TuneProgress] = []
        let report = try await world.ada.scanTunes(scan) { steps.append($0) }
        return (
            report, steps.flatMap { $0.problems + $0.warnings }.map(\.description).joined(separator: "\n"),
            steps.last?.filesDone ?? 0
        )
    }

    func tunes() async throws -> [Tune] { try await world.ada.all(ListTunes(book: "records")) }
    func titles() async throws -> [String] {
        try await tunes().map { $0.title + ($0.missing == true ? " (missing)" : "") }
    }

    func identify(_ song: Int) async throws -> Match {
        try await world.bo.perform(Identify(notes: RecordingFile(world.take(of: song)).inspect().melody.notes)).matches[
            0]
    }

    @Test func aRecordKeepsItsIDAndSuggestionThroughRetaggingMovingAndConverting() async throws {
        var file = try write("track.flac", song: 1, "title=Harbor Lites", "artist=Wrong")
        try await scan(adding: ["music"])
        let id = try await tunes()[0].id
        let guess = try await world.bo.upload(Upload(world.take(of: 1))).suggestions[0].id
        for (name, title, listened) in [("Larks/Harbour Lights.flac", "Harbour Lights", 0), ("small.mp3", "Lights", 1)]
        {
            try file.remove()
            file = try write(name, song: 1, "title=\(title)")
            let (report, _, read) = try await scan()
            #expect(read == listened && report.files.map(\.change) == [.gone, .new] && report.scan?.missing == 0)
            #expect(
                try await tunes().map { [$0.id.rawValue, $0.title, $0.artist, $0.recordPath] } == [
                    [id.rawValue, title, nil, "\(file.absolute())"]
                ])
            let suggestion = try await world.bo.perform(GetSuggestion(guess))
            #expect(suggestion.title == title && suggestion.source?.id == id.rawValue)
        }
    }

    @Test func aRecordThatIsConvertedFirstAndDeletedLaterKeepsItsIDAndCorrection() async throws {
        let original = try write("A.flac", song: 1)
        try await scan(adding: ["music"])
        let id = try await world.ada.perform(EditTune(tunes()[0].id, title: "Corrected")).id
        try write("A.mp3", song: 1)
        try await scan()
        try original.remove()
        try await scan()
        #expect(
            try await tunes().map { [$0.id.rawValue, $0.title, $0.source] } == [[id.rawValue, "Corrected", "A.mp3"]])
        try await world.ada.perform(RemoveTunes([id]))
        try write("A.ogg", song: 1)
        #expect(try await scan().report.removedBefore == 1)
    }

    @Test func removingACopySparesTheOtherAndAnotherSongNeverTakesATunesID() async throws {
        let kept = try write("A.wav", song: 1)
        try write("Copy.wav", song: 1)
        let chart = try await RecordBookTests().chart(of: 2, audio: "none")
        try world.scratch.write("music/x/song.txt", text: chart)
        try await scan(adding: ["music"])
        try await world.ada.perform(RemoveTunes([tunes()[2].id]))
        try kept.move(to: music / "B.wav")
        try (music / "x").removeTree()
        try await world.scratch.write(
            "music/y/song.txt", text: RecordBookTests().chart(of: 3, audio: "none").replacing("Band", with: "Di"))
        try await scan()
        #expect(try await titles() == ["B", "Charted (missing)", "Charted"])
    }

    @Test func aNameThatIsNotUTF8IsNotGuessedAt() async throws {
        try (music / LocalPath(bytes: [0xC2, 0xEE, 0xEB, 0xED, 0xE0] + ".wav".utf8)).write(sound(1).wav)
        #expect(try await scan(adding: ["music"]).said.includes("--encoding"))
        try await scan { $0.encoding = TextEncoding(name: "windows-1251") }
        #expect(try await titles() == ["Волна"])
    }

    @Test func twoRecordsThatSwapNamesKeepTheirIDs() async throws {
        let files = try [write("A.wav", song: 1), write("B.wav", song: 2)]
        try await scan(adding: ["music"])
        let before = try await tunes().map(\.id)
        for (from, to) in [(files[0], music / "C"), (files[1], files[0]), (music / "C", files[1])] {
            try from.move(to: to)
        }
        try await scan()
        #expect(try await tunes().map(\.id) == before.reversed())
    }

    @Test func anUnpluggedDiskForgetsNothingAndAMovedFolderIsFollowed() async throws {
        try write("Ebb.wav", song: 1)
        try await scan(adding: ["music"])
        let before = try await tunes()
        try music.move(to: world.scratch["away"])
        #expect(try await scan { $0.isUnattended = true }.report.scan?.problemCount == 1)
        #expect(try await tunes() == before)
        #expect(try await scan().said.includes("is not there"))
        #expect(try await titles() == ["Ebb (missing)"])
        #expect(try await identify(1).title == "Ebb")
        try world.scratch["away"].move(to: music)
        let back = try await scan()
        #expect(back.read == 0 && back.report.scan?.problemCount == 0)
        #expect(try await tunes() == before)
        try music.move(to: world.scratch["moved"])
        #expect(try await scan(adding: ["moved"]).report.scan?.paths == ["\(world.scratch["moved"].absolute())/"])
        #expect(try await tunes().map(\.id) == before.map(\.id))
    }

    @Test func aTuneIsMissingOnlyOnceItsLastCopyHasGone() async throws {
        let copies = try [write("a/Ebb.wav", song: 1), write("b/Ebb.wav", song: 1)]
        try await scan(adding: ["music"])
        try copies[1].remove()
        try await scan()
        #expect(
            try await tunes().map { [$0.recordPath, "\($0.missing == true)"] } == [
                ["\(copies[0].absolute())", "false"]
            ])
        try copies[0].remove()
        try await scan()
        var missing = ListTunes()
        missing.missing = true
        #expect(try await world.ada.all(missing).map(\.title) == ["Ebb"])
    }

    @Test func whatWasRemovedStaysOutThoughItIsRenamedUntilItIsAskedForAgain() async throws {
        let file = try write("Podcast.flac", song: 1)
        try world.scratch.write("music/air.abc", text: "X:1\nT:Air\nK:C\nCDEF\n")
        try await scan(adding: ["music"])
        try await world.ada.perform(RemoveTunes(tunes().map(\.id)))
        #expect(try await scan(adding: ["music"]).report.removedBefore == 2)
        try file.remove()
        try write("Episode.flac", song: 1, "title=Episode 4")
        try await scan()
        #expect(try await titles() == [])
        #expect(try await world.ada.perform(ListTunebooks()).map(\.name) == ["starter"])
        try await scan { $0.again = true }
        try await scan(adding: ["music"])
        #expect(try await titles() == ["Air", "Episode 4"])
    }

    @Test func aCorrectionOutlastsARetagAndTheOtherNamesFollowIt() async throws {
        try write("1.flac", song: 1, "title=Eb", "album=Tide")
        try await scan(adding: ["music"])
        let id = try await tunes()[0].id
        #expect(try await world.ada.perform(EditTune(id, title: "Ebb", artist: "The Larks")).corrected == true)
        try write("1.flac", song: 1, "title=EB", "album=Tides")
        try await scan()
        #expect(try await tunes().map { [$0.title, $0.artist, $0.album] } == [["Ebb", "The Larks", "Tides"]])
        #expect(try await world.bo.all(ListTunes(search: "larks ebb")).map(\.id) == [id])
        var reset = EditTune(id)
        reset.reset = true
        let original = try await world.ada.perform(reset)
        #expect(original.title == "EB" && original.artist == nil && original.corrected == false)
        #expect(await problem { try await world.ada.perform(EditTune(id, title: " ")) }?.code == .invalidInput)
    }

    @Test func aScoreFollowsItsCorrectedTitleNotesAndName() async throws {
        try world.scratch.write(
            "music/set.abc", text: "X:1\nT:Air\nK:C\nCDEF\n\nX:2\nT:Jig\nK:C\nGABc\n\nX:3\nT:Reel\nK:C\ncBAGF\n")
        try await scan(adding: ["music"])
        let before = try await tunes().map(\.id)
        try world.scratch.write("music/set.abc", text: "X:1\nT:Ayre\nK:C\nCDEF\n\nX:2\nT:Jig\nK:C\nGABd\n")
        try await scan()
        try (music / "set.abc").move(to: music / "other.abc")
        try await scan()
        #expect(try await titles() == ["Ayre", "Jig", "Reel (missing)"])
        #expect(try await tunes().map(\.id) == before)
    }

    @Test func exclusionsAreRememberedAndADryRunChangesNothing() async throws {
        for (song, name) in ["Ebb.wav", "Talk/Episode.wav", "Book.DEMO.wav"].enumerated() {
            try write(name, song: song)
        }
        try await scan(adding: ["music"]) { $0.excluding = ["Talk", "*.demo.wav"] }
        try write("Talk/Another.wav", song: 4)
        #expect(try await scan().report.files == [])
        let dry = try await scan { ($0.including, $0.isDryRun) = (["*.demo.wav"], true) }.report
        #expect(
            dry.files.map { [LocalPath($0.path).name, $0.change.rawValue] } == [["Book.DEMO.wav", "new"]]
                && dry.scan == nil)
        #expect(try await titles() == ["Ebb"])
        #expect(try await scan { $0.including = ["*.demo.wav"] }.report.scan?.excluded == ["Talk"])
        #expect(try await titles() == ["Book.DEMO", "Ebb"])
        #expect(await problem { try await scan { $0.including = ["Other"] } }?.code == .notFound)
    }

    @Test func aBrokenFileIsReportedOnceAndKeptForTheAdministrator() async throws {
        try write("Ebb.wav", song: 1)
        try world.scratch.write("music/broken.flac", text: "Not audio.")
        for name in ["more.zip", "score.mscz", "#recycle/x.wav", "@eaDir/y.wav", "cover.jpg"] {
            try world.scratch.write("music/" + name, text: "x")
        }
        let said = try await scan(adding: ["music"]).said
        #expect(
            said.lines.count == 4 && ["broken.flac", "Unpack", "MusicXML", "bin"].allSatisfy(said.includes), "\(said)")
        #expect(try await scan().said == "")
        #expect(try await world.ada.perform(ListScans()).map(\.problemCount) == [4])
        try write("broken.flac", song: 2)
        #expect(try await scan().report.scan.map { [$0.problemCount, $0.lastScan?.learnt] } == [3, 1])
    }

    @Test(arguments: [false, true])
    func anAlbumInOneFileIsSplitByItsCueSheet(isInTags: Bool) async throws {
        let second = sound(1).seconds
        let cue = """
            PERFORMER "The Larks"\r\nTITLE "Tides"\r\nFILE "C:\\Rips\\ALBUM.wav" WAVE\r\n TRACK 01 AUDIO\r\n\
              TITLE "Ebb"\r\n  INDEX 01 00:00:00\r
             TRACK 02 AUDIO\r\n  TITLE "The "Big" Flood"\r\n  PERFORMER Di\r\n  INDEX 00 00:01:00\r\n\
              INDEX 01 00:\(Int(second)):\(Int(second * 75) % 75)\r\n
            """
        try world.scratch.write(
            "music/album.flac",
            sound(1).followed(by: sound(2)).encoded("-f flac", isInTags ? ["-metadata", "CUESHEET=" + cue] : []))
        if !isInTags { try world.scratch.write("music/rip.cue", text: cue) }
        try await scan(adding: ["music"])
        let before = try await tunes()
        #expect(
            before.map { [$0.title, $0.artist, $0.album] } == [
                ["Ebb", "The Larks", "Tides"], ["The \"Big\" Flood", "Di", "Tides"],
            ])
        let match = try await identify(2)
        #expect(match.id == before[1].id.rawValue && abs(match.offsetSeconds - 4) < 1)
        let preview = try await offload { [world] in
            try world.library.preview(of: before[1].id, from: 0, $0).file.contents(limit: .max)
        }
        let heard = try await world.ada.perform(
            Identify(listeningTo: RecordingFile(world.scratch.write("preview.mp3", preview)))
        ).matches[0]
        #expect(heard.id == match.id && heard.offsetSeconds < 0.5)
        if isInTags { return }
        try world.scratch.write("music/rip.cue", text: cue.replacing("Ebb", with: "Low Water"))
        #expect(try await scan().read == 0)
        #expect(try await tunes().map { [$0.id.rawValue, $0.title] }[0] == [before[0].id.rawValue, "Low Water"])
        try world.scratch.write("music/rip.cue", text: cue.replacing("00:00:00", with: "00:01:30"))
        try await scan()
        #expect(try await tunes().map(\.id) == before.map(\.id))
    }

    @Test func aCueSheetThatCannotBeReadSaysWhyAndLosesNoRecord() async throws {
        try write("Album.wav", song: 1)
        let cue =
            "FILE Album.wav WAVE\nTRACK 1 AUDIO\nTITLE Ebb\nINDEX 01 0:00:00\nTRACK 2 AUDIO\nTITLE Fl?d\nINDEX 01 0:03:00\n"
        try world.scratch.write("music/a.cue", text: cue.replacing("0:03:00", with: "3 s"))
        #expect(try await scan(adding: ["music"]).said.includes("a.cue, line 7"))
        #expect(try await titles() == ["Album"])
        try world.scratch.write("music/a.cue", cue.utf8.map { $0 == UInt8(ascii: "?") ? 0xF8 : $0 })
        #expect(try await scan().said.includes("--encoding"))
        try await scan { $0.encoding = TextEncoding(name: "windows-1252") }
        try await scan(adding: ["music"])
        #expect(try await titles() == ["Album (missing)", "Ebb", "Flød"])
    }

    @Test(arguments: [
        ("list.m3u", "#EXTM3U\r\n#EXTINF:1,x\r\n..\\music\\Low Water.wav\r\nhttp://example.org/radio\r\n"),
        ("list.PLS", "[playlist]\nFile1=../music/Low Water.wav\nTitle1=x\nFile2=http://example.org/radio\n"),
        (
            "list.xspf",
            """
            <playlist><trackList><track><location>file://ROOT/Low%20Water.wav</location></track><track><location>\
            http://example.org/radio</location></track></trackList></playlist>
            """
        ),
    ])
    func aPlaylistAddsItsSongs(name: String, text: String) async throws {
        try write("Low Water.wav", song: 1)
        try write("Unlisted.wav", song: 2)
        try world.scratch.write("lists/" + name, text: text.replacing("ROOT", with: "\(music)"))
        #expect(try await scan(adding: ["lists/" + name]).said.includes("example.org/radio"))
        #expect(try await titles() == ["Low Water"])
    }

    @Test func linkedFoldersAreFollowedOnceAndNeverOutwardsOrIntoTheLibrary() async throws {
        try write("Real/Ebb.wav", song: 1)
        try world.scratch.write("disk/Flood.wav", sound(2).wav)
        try world.scratch.write("Outside.wav", sound(3).wav)
        for (name, target) in [
            ("music/A", "Real"), ("music/Disk", "../disk"), ("music/Up", ".."), ("disk/Back", "../music/Real"),
            ("disk/Self", "."),
        ] {
            symlink(target, world.scratch[name].cString)
        }
        #expect(try await scan(adding: ["music"]).said.includes("Up: It is a link"))
        #expect(
            try await tunes().map(\.recordPath) == [
                "\(music.absolute())/Real/Ebb.wav", "\(music.absolute())/Disk/Flood.wav",
            ])
    }

    @Test func aChartTakesItsRecordsIDAndItsStemsAddNothing() async throws {
        try write("Ebb.wav", song: 1)
        try await scan(adding: ["music"])
        let id = try await tunes()[0].id
        for (song, name) in ["voice.wav", "Ebb [INSTR].wav", "film.wav"].enumerated() {
            try write(name, song: song + 2)
        }
        try world.scratch.write(
            "music/song.txt",
            text: "#VOCALS:voice.wav\n#VIDEO:film.avi\n" + (await RecordBookTests().chart(of: 1, audio: "Ebb.wav")))
        try await scan()
        #expect(
            try await tunes().map { [$0.id.rawValue, $0.title, "\($0.missing == true)"] } == [
                [id.rawValue, "Charted", "false"]
            ])
    }

    @Test func formatsThatOnlyFFmpegReadsAreLearntAndProtectedOnesAreCalledSo() async throws {
        try write("One.tta", song: 1)
        try write("Two.nut", song: 2)
        let keys =
            """
            -encryption_scheme cenc-aes-ctr -encryption_key \(String(repeating: "1", count: 32)) -encryption_kid \
            \(String(repeating: "2", count: 32))
            """
        try world.scratch.write("music/Three.m4a", sound(3).encoded("-c:a aac \(keys) -f mp4"))
        let said = try await scan(adding: ["music"]).said
        #expect(said.includes("Three.m4a' is copy-protected") && said.lines.count == 1, "\(said)")
        #expect(try await titles() == ["One", "Two"])
    }

    @Test func aServerScansTheHostsFoldersAndNoClients() async throws {
        let hosted = try await Hosted { $0.scanSeconds = 0.05 }
        for (name, service) in [("host", hosted.library), ("client", try hosted.client("ada"))]
            as [(String, any WhistleService)]
        {
            try await service.addTunes(
                in: [hosted.scratch.write("\(name)/a.abc", text: "X:1\nT:Air\nK:C\nCDEF\n").parent], to: name
            ) { _ in }
        }
        for name in ["client", "host"] { try hosted.scratch.write("\(name)/b.abc", text: "X:1\nT:Jig\nK:C\nGABc\n") }
        #expect(
            try await eventually { try await hosted.library.perform(ListTunebooks()).map(\.tunes).prefix(2) == [1, 2] })
        #expect(try await hosted.client("ada").perform(ListScans()).map { $0.machine == nil } == [false, true])
    }
}

import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct RecordBookTests {
    let world: World

    init() async throws { world = try await World() }

    func record(of song: Int) -> Clip {
        var singer = Performer.singer
        singer.sloppiness = 0.3
        return singer.record(inventedSong(song, notes: 16))
    }

    func chart(of song: Int, audio: String) -> String {
        var beat = 0
        let notes = inventedSong(song, notes: 16).map { pitch, seconds in
            defer { beat += Int(seconds * 4) }
            return ": \(beat) \(Int(seconds * 4)) \(Int(pitch) - 60) la\n"
        }
        return "#TITLE:Charted\n#ARTIST:Band\n#MP3:\(audio)\n#BPM:60\n#GAP:4000\n" + notes.joined() + "E\n"
    }

    /// What happened, and how many files had to be read.
    @discardableResult
    func add(_ name: String = "music", to book: String = "records", by person: (any WhistleService)? = nil) async throws
        -> (added: [AddTunes.Added], problems: [Problem], read: Int)
    {
        var steps: [TuneProgress] = []
        try await (person ?? world.ada).addTunes(in: [world.scratch[name]], to: book) { steps.append($0) }
        let added = steps.flatMap(\.added).sorted { $0.tune.recordPath ?? "~" < $1.tune.recordPath ?? "~" }
        return (added, steps.flatMap(\.problems), steps.last?.filesDone ?? 0)
    }

    func identify(_ song: Int) async throws -> [Match] {
        let notes = try await RecordingFile(world.take(of: song)).inspect().melody.notes
        return try await world.bo.perform(Identify(notes: notes)).matches
    }

    @Test func aFolderOfMusicTeachesItsSongsAndKeepsNoSound() async throws {
        let tags = ["title=Über", "artist=Søren", "album=Live"].flatMap { ["-metadata", $0] }
        try world.scratch.write("music/a/x.mp3", record(of: 1).encoded("-f mp3", tags))
        try world.scratch.write("music/b/02 - The Band - Second_Song.m4a", record(of: 2).encoded("-f ipod"))
        try world.scratch.write("music/b/99 Balloons", record(of: 3).wav)
        try world.scratch.write("music/broken.flac", text: "Not audio.")
        for name in ["cover.jpg", "notes.txt", "playlist.xml"] {
            try world.scratch.write("music/" + name, text: "<a/>")
        }
        let (added, problems, _) = try await add()
        #expect(
            added.map { [$0.tune.title, $0.tune.artist, $0.tune.album] } == [
                ["Über", "Søren", "Live"], ["Second Song", "The Band", nil], ["99 Balloons", nil, nil],
            ])
        #expect(problems.count == 1 && problems[0].message.includes("broken.flac"))
        #expect(try world.storedFiles().isEmpty && world.count("asset") == 0)
        let best = try await identify(2)[0]
        #expect(best.title == "Second Song" && best.artist == "The Band" && best.confident)
        #expect(abs(best.offsetSeconds - 4) < 0.5)
        #expect(try await world.bo.all(ListTunes(search: "soren live")).map(\.title) == ["Über"])
    }

    @Test func aSecondRunListensOnlyToWhatIsNewChangedOrStale() async throws {
        for song in 1...3 { try world.scratch.write("old/\(song).wav", record(of: song).wav) }
        let first = try await add("old").added.map(\.tune)
        try world.scratch["old"].move(to: world.scratch["music"])
        let moved = try await add()
        #expect(
            moved.read == 0 && moved.added.map(\.tune.id) == first.map(\.id) && !moved.added.contains(where: \.isNew))
        #expect(moved.added[0].tune.recordPath == "\(try world.scratch["music/1.wav"].absolute())")

        try world.scratch.write("music/2.wav", record(of: 4).wav)
        try world.library.database.write {
            _ = try $0.execute("UPDATE tune SET extractor_version = 0, notes = \([UInt8]()) WHERE id = \(first[2].id)")
        }
        #expect(try await add().read == 2)
        let now = try await world.ada.all(ListTunes(book: "records"))
        // Another song at the same path is another tune.
        #expect(Set(first.map(\.id)).isSubset(of: now.map(\.id)) && now.count == 4)
        #expect(now.filter { $0.missing == true }.map(\.id) == [first[1].id])
        #expect(try await [identify(4)[0].title, identify(3)[0].title] == ["2", "3"])
    }

    @Test func aRetaggedRecordReplacesItself() async throws {
        for title in ["Before", "After"] {
            try world.scratch.write("music/1.flac", record(of: 1).encoded("-f flac", ["-metadata", "title=\(title)"]))
            try await add()
            #expect(try await world.ada.all(ListTunes(book: "records")).map(\.title) == [title])
        }
    }

    @Test func aTunebookOfEmptyOrBadLinesIsRefusedBriefly() {
        let header = Array(TunebookFile.header.utf8)
        #expect(TunebookFile.read(header + [UInt8](repeating: 10, count: 100_000)).isEmpty)
        #expect(TunebookFile.read(header + Array(String(repeating: "\r\nx", count: 100_000).utf8)).count <= 1001)
    }

    @Test func aChartTakesThePlaceOfItsRecordUnlessItIsBroken() async throws {
        let audio = try world.scratch.write("music/Audio.wav", record(of: 1).wav)
        try world.scratch.write("music/song.txt", text: "#TITLE:Charted\n#MP3:audio.wav\n#BPM:none\n: 0 1 0 la\n")
        let broken = try await add()
        #expect(broken.added.map(\.tune.title) == ["Audio"] && broken.problems.count == 1)
        try world.scratch.write("music/song.txt", text: chart(of: 1, audio: "audio.mp3"))
        #expect(try await add().read == 1)
        let tunes = try await world.ada.all(ListTunes(book: "records"))
        #expect(try tunes.map { [$0.title, $0.recordPath] } == [["Charted", "\(audio.absolute())"]])
        #expect(try await abs(identify(1)[0].offsetSeconds - 4) < 0.3)
        #expect(try await add("music/song.txt", to: "alone").added.map(\.tune.recordPath) == [tunes[0].recordPath])
    }

    @Test func onlyAnAdministratorAddsRecordsOrSeesTheirFolder() async throws {
        try world.scratch.write("music/1.wav", record(of: 1).wav)
        let id = try await add().added[0].tune.id
        let member = world.library.acting(withToken: try await world.library.perform(IssueToken(for: "bo")).token)
        #expect(await problem { try await add(by: member) }?.code == .forbidden)
        #expect(try await member.perform(GetTune(id)).tune.recordPath == nil)
        #expect(try await member.all(ListTunes(book: "records")).map(\.recordPath) == [nil])
        #expect(try await member.all(ListTunes(book: "records")).map(\.source) == [""])
        let hum = try await Identify(listeningTo: RecordingFile(world.take(of: 1)), book: "records")
        #expect(try await member.perform(hum).matches.map(\.source) == [nil])
        #expect(try await member.all(ListTunes(search: "music")).allSatisfy { $0.id != id })
    }

    @Test func everyReferenceToASongIsOneCandidateWithAllItsNames() async throws {
        try world.scratch.write("music/Charted (Live at Home).wav", record(of: 1).wav)
        try world.scratch.write("music/other/song.txt", text: chart(of: 1, audio: "none.mp3"))
        var written = try await TunebookTests().tune("Old Air", song: 1)
        written.otherTitles = ["charted", "Love Song"]
        try await world.ada.perform(AddTunes([written], to: "folk"))
        try await add()
        let solved = try await world.postQuietly(world.take(of: 1, 1))
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Charted", on: solved).id))
        let open = try await world.postQuietly(world.take(of: 1))

        let matches = try await identify(1)
        #expect(matches[0].namesSong && matches[0].confident && matches[0].others?.count == 3)
        #expect(([matches[0].title] + (matches[0].otherTitles ?? [])).contains("Love Song"))
        #expect(matches.dropFirst().filter { $0.likely == true }.map(\.id) == [open.id.rawValue])
        #expect(try await world.bo.all(ListTunes(search: "love song")).map(\.title) == ["Old Air"])
    }

    @Test func anotherSongOfTheSameTitleIsNotSuggestedAndPlaceholdersStayApart() async throws {
        var namesake = try await TunebookTests().tune("Hello", song: 2)
        namesake.artist = "Someone else"
        let rips = try await [TunebookTests().tune("Track 01", song: 3), TunebookTests().tune("track 01", song: 4)]
        try await world.ada.perform(AddTunes([namesake] + rips, to: "mine"))
        let solved = try await world.postQuietly(world.take(of: 1, 1))
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Hello", on: solved, artist: "The singer").id))
        #expect(try await world.bo.upload(Upload(world.take(of: 1))).suggestions.map(\.artist) == ["The singer"])
        let notes = try await RecordingFile(world.take(of: 3)).inspect().melody.notes
        #expect(try await world.bo.perform(Identify(notes: notes, book: "mine")).matches.count == 3)
    }

    @Test func twoSongsOfOneTitleAreBothListedAndAPlaceholderIsNeverSuggested() async throws {
        var first = try await TunebookTests().tune("Home", song: 1)
        var second = try await TunebookTests().tune("Home", song: 2)
        (first.artist, second.artist) = ("Ada", "Bo")
        var rip = try await TunebookTests().tune("Track 05", song: 3)
        rip.artist = "Unknown Artist"
        try await world.ada.perform(AddTunes([first, second, rip], to: "mine"))
        let notes = try await RecordingFile(world.take(of: 1)).inspect().melody.notes
        let homes = try await world.bo.perform(Identify(notes: notes, book: "mine")).matches.filter {
            $0.title == "Home"
        }
        #expect(homes.map(\.artist) == ["Ada", "Bo"] && homes.map(\.confident) == [true, false])
        #expect(try await identify(3)[0].confident)
        #expect(try await world.bo.upload(Upload(world.take(of: 3))).suggestions == [])
    }

    @Test func aFilesNameGivesTheTitleWithoutItsTrackNumber() async throws {
        let names = [
            ("01-One", "One"), ("1-03 Two", "Two"), ("5-4-3-2-1", "5-4-3-2-1"), ("7. Three", "Three"),
            ("Band - 05 - Four", "Four"), ("Five - Live", "Five - Live"),
        ]
        for (name, _) in names { try world.scratch.write("music/\(name).wav", record(of: 1).wav) }
        #expect(try await add().added.map(\.tune.title) == names.map(\.1))
    }

    @Test func anExportedBookIsTheSameBookElsewhereButForItsFolders() async throws {
        try world.scratch.write("music/1.wav", record(of: 1).wav)
        try world.scratch.write("music/air.abc", text: "X:1\nT:Air\nT:Other\nC:Trad.\nK:C\nCDEF\n")
        let original = try await add().added.map(\.tune)
        let file = world.scratch["shared.tunebook"]
        #expect(try await world.ada.exportTunebook("records", to: file) == 2)
        #expect(try !file.readText().includes("music"))
        let copies = try await add("shared.tunebook", to: "copy").added.map(\.tune).sorted { $0.title < $1.title }
        #expect(copies.map(\.otherTitles) == [nil, ["Other"]] && copies.map(\.recordPath) == [nil, nil])
        for (copy, tune) in zip(copies, original) {
            #expect(try await world.ada.perform(GetTune(copy.id)).notes == world.ada.perform(GetTune(tune.id)).notes)
        }
        try world.scratch.write(
            "old.tunebook", text: file.readText().replacing("\"version\":1},", with: "\"version\":0},"))
        #expect(try await add("old.tunebook", to: "copy").added.allSatisfy { !$0.isNew })
        // Whoever owns the same record need not listen to it.
        #expect(try await add("music/1.wav", to: "copy").read == 0)

        try file.write(Array(file.readText().replacing("\"notes\":\"", with: "\"notes\":\"?", maxReplacements: 1).utf8))
        let damaged = try await add("shared.tunebook", to: "third")
        #expect(damaged.added.count == 1 && damaged.problems.map { $0.message.includes("line 2") } == [true])
    }
}

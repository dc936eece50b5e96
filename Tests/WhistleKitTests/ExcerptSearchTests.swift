import TestSupport
import Testing

@testable import WhistleKit
@testable import WhistleMelody

extension World {
    /// Writes synthetic records, "music/Piece N.wav", and adds that folder to the book "records".
    @discardableResult
    func learn(_ songs: some Sequence<Int>) async throws -> (tunes: [Tune], read: Int) {
        for song in songs { try scratch.write("music/Piece \(song).wav", Clip.inventedRecord(song, seconds: 20).wav) }
        var steps: [TuneProgress] = []
        try await ada.addTunes(in: [scratch["music"]], to: "records") { steps.append($0) }
        #expect(steps.flatMap(\.problems).isEmpty)
        return (steps.flatMap(\.added).map(\.tune).sorted { $0.title < $1.title }, steps.last?.filesDone ?? 0)
    }

    func snippet(of song: Int, from start: Double = 6, seconds: Double = 5) throws -> LocalPath {
        let part = Clip.inventedRecord(song, seconds: 20).part(from: start, seconds: seconds)
        return try scratch.write(
            "snippets/\(song)-\(start).wav", part.inARoom(with: .noise(seconds: 20, seed: Int(start)), at: -10).wav)
    }
}

extension WhistleService {
    /// Those of its matches that were found by their sound.
    func excerptMatches(_ file: LocalPath) async throws -> [Match] {
        try await perform(Identify(listeningTo: RecordingFile(file))).matches.filter {
            $0.foundBy?.contains(.excerpt) == true
        }
    }
}

@Suite(Contract(), .bounded)
struct ExcerptSearchTests {
    let world: World

    init() async throws { world = try await World() }

    @Test func aSnippetIsNamedPlacedAndSuggested() async throws {
        let tunes = try await world.learn(1...2).tunes
        let best = try await world.bo.perform(Identify(listeningTo: RecordingFile(world.snippet(of: 2)))).matches[0]
        #expect(best.id == tunes[1].id.rawValue && best.confident && best.foundBy?.first == .excerpt)
        #expect(abs(best.offsetSeconds - 6) < 0.2)
        let suggested = try await world.bo.upload(Upload(world.snippet(of: 1, from: 11))).suggestions
        #expect(suggested.map(\.title) == ["Piece 1"] && abs((suggested[0].source?.offsetSeconds ?? 0) - 11) < 0.2)
        #expect(try await world.bo.excerptMatches(world.snippet(of: 3)).isEmpty)
    }

    @Test func aVideoThatWasSpedUpIsNamed() async throws {
        try await world.learn([1])
        let sound = Clip.inventedRecord(1).part(from: 4, seconds: 12).played(at: 1.21)
        let video = try world.scratch.write(
            "clip.mp4", sound.encoded("-f lavfi -i color=s=32x32:r=2 -shortest -c:v mpeg4 -ar 44100 -f mp4"))
        #expect(try await world.bo.excerptMatches(video).map(\.confident) == [true])
    }

    @Test func aWrongAnswerOnASpedUpClipDoesNotHideItsRecord() async throws {
        try await world.learn([1])
        let fast = Clip.inventedRecord(1, seconds: 20).played(at: 1.2)
        let solved = try await world.postQuietly(world.scratch.write("first.wav", fast.part(from: 0, seconds: 12).wav))
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Wrong", on: solved).id))
        let later = try world.scratch.write("later.wav", fast.part(from: 3, seconds: 10).wav)
        #expect(try await Set(world.bo.upload(Upload(later)).suggestions.map(\.title)) == ["Wrong", "Piece 1"])
    }

    @Test func aRecordThatIsOneLoopIsListedButNotSuggestedThoughItsMelodyFits() async throws {
        let loop = Performer.singer.perform(inventedSong(1, notes: 9))
        try world.scratch.write("music/Loop.wav", loop.repeated(8).wav)
        try await world.learn([])
        let clip = try world.scratch.write("clip.wav", loop.repeated(2).wav)
        #expect(try await world.bo.excerptMatches(clip).map(\.certainty) == [0.5])
        #expect(try await world.bo.upload(Upload(clip)).suggestions.isEmpty)
    }

    @Test func aSolvedSnippetLendsNoCertaintyToAnotherSongOfItsTitle() async throws {
        var namesake = try await TunebookTests().tune("Hello", song: 2)
        namesake.artist = "Someone else"
        try await world.ada.perform(AddTunes([namesake], to: "mine"))
        let solved = try await world.postQuietly(world.take(of: 1))
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Hello", on: solved, artist: "The singer").id))
        let upload = try Upload(world.take(of: 1))
        #expect(try await world.bo.upload(upload).suggestions.map(\.artist) == ["The singer"])
    }

    @Test func aRecordWithNoMelodyIsLearnt() async throws {
        try world.scratch.write("music/Hiss.wav", Clip.noise(seconds: 12, seed: 9).wav)
        let tune = try await world.learn([]).tunes[0]
        #expect(try await world.bo.perform(GetTune(tune.id)).notes.isEmpty && abs(tune.seconds - 12) < 0.5)
        let clip = try world.scratch.write("part.wav", Clip.noise(seconds: 12, seed: 9).part(from: 3, seconds: 4).wav)
        let reply = try await world.bo.perform(Identify(listeningTo: RecordingFile(clip)))
        #expect(!reply.heardMelody && reply.matches.map(\.title) == ["Hiss"] && reply.matches[0].confident)
    }

    @Test func aRecordAndItsSolvedSnippetAreOneCandidate() async throws {
        try await world.learn([1])
        let posted = try await world.bo.upload(Upload(world.snippet(of: 1, from: 4, seconds: 8)))
        try await world.bo.perform(AcceptSuggestion(posted.suggestions[0].id))
        let matches = try await world.cy.excerptMatches(world.snippet(of: 1))
        #expect(matches.map(\.title) == ["Piece 1"] && matches[0].others?.count == 1 && matches[0].confident)
    }

    @Test func aRecordLearntWithoutPeaksGainsThemWhenItIsNextRead() async throws {
        let before = try await world.learn([1]).tunes
        try world.library.database.write { _ = try $0.execute("DELETE FROM tune_peaks") }
        #expect(try await world.bo.excerptMatches(world.snippet(of: 1)).isEmpty)
        let again = try await world.learn([])
        #expect(again.read == 1 && again.tunes.map(\.id) == before.map(\.id))
        #expect(try await world.bo.excerptMatches(world.snippet(of: 1)).count == 1)
        #expect(try await world.learn([]).read == 0)
    }

    @Test func aChartHasThePeaksOfItsRecordAndKeepsThemWhenItIsEdited() async throws {
        for title in ["First", "Second"] {
            try world.scratch.write(
                "music/song.txt",
                text: "#TITLE:\(title)\n#MP3:Piece 1.wav\n#BPM:60\n: 0 1 0 la\n: 2 1 2 la\n: 4 1 4 la\n")
            #expect(try await world.learn([1]).tunes.map(\.preview) == [.record])
            #expect(try await world.bo.excerptMatches(world.snippet(of: 1)).map(\.title).contains(title))
        }
    }

    @Test func aTunebookFileCarriesPeaksAndNoWords() async throws {
        try world.scratch.write("music/Piece 1.lrc", text: "[00:03.00]Lanterns over the harbour\n")
        try await world.learn([1])
        let file = world.scratch["book.tunebook"]
        try await world.ada.exportTunebook("records", to: file)
        try await world.ada.perform(RemoveTunebook("records"))
        #expect(try !file.readText().includes("anterns") && world.count("tune_peaks") + world.count("tune_lyrics") == 0)
        try await world.ada.addTunes(in: [file], to: "copy") { _ in }
        #expect(try await world.bo.excerptMatches(world.snippet(of: 1)).map(\.book) == ["copy"])
        #expect(try await world.bo.perform(Identify(words: "lanterns over the harbour")).matches.isEmpty)
    }

    @Test(arguments: [Visibility.public, .unlisted, .private])
    func aSolvedSnippetTeachesOnlyThoseWhoCouldListIt(visibility: Visibility) async throws {
        let earlier = try await world.post(by: world.bo, file: world.snippet(of: 1, from: 9))
        let solved = try await world.postQuietly(world.snippet(of: 1, from: 4, seconds: 9), visibility)
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Secret Song", on: solved).id))
        let taught = visibility == .public ? ["Secret Song"] : []
        #expect(try await world.cy.excerptMatches(world.snippet(of: 1)).filter(\.namesSong).map(\.title) == taught)
        #expect(try await world.cy.upload(Upload(world.snippet(of: 1, from: 2))).suggestions.map(\.title) == taught)
        #expect(try await world.bo.all(ListSuggestions(for: earlier.id)).map(\.title) == taught)
        #expect(try await world.ada.excerptMatches(world.snippet(of: 1))[0].title == "Secret Song")

        try await world.ada.perform(DeleteWhistle(solved.id))
        #expect(try await world.ada.excerptMatches(world.snippet(of: 1)).allSatisfy { !$0.namesSong })
    }

    @Test func anImportFindsNoPeaksAndItsSolvedMemosTeachLater() async throws {
        let memo = try world.snippet(of: 1, from: 3, seconds: 10)
        var request = Import([memo.parent])
        request.notes = NotesSheet(try world.scratch.write("notes.csv", text: "file,answer\n\(memo.name),Known Song\n"))
        _ = try await world.ada.imported(request)
        // A server finds them by itself, in the background.
        #expect(try world.hosted != nil || world.count("asset_peaks") == 0)
        #expect(try await world.ada.excerptMatches(world.snippet(of: 1)).map(\.title) == ["Known Song"])
    }

    @Test func indexedAndNewRecordsAreFoundAlikeAndOnlyInTheirBook() async throws {
        func tune(_ song: Int) -> NewTune {
            let finder = PeakFinder()
            Clip.inventedRecord(song, seconds: 12).samples.withUnsafeBufferPointer(finder.take)
            var tune = NewTune(title: "Piece \(song)", source: "", notes: [])
            tune.peaks = finder.finish()
            return tune
        }
        var copy = tune(1)
        let copies = (0..<150).map { number in
            copy.title = "Copy \(number)"
            return copy
        }
        try await world.ada.perform(AddTunes(copies, to: "copies"))
        try await world.ada.perform(AddTunes((1...40).map(tune), to: "records"))
        try world.library.extendIndexes(Cancellation())
        #expect(
            try await eventually {
                try #require(world.library.indexes.folder).files().contains { $0.parent.name == "record-peaks" }
            })
        for song in [1, 5, 40] {
            let best = try await world.bo.perform(
                Identify(listeningTo: RecordingFile(world.snippet(of: song)), book: "records")
            ).matches[0]
            #expect(best.title == "Piece \(song)" && best.confident)
        }
    }
}

import TestSupport
import Testing

@testable import WhistleKit

extension World {
    /// A whistled take of an invented song. Each take is in another key.
    func take(of song: Int, _ number: Int = 0) throws -> LocalPath {
        var whistler = Performer.whistler
        whistler.centre = 84 + Double(number)
        whistler.seed = number
        whistler.sloppiness = 0.2
        return try scratch.write("takes/\(song)-\(number).wav", whistler.perform(inventedSong(song, notes: 14)).wav)
    }

    func postQuietly(_ file: LocalPath, _ visibility: Visibility = .public, by person: (any WhistleService)? = nil)
        async throws
        -> Whistle
    {
        var upload = Upload(file, details: .init(visibility: visibility))
        upload.identifies = false
        return try await (person ?? ada).upload(upload).whistle
    }
}

@Suite(Contract(), .bounded)
struct IdentifyTests {
    let world: World
    let sample = projectRoot / "Media/Samples/ode-to-joy.wav"

    init() async throws { world = try await World() }

    @Test(arguments: [
        ("ode-to-joy.wav", "Ode to Joy"), ("greensleeves.flac", "Greensleeves"), ("frere-jacques.mp3", "Frère Jacques"),
        ("when-the-saints.m4a", "When the Saints Go Marching In"), ("amazing-grace.opus", "Amazing Grace"),
    ])
    func uploadingASampleSuggestsItsSong(file: String, title: String) async throws {
        if file.hasSuffix(".m4a") { try requireTool("ffmpeg") }
        let result = try await world.ada.upload(Upload(projectRoot / "Media/Samples" / file))
        let suggestion = try #require(result.suggestions.first)
        #expect(suggestion.title == title && suggestion.automatic && suggestion.author == nil && suggestion.votes == 0)
        #expect(result.whistle.suggestionCount == 1 && result.whistle.status == .open)
    }

    @Test func anUnsureMatchIsListedButNeverSuggested() async throws {
        let result = try await world.ada.upload(Upload(world.take(of: 1)))
        let matches = try await world.ada.perform(Identify(result.whistle.id)).matches
        #expect(
            result.suggestions.isEmpty && matches.count == 10
                && matches.allSatisfy { !$0.confident && $0.kind == .tune })
    }

    @Test func aClipWithNoMelodyIsStoredAndSaysSo() async throws {
        #expect(try await world.ada.perform(Identify(world.post().id)) == .init(heardMelody: false, matches: []))
    }

    @Test(arguments: [true, false])
    func anImportSuggestsOnlyWhenAsked(identifies: Bool) async throws {
        var request = Import([sample])
        request.identifies = identifies
        _ = try await world.ada.imported(request)
        #expect(try world.count("suggestion") == (identifies ? 1 : 0))
        request.identifies = true
        _ = try await world.ada.imported(request)
        #expect(try world.count("suggestion") == 1)
    }

    @Test func aSearchSeesOnlyWhatTheCallerCouldList() async throws {
        var ids: [String] = []
        for (number, visibility) in Visibility.all.enumerated() {
            ids.append(try await world.postQuietly(world.take(of: 1, number), visibility).id.rawValue)
        }
        let notes = try await RecordingFile(world.take(of: 1, 5)).inspect().melody.notes
        let own = try await world.ada.perform(Identify(notes: notes, clipsOnly: true)).matches
        #expect(Set(own.filter(\.confident).map(\.id)) == Set(ids) && own.allSatisfy { $0.source != nil })
        let others = try await world.bo.perform(Identify(notes: notes, clipsOnly: true)).matches
        #expect(others.map(\.id) == [ids[0]] && others[0].source == nil && others[0].title == nil)
    }

    @Test func stereoInOppositePhaseIsStillHeard() async throws {
        let left = Performer.whistler.perform(inventedSong(1, notes: 6), rate: 22050).channels[0]
        let file = try world.scratch.write("stereo.wav", Clip(channels: [left, left.map(-)], rate: 22050).wav)
        #expect(try await RecordingFile(file).inspect().melody.notes.count == 6)
    }

    @Test(.disabled(if: TestCluster.isRunning, "PostgreSQL has no earlier versions"))
    func aLibraryFromBeforeMatchingIsListenedToAgain() async throws {
        let stored = try await world.postQuietly(sample)
        let heard = try await world.ada.perform(GetMelody(of: stored.id))
        let old = world.scratch["old"]
        try (old / "assets" / String(world.storedFiles()[0].name.prefix(2)) / world.storedFiles()[0].name).write(
            sample.read())
        let migrated = try await world.migrated(fromStep: 1)
        #expect(
            try await migrated.perform(Identify(notes: heard.notes, clipsOnly: true)).matches.map(\.id) == [
                stored.id.rawValue
            ])
        #expect(try await migrated.perform(GetMelody(of: stored.id)) == heard)
        #expect(try await migrated.perform(GetWhistle(stored.id)) == stored)
    }

    @Test func notesThatAreNoMelodyAreRefused() async {
        for note in [
            Note(pitch: .nan, start: 9, length: 1), Note(pitch: 60, start: 0, length: 1),
            Note(pitch: 60, start: 9, length: .infinity),
        ] {
            let notes = [Note(pitch: 60, start: 1, length: 1), note]
            #expect(await problem { try await world.ada.perform(Identify(notes: notes)) }?.code == .invalidInput)
        }
    }
}

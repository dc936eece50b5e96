import TestSupport
import Testing

@testable import WhistleMelody

struct MatcherTests {
    func rank(_ sung: Melody, among songs: Songs) throws -> [Matcher.Match<Int>] {
        let index = try MelodyIndex.open(nil, source: songs)
        let pool = Matcher.Pool(index, shortlist: 20) {
            (index.item(at: $0).stamp, songs.melody(of: index.item(at: $0)), nil)
        }
        return try Matcher.rank(#require(Query(sung)), in: [pool])
    }

    @Test func everyKernelGivesTheSameScores() throws {
        let index = try MelodyIndex.open(nil, source: Songs(25))
        let query = Line(melody(inventedSong(99, notes: 10)))
        let results = Kernel.supported.map { Scan.shortlist(query, among: index, count: 25, kernel: $0) }
        #expect(results.count >= 2 && results[0].count == 25 && results.allSatisfy { $0 == results[0] })
    }

    /// The regression floor. Each performance is out of tune and time, drifts, and starts in mid-song.
    @Test(arguments: [Performer.singer, .whistler], [0.5, 1, 2])
    func sloppyPerformancesFindTheirSongs(performer: Performer, speed: Double) throws {
        var performer = performer
        (performer.speed, performer.sloppiness, performer.drift, performer.noise, performer.hum) = (
            speed, 0.5, 0.1, 0.03, 0.02
        )
        var (first, confident) = (0, 0)
        for stamp in 1...4 {
            performer.seed = stamp
            let song = inventedSong(stamp, notes: 30)
            let best = try rank(
                track(performer.perform(Array(song[(2 * stamp)...].prefix(16)))).melody, among: Songs(100))[0]
            let start = song[..<(2 * stamp)].map(\.seconds).reduce(0, +)
            first += best.item == stamp && abs(best.offsetSeconds - start) < 0.8 ? 1 : 0
            confident += best.item == stamp && best.isConfident ? 1 : 0
        }
        #expect(first == 4 && confident >= 3)
    }

    @Test(arguments: [4, 8, 16, 60])
    func aSongThatIsAbsentIsNeverSure(notes: Int) throws {
        for seed in 1000..<1005 {
            let matches = try rank(melody(inventedSong(seed, notes: notes)), among: Songs(60))
            #expect(!matches.isEmpty && !matches.contains(where: \.isConfident))
        }
    }

    @Test func copiesOfOneSongAreNotEachOthersRivals() throws {
        let songs = Songs(60)
        for key in 100..<112 { songs.stamps[key] = 7 }
        let matches = try rank(melody(inventedSong(7, notes: 16)), among: songs)
        #expect(matches.filter(\.isConfident).map(\.item) == Array(repeating: 7, count: 13))
    }

    @Test func aFalseStartDoesNotHideTheSong() throws {
        let best = try rank(melody(inventedSong(1000, notes: 28) + inventedSong(7, notes: 30)), among: Songs(60))[0]
        #expect(best.item == 7 && best.isConfident)
    }

    /// Wherever it lies, also across the places where the scan cuts a long melody into pieces.
    @Test(arguments: [420, 440, 460, 5400])
    func aPhraseIsPlacedDeepInALongRecording(note: Int) throws {
        let song = inventedSong(1, notes: note + 100)
        let best = try rank(melody(Array(song[note...].prefix(16))), among: Songs(1, notes: note + 100))[0]
        #expect(abs(best.offsetSeconds - song[..<note].map(\.seconds).reduce(0, +)) < 0.5)
    }
}

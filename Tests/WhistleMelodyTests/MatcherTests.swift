import TestSupport
import Testing

@testable import WhistleMelody

extension Matcher.Match {
    var item: Item { places[0].item }
    var offsetSeconds: Double { places[0].offsetSeconds }
}

/// Melodies to search, each with its song's name, or with none if it is unsolved. An item is a place in the list.
func pool(_ references: [(name: String?, melody: Melody)], isFromRecords: Bool = false) -> Matcher.Pool<Int> {
    Matcher.Pool(
        of: Songs(references.map(\.melody)), kind: isFromRecords ? .record : .score, leastShortlist: 20,
        candidates: { _ in Array(references.indices) },
        load: {
            Matcher.Reference(
                $0, melody: references[$0].melody, names: SongKeys(titles: [references[$0].name].compactMap { $0 }))
        })
}

/// Invented songs that no test asks for.
var strangers: Matcher.Pool<Int> { pool((2000..<2100).map { ("\($0)", melody(inventedSong($0, notes: 30))) }) }

@Suite(.bounded)
struct MatcherTests {
    @Test func aQuantileIsWhatSortingWouldGive() {
        var chance = Seeded(1)
        for count in 0..<60 {
            let values = (0..<count).map { _ in Float(Int.random(in: 0...count / 2, using: &chance)) }
            for share: Float in [0, 0.5, 0.85, 1] {
                #expect(
                    values.quantile(share) == (count == 0 ? nil : values.sorted()[Int(share * Float(count - 1) + 0.5)]))
            }
        }
    }

    func rank(_ sung: Melody, among songs: Songs) throws -> [Matcher.Match<Int>] {
        let pool = Matcher.Pool(
            of: songs, kind: .score, leastShortlist: 20, candidates: { _ in songs.rows.keys.sorted() },
            load: {
                Matcher.Reference(
                    songs.rows[$0]?.stamp ?? 0, melody: Melody(bytes: songs.contents([$0])[0]),
                    names: SongKeys(titles: ["\($0)"]))
            })
        return try Matcher.rank(#require(Query(sung)), in: [pool])
    }

    func hum(_ song: Int, take: Int, sloppiness: Double = 0.5) -> Melody {
        var singer = Performer.singer
        singer.seed = take
        singer.sloppiness = sloppiness
        return track(singer.perform(inventedSong(song, notes: 12))).melody
    }

    @Test func unsolvedHumsTakeNothingFromAName() throws {
        let query = try #require(Query(hum(1, take: 0)))
        let named = [strangers, pool([("song", melody(inventedSong(1)))])]
        let alone = try Matcher.rank(query, in: named)[0]
        let crowded = try Matcher.rank(query, in: named + [pool((0..<30).map { (nil, hum(1, take: $0)) })])
        #expect(alone.isConfident && crowded.first { !$0.names.isEmpty }?.certainty == alone.certainty)
    }

    @Test(arguments: [false, true])
    func performancesOfOneMelodyAreNoRivalsWhateverTheyAreCalled(areNamed: Bool) throws {
        let takes = (1...12).map { (areNamed ? "name \($0)" : nil, hum(1, take: $0, sloppiness: 0.7)) }
        let query = try #require(Query(hum(1, take: 0, sloppiness: 0.7)))
        #expect(try Matcher.rank(query, in: [strangers, pool(takes, isFromRecords: true)])[0].isConfident)
    }

    @Test func takesAreGroupedAndStrangersAreNotWithOrWithoutTheIndex() throws {
        let takes = [hum(1, take: 0), hum(2, take: 1), hum(1, take: 2), hum(2, take: 3), hum(3, take: 4)]
        for count in [0, 520] {
            let memos = takes + (0..<count).map { melody(inventedSong(3000 + $0, notes: 12)) }
            let finder = try Takes(among: memos, rivals: (2000..<2100).map { melody(inventedSong($0, notes: 30)) })
            let links = memos.indices.prefix(25).flatMap(finder.links)
            #expect(Takes.groups(of: memos.count, joinedBy: links).sorted { $0[0] < $1[0] } == [[0, 2], [1, 3]])
        }
    }

    @Test func twoSolvedHumsAreOneSongAndSaySomethingThatACopyDoesNot() throws {
        let query = try #require(Query(hum(1, take: 0, sloppiness: 0.9)))
        func best(_ takes: Int...) throws -> Matcher.Match<Int> {
            try Matcher.rank(query, in: [strangers, pool(takes.map { ("song", hum(1, take: $0, sloppiness: 0.9)) })])[0]
        }
        #expect(try best(1, 2).places.count == 2 && best(1, 2).certainty > max(best(1).certainty, best(2).certainty))
        #expect(try best(1, 1).places.count == 2 && abs(best(1, 1).certainty - best(1).certainty) < 0.001)
    }

    @Test func theQuickOutlineIsTheLinesOutline() {
        var chance = Seeded(1)
        for count in 0..<200 {
            var time: Float = 0
            let notes = (0..<count).map { _ in
                let length = Float.random(in: 0...1, using: &chance) * [0.05, 0.5, 12][count % 3]
                defer { time += length + ([0, 0, 0.3, 3].randomElement(using: &chance) ?? 0) }
                return Note(pitch: Float.random(in: 0...127, using: &chance), start: time, length: length)
            }
            #expect(Line.outline(of: Melody(notes: notes)) == Line(Melody(notes: notes)).outline)
        }
    }

    @Test func everyKernelGivesTheSameScores() throws {
        let outlines = (1...25).map { Line(melody(inventedSong($0, notes: 30))).outline }
        let query = Line(melody(inventedSong(99, notes: 10)))
        let results = Kernel.supported.map { Scan.shortlist(query, among: outlines, count: 25, kernel: $0) }
        #expect(results.count >= 2 && results[0].count == 25 && results.allSatisfy { $0 == results[0] })
    }

    /// The regression floor. Each performance is out of tune and time, drifts, and starts in mid-song.
    @Test(arguments: [Performer.singer, .whistler], [0.5, 1, 2])
    func sloppyPerformancesFindTheirSongs(performer: Performer, speed: Double) throws {
        var performer = performer
        performer.speed = speed
        performer.sloppiness = 0.5
        performer.drift = 0.1
        performer.noise = 0.03
        performer.hum = 0.02
        var first = 0
        var confident = 0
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
        for key in 100..<112 { songs.set(key, song: 7) }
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

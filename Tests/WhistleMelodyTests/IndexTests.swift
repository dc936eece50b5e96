import TestSupport
import Testing
import WhistleSystem

@testable import WhistleMelody

func melody(_ song: [(pitch: Double, seconds: Double)]) -> Melody {
    var time: Float = 0
    return Melody(
        notes: song.map { pitch, seconds in
            defer { time += Float(seconds) }
            return Note(pitch: Float(pitch), start: time, length: Float(seconds))
        })
}

/// Melodies by key. An invented song's stamp is its seed, which starts as one more than its key.
final class Songs: IndexSource {
    var rows: [Int: (stamp: Int, melody: Melody)] = [:]
    var loaded: [Int] = []

    init(_ melodies: [Melody]) {
        for (key, melody) in melodies.enumerated() { rows[key] = (key + 1, melody) }
    }

    convenience init(_ count: Int, notes: Int = 30) {
        self.init((0..<count).map { melody(inventedSong($0 + 1, notes: notes)) })
    }

    func set(_ key: Int, song: Int) { rows[key] = (song, melody(inventedSong(song, notes: 30))) }

    func items(in keys: Range<Int>, newestFirst: Bool, limit: Int) -> [IndexItem] {
        rows.filter { keys.contains($0.key) }.sorted { ($0.key < $1.key) != newestFirst }.prefix(limit).map {
            .init(key: $0.key, stamp: $0.value.stamp, bytes: $0.value.melody.notes.count * Melody.bytesPerNote)
        }
    }

    func contents(_ keys: [Int]) -> [[UInt8]] {
        loaded += keys
        return keys.map { rows[$0]?.melody.bytes ?? [] }
    }
}

@Suite(.bounded)
struct IndexTests {
    let scratch: Scratch
    let songs = Songs(782)
    var keeper: IndexKeeper<MelodyFormat>

    /// Three segments of 250 songs, and the newest 32 in none.
    init() throws {
        scratch = try Scratch()
        keeper = IndexKeeper(of: scratch["index"])
        keeper.sizes.leastWorkToStart = 200_000
        keeper.sizes.leastWorkToExtend = 40_000
        keeper.sizes.entriesPerSegment = 4000
        try extend()
    }

    var index: Index<MelodyFormat> { get throws { try Index(in: scratch["index"], source: songs) } }

    /// Returns the keys of the melodies that it had to read.
    @discardableResult
    func extend() throws -> [Int] {
        songs.loaded = []
        while try keeper.extend(from: songs, Cancellation()) {}
        return songs.loaded
    }

    func best(forSong song: Int) throws -> Int? {
        try index.ranking(for: Line(melody(inventedSong(song, notes: 20)))).best(1).first
    }

    @Test(arguments: [0.6, 1, 1.7])
    func sloppyHumsFromMidSongComeNearTheTop(speed: Double) throws {
        var singer = Performer.singer
        singer.speed = speed
        singer.sloppiness = 0.5
        for song in stride(from: 1, to: 750, by: 150) {
            singer.seed = song
            let hum = track(singer.perform(Array(inventedSong(song, notes: 30)[6..<24]))).melody
            #expect(try index.ranking(for: Line(hum)).best(5).contains(song - 1))
        }
    }

    @Test func aSmallCollectionGetsNoIndex() throws {
        #expect(try !IndexKeeper<MelodyFormat>(of: scratch["small"]).extend(from: songs, Cancellation()))
        #expect(try !scratch["small"].exists())
    }

    @Test func newMelodiesAreScannedUntilEnoughAreDueAndASmallSegmentGrows() throws {
        #expect(try index.gaps == [750..<Int.max] && index.segments.count == 3)
        for key in 782..<800 { songs.set(key, song: key + 1) }
        #expect(try extend() == [])
        for key in 800..<832 { songs.set(key, song: key + 1) }
        var roomier = keeper
        roomier.sizes.entriesPerSegment = 12_000
        #expect(try roomier.extend(from: songs, Cancellation()) && songs.loaded == Array(750..<800))
        for key in 832..<900 { songs.set(key, song: key + 1) }
        #expect(try roomier.extend(from: songs, Cancellation()))
        #expect(try index.gaps == [868..<Int.max] && index.segments.count == 4 && best(forSong: 861) == 860)
    }

    @Test(arguments: [740, 600])
    func keysThatAreUsedAgainAreNotTakenAsCovered(firstReused: Int) throws {
        for key in firstReused..<850 { songs.set(key, song: key + 5000) }
        #expect(try index.gaps.contains { $0.contains(firstReused) && $0.contains(849) })
        try extend()
        #expect(try best(forSong: firstReused + 5000) == firstReused && index.gaps == [818..<Int.max])
    }

    @Test func anAuditRemovesOnlyWhatIsOutOfDate() throws {
        try keeper.audit(against: songs, Cancellation())
        #expect(try extend() == [])
        songs.set(10, song: 9000)
        for key in 300..<310 { songs.rows[key] = nil }
        for key in 520..<560 { songs.rows[key] = nil }
        try scratch.write("index/stray", [1])
        try keeper.audit(against: songs, Cancellation())
        #expect(try scratch["index"].entries().map(\.name) == ["250", "250.proof"])
        try extend()
        #expect(try best(forSong: 9000) == 10)
    }

    @Test func damageAnywhereCrashesNoSearchAndIsMendedByAnAudit() throws {
        let whole = try scratch["index/250"].read()
        var chance = Seeded(1)
        for round in 0..<30 {
            var bytes = whole
            // Most often in the header and the tables, which a search relies on.
            let place = Int.random(in: 0..<[40, 40_000, bytes.count][round % 3], using: &chance)
            if round % 5 == 0 { bytes.removeSubrange(place...) } else { bytes[place] ^= 1 << UInt8(round % 8) }
            try scratch.write("index/250", bytes)
            #expect(try best(forSong: 7) == 6)
            try keeper.audit(against: songs, Cancellation())
            #expect(try extend() == Array(250..<500) && scratch["index/250"].read() == whole)
        }
    }

    @Test(arguments: ["late commit", "replaced row", "zeroed file"])
    func aSegmentThatWouldHideARowIsPassedOverWithNoAudit(cause: String) throws {
        if cause == "late commit" {
            songs.rows[300] = nil
            try scratch["index/250"].remove()
            try extend()
        }
        try #require(index.gaps.count == 1)
        if cause == "zeroed file" {
            let whole = try scratch["index/250"].read()
            try scratch.write("index/250", whole.dropLast(5000) + [UInt8](repeating: 0, count: 5000))
        } else {
            songs.set(300, song: 9000)
        }
        #expect(try index.gaps.contains { $0.contains(300) })
        try extend()
        #expect(try best(forSong: cause == "zeroed file" ? 301 : 9000) == 300)
    }

    @Test func aSearchKeepsItsViewWhileTheFolderIsRemoved() throws {
        let view = try index
        try scratch["index"].removeTree()
        #expect(view.ranking(for: Line(melody(inventedSong(7, notes: 20)))).best(1) == [6])
        #expect(try index.gaps == [0..<Int.max])
    }

    @Test func aRankingGivesTheBestThatAreIncluded() {
        var chance = Seeded(2)
        let scores = (0..<3000).map { Ranking.Score(key: $0, votes: .random(in: 0.01...900, using: &chance)) }
        let expected = scores.filter { $0.key % 3 == 0 }.sorted { $0.votes > $1.votes }.map(\.key)
        for most in [1, 70, 5000] {
            #expect(Ranking(scores: [scores]).best(most) { $0 % 3 == 0 } == Array(expected.prefix(most)))
        }
    }
}

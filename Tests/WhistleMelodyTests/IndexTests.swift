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

/// Invented songs, each seeded by its stamp.
final class Songs: MelodySource {
    var stamps: [Int: Int]
    var notes: Int
    var loaded: [Int] = []

    init(_ count: Int, notes: Int = 30) {
        stamps = Dictionary(uniqueKeysWithValues: (0..<count).map { ($0, $0 + 1) })
        self.notes = notes
    }

    func fingerprint() -> Int { stamps.values.reduce(0, +) }
    func items() -> [MelodyIndex.Item] {
        stamps.sorted { $0.key < $1.key }.map { .init(key: $0.key, stamp: $0.value, group: 0) }
    }
    func melody(of item: MelodyIndex.Item) -> Melody {
        loaded.append(item.key)
        return WhistleMelodyTests.melody(inventedSong(item.stamp, notes: notes))
    }
}

struct IndexTests {
    let scratch: Scratch
    let songs = Songs(5)

    init() throws { scratch = try Scratch() }

    /// Opens the index, checks it against one built afresh, and returns which melodies it had to read.
    func reopen() throws -> [Int] {
        func contents(_ index: MelodyIndex) -> [MelodyIndex.Item: [Int16]] {
            Dictionary(uniqueKeysWithValues: (0..<index.count).map { (index.item(at: $0), Array(index[$0])) })
        }
        let fresh = try MelodyIndex.open(nil, source: songs)
        songs.loaded = []
        #expect(try contents(MelodyIndex.open(scratch["index"], source: songs)) == contents(fresh))
        return songs.loaded
    }

    @Test func onlyWhatChangedIsRead() throws {
        #expect(try reopen() == [0, 1, 2, 3, 4])
        #expect(try reopen() == [])
        songs.stamps[9] = 50
        #expect(try reopen() == [9])
        (songs.stamps[1], songs.stamps[2]) = (nil, 70)
        #expect(try reopen() == [2])
    }

    @Test func damageAnywhereIsMended() throws {
        _ = try reopen()
        let whole = try scratch["index"].read()
        var chance = Seeded(1)
        for round in 0..<60 {
            var bytes = whole
            let place = Int.random(in: bytes.indices, using: &chance)
            if round % 3 == 0 { bytes.removeSubrange(place...) } else { bytes[place] ^= 1 << UInt8(round % 8) }
            try scratch.write("index", bytes)
            #expect(try !reopen().isEmpty)
        }
    }

    @Test func aSearchKeepsItsViewWhileAnotherRewritesTheFile() throws {
        let view = try MelodyIndex.open(scratch["index"], source: songs)
        let last = Array(view[4])
        songs.stamps = [:]
        _ = try reopen()
        #expect(Array(view[4]) == last)
    }
}

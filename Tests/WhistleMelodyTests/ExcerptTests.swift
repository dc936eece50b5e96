import Glibc
import TestSupport
import Testing
import WhistleSystem

@testable import WhistleMelody

func peaks(of clip: Clip, inBlocksOf size: Int = 4096) -> Peaks {
    let finder = PeakFinder()
    for block in clip.samples.split(intoRunsOf: size) { block.withUnsafeBufferPointer(finder.take) }
    return finder.finish()
}

/// Synthetic records by key, and an index of them.
struct Shelf: IndexSource {
    let records: [Peaks]
    private(set) var index = Index<PeakFormat>()

    init(_ records: [Peaks]) throws {
        self.records = records
        var index = index
        try index.cover(Array(records.indices), from: self)
        self.index = index
    }

    func items(in keys: Range<Int>, newestFirst: Bool, limit: Int) -> [IndexItem] {
        let items = keys.clamped(to: records.indices).map {
            IndexItem(key: $0, stamp: 1, bytes: records[$0].bytes.count)
        }
        return Array((newestFirst ? items.reversed() : items).prefix(limit))
    }

    func contents(_ keys: [Int]) -> [[UInt8]] { keys.map { records[$0].bytes } }

    /// The first record that any part of the clip is sure of, as it is or altered.
    func sureMatch(for clip: Clip, in index: Index<PeakFormat>? = nil) throws -> (key: Int, offset: Double)? {
        let heard = peaks(of: clip)
        for excerpt in [.thorough, .altered].flatMap({ Excerpt.all(in: heard, for: $0) }) {
            let votes = try excerpt.votes(in: index ?? self.index)
            let keys = votes.ranking.best(40, where: records.indices.contains)
            let fits = zip(keys, excerpt.fits(in: keys.map { ($0, records[$0]) }, chosenBy: votes)).compactMap {
                key, fit in
                fit.map { (key, $0) }
            }
            if let (key, fit) = fits.max(by: { $0.1.score < $1.1.score }), fit.logOdds > 2.6 {
                return (key, fit.offsetSeconds)
            }
        }
        return nil
    }
}

@Suite(.bounded)
struct ExcerptTests {
    static let metronome = Clip(
        channels: [(0..<5000).map { sin(Float($0) * 0.8) * exp(-Float($0) / 100) }], rate: 10_000
    ).repeated(60)
    static let drone = Clip(
        channels: [
            (0..<300_000).map { time in (1...8).reduce(0) { $0 + Float(0.1 * sin(Double(time * $1) * 0.0691)) } }
        ], rate: 10_000)
    static let loop = Clip.inventedRecord(500, seconds: 1.93).repeated(16)
    /// Sixty records, and then the three above.
    static let shelf = Result {
        try Shelf(
            (Array(0..<60).parallelMap { Clip.inventedRecord($0) } + [metronome, drone, loop]).parallelMap {
                peaks(of: $0).reference
            })
    }

    enum Condition: CaseIterable {
        case clean, room, loud, underAVoice, slowed, spedUp

        func excerpt(of record: Clip, from start: Double) -> Clip {
            let noise = Clip.noise(seconds: 15, seed: Int(start * 100))
            let ten = record.part(from: start, seconds: 10)
            return switch self {
            case .clean: record.part(from: start, seconds: 3)
            case .room: record.part(from: start, seconds: 5).inARoom(with: noise, at: -5)
            case .loud: ten.inARoom(with: noise, at: 3)
            case .underAVoice: ten.inARoom(with: Performer.singer.perform(inventedSong(Int(start), notes: 30)), at: 6)
            case .slowed: ten.played(at: 0.8 + start / 100).inARoom(with: noise, at: -15)
            case .spedUp: ten.played(at: 1.3 - start / 60).inARoom(with: noise, at: -15)
            }
        }
    }

    @Test(arguments: Condition.allCases)
    func nearlyEveryExcerptIsNamedAndPlacedAndNoneOfAnotherRecord(condition: Condition) throws {
        let shelf = try Self.shelf.get()
        var named = 0
        for key in 0..<20 {
            let start = 1 + 0.83 * Double(key)
            if let match = try shelf.sureMatch(for: condition.excerpt(of: .inventedRecord(key), from: start)) {
                #expect(match.key == key && abs(match.offset - start) < 0.2)
                named += 1
            }
            if key < 8 {
                #expect(try shelf.sureMatch(for: condition.excerpt(of: .inventedRecord(100 + key), from: start)) == nil)
            }
        }
        #expect(named >= 19)
    }

    @Test(arguments: ["atempo=0.85", "atempo=1.25", "asetrate=11225,aresample=10000,atempo=0.8909"])
    func aChangeOfTempoOrOfKeyAloneIsFollowed(filter: String) throws {
        let scratch = try Scratch()
        let changed = try Clip.inventedRecord(7).part(from: 9, seconds: 10).encoded("-f wav -af \(filter)")
        let match = try Self.shelf.get().sureMatch(for: Clip.decoded(scratch.write("clip.wav", changed), rate: 10_000))
        #expect(match?.key == 7 && abs((match?.offset ?? 0) - 9) < 0.3)
    }

    @Test func musicThatComesLateIsPlacedWhereItBegins() throws {
        let clip = Clip.noise(seconds: 185).followed(by: Clip.inventedRecord(3).part(from: 12, seconds: 8)).followed(
            by: .noise(seconds: 9))
        let match = try Self.shelf.get().sureMatch(for: clip)
        #expect(match?.key == 3 && abs((match?.offset ?? 0) - 12) < 1)
    }

    @Test func whatIsNoSongIsNeverSureThoughItHasBeenLearnt() throws {
        let silence = Clip(channels: [[Float](repeating: 0, count: 100_000)], rate: 10_000)
        for (number, clip) in [silence, .noise(seconds: 30), Self.metronome, Self.drone, Self.loop].enumerated() {
            let match = try Self.shelf.get().sureMatch(for: clip.part(from: 0.7, seconds: 10))
            #expect(match?.key == nil, "clip \(number)")
        }
        #expect(try Self.shelf.get().records.prefix(60).allSatisfy { !$0.isMonotonous })
    }

    @Test func aRecordTakesUnderFourKilobytesAMinuteHoweverItsSoundArrives() {
        let record = Clip.inventedRecord(1, seconds: 60)
        let whole = peaks(of: record, inBlocksOf: .max)
        #expect(peaks(of: record, inBlocksOf: 333) == whole && abs(whole.seconds - 60) < 1)
        #expect((2000..<3200).contains(whole.reference.bytes.count) && whole.reference.reference == whole.reference)
    }

    @Test func peaksReadBackAcrossAnyGap() throws {
        let list = [0, 0, 7, 15, 1038, 1039, 5000].map {
            Peak(frame: $0, pitch: Int16($0 % 1024), strength: UInt8(1 + $0 % 7))
        }
        #expect(try JSON.decode(Peaks.self, from: JSON.text(Peaks(list))).all == list)
    }

    @Test func peaksPastTheLimitsAreRefused() async {
        let crowded = Peaks((0..<101).map { Peak(frame: 3, pitch: $0, strength: 1) }).bytes
        let endless = Peaks([Peak(frame: 300_000, pitch: 1, strength: 1)]).bytes
        for (bytes, code) in [
            (crowded, Problem.Code.invalidInput), ([1], .invalidInput), (endless, .limitExceeded),
            (Array(repeating: 0, count: 500_002), .limitExceeded),
        ] {
            #expect(await problem { try Peaks(validating: bytes) }?.code == code)
        }
    }

    @Test func anIndexOnDiskFindsTheSameAndDamageToItCrashesNoSearch() throws {
        let scratch = try Scratch()
        let shelf = try Self.shelf.get()
        var keeper = IndexKeeper<PeakFormat>(of: scratch["index"])
        keeper.sizes.leastWorkToStart = 1
        #expect(try keeper.extend(from: shelf, Cancellation()))
        let clip = Clip.inventedRecord(5).part(from: 4, seconds: 3)
        #expect(try shelf.sureMatch(for: clip, in: Index(in: scratch["index"], source: shelf))?.key == 5)
        var chance = Seeded(1)
        var bytes = try scratch["index/0"].read()
        for _ in 0..<100_000 {
            bytes[.random(in: 2000..<bytes.count, using: &chance)] = .random(in: 0...255, using: &chance)
        }
        try scratch.write("index/0", bytes)
        #expect(try [5, nil].contains(shelf.sureMatch(for: clip, in: Index(in: scratch["index"], source: shelf))?.key))
        try keeper.audit(against: shelf, Cancellation())
        #expect(try scratch["index"].entries().isEmpty)
    }
}

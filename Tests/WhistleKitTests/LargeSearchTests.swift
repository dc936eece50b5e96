import TestSupport
import Testing

@testable import WhistleKit
@testable import WhistleMelody

/// Searches of a library that is large enough to have an index.
@Suite(Contract(), .bounded)
struct LargeSearchTests {
    let world: World
    let first: Whistle

    init() async throws {
        world = try await World()
        first = try await world.postQuietly(world.take(of: 1), by: world.bo)
    }

    func song(_ number: Int, notes: Int = 30) -> Melody {
        var time: Float = 0
        return Melody(
            notes: inventedSong(number, notes: notes).map { pitch, seconds in
                defer { time += Float(seconds) }
                return Note(pitch: Float(pitch), start: time, length: Float(seconds))
            })
    }

    /// Gives bo a whistle of each song, with the song's number as its title. They claim to be so long that a hundred are
    /// all that a search will scan.
    func add(songs: [Int], _ visibility: Visibility) throws {
        try world.library.database.write { transaction in
            let isFirst: SQL = "FROM whistle w JOIN asset a ON a.hash = w.asset WHERE w.id = \(first.id)"
            for number in songs {
                let hash = [UInt8].random(count: 32).hex
                try transaction.execute(
                    """
                    INSERT INTO asset (hash, bytes, format, frames, sample_rate, channels, waveform, tracker_version)
                    SELECT \(hash), a.bytes, a.format, a.frames, a.sample_rate, a.channels, a.waveform, a.tracker_version \(isFirst)
                    """)
                try transaction.execute(
                    .insert(
                        into: "asset_melody",
                        ["asset": hash, "stamp": Int.randomStamp(), "notes": song(number).bytes, "contour": [UInt8]()]))
                try transaction.execute(
                    """
                    INSERT INTO whistle (id, owner, asset, title, title_key, genre, visibility, fields, revision, created_at,
                    milliseconds, file_name_key, tags)
                    SELECT \(Whistle.ID()), w.owner, \(hash), \(String(number)), '', w.genre, \(visibility), w.fields, 1,
                    w.created_at, 1000000, '', w.tags \(isFirst)
                    """)
            }
        }
    }

    /// Builds the index as if this library were large.
    func buildIndex() throws {
        let folder = try #require(world.library.indexes.folder) / "recordings"
        var keeper = IndexKeeper<MelodyFormat>(of: folder)
        keeper.sizes.leastWorkToStart = 1
        try world.library.database.read { transaction in
            let source = StoredRows(kind: .recordings, transaction: transaction)
            while try keeper.extend(from: source, Cancellation()) {}
            #expect(try !Index<MelodyFormat>(in: folder, source: source).isEmpty)
        }
    }

    func titles(like number: Int, for person: any WhistleService) async throws -> [String?] {
        try await person.perform(Identify(notes: song(number, notes: 18).notes, clipsOnly: true)).matches.map(\.title)
    }

    @Test func whatIsHiddenPushesNothingOutAndWhatIsNewIsFound() async throws {
        try add(songs: Array(repeating: 7, count: 150), .private)
        try add(songs: Array(2..<250), .public)
        try buildIndex()
        try add(songs: [900], .public)
        let found = try await titles(like: 7, for: world.cy)
        #expect(found.first == "7" && found.count { $0 == "7" } == 1)
        #expect(try await titles(like: 7, for: world.bo).allSatisfy { $0 == "7" })
        #expect(try await titles(like: 900, for: world.cy).first == "900")
    }

    @Test func theIndexLiesInTheFolderThatARestoreRemoves() throws {
        let removed = try world.library.options.cache.indexFolder(for: world.library.folder.bytes)
        #expect(try #require(world.library.indexes.folder).bytes.starts(with: removed.bytes))
    }

    @Test func aSearchThatNobodyWaitsForStops() async throws {
        let cancellation = Cancellation()
        cancellation.cancel()
        let refusal = await problem {
            try world.library.read { context in
                context.cancellation = cancellation
                return try Identify(notes: song(7).notes).run(in: context)
            }
        }
        #expect(refusal?.code == .cancelled)
    }

    @Test func aScopeThatIsASmallPartOfTheTableStillFillsItsCandidates() throws {
        try add(songs: Array(repeating: 7, count: 100), .private)
        try add(songs: Array(2..<150), .public)
        try buildIndex()
        try world.library.read { context in
            let choose = try Candidates(.recordings, in: context).chooser(
                in: SearchScope(.recordings, ofWhistlesWhere: "w.visibility = 'public'", solved: false), most: 3)
            let keys = try choose(Line(song(7, notes: 18)))
            // The 32 newest, which no index holds, and then three from the ranking.
            #expect(keys.count == 35 && keys[32] == 1 + 100 + 6)
        }
    }
}

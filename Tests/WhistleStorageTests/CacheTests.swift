import TestSupport
import Testing
import WhistleStorage
import WhistleSystem

@Suite(.bounded)
struct CacheTests {
    let scratch: Scratch
    let cache: DownloadCache

    init() throws {
        scratch = try Scratch()
        cache = DownloadCache(folder: scratch["cache"], limit: 300)
    }

    @discardableResult
    func fetch(_ number: UInt8, size: Int = 100, needsPath: Bool = false, during: () throws -> Void = {}) throws
        -> DownloadCache.Entry
    {
        let bytes = Array(repeating: number, count: size)
        let entry = try cache.entry(for: CacheKey(subject: "\(number)", fileExtension: "wav"), needsPath: needsPath) {
            file in
            try during()
            try file.write(bytes)
        }
        #expect(try entry.file.contents(limit: .max) == bytes)
        return entry
    }

    @Test(arguments: [1, 2, 3] as [UInt8])
    func evictionSparesWhatWasUsedLast(used: UInt8) throws {
        for number in [1, 2, 3, used, 4, 5] { try fetch(number) }
        #expect(try cache.status().bytes == 300)
        #expect(try fetch(used).wasCached)
        #expect(try !fetch(used % 3 + 1).wasCached)
    }

    @Test func aFullCacheEvictsATenthAtOnceAndNeverPassesItsLimit() throws {
        var counts: [Int] = []
        for number in 0..<70 as Range<UInt8> {
            try fetch(number, size: 5)
            counts.append(try cache.status().entries)
        }
        #expect(counts.suffix(11) == [60, 54, 55, 56, 57, 58, 59, 60, 54, 55, 56])
    }

    @Test(arguments: ["", "1", "-900\n", "9223372036854775807\n", "many\n"])
    func aDamagedTallyIsCountedAgain(tally: String) throws {
        for number in 1...3 as ClosedRange<UInt8> { try fetch(number) }
        try scratch.write("cache/tally", text: tally)
        try fetch(4)
        #expect(try cache.status().bytes == 300 && fetch(2).wasCached)
    }

    @Test func anOversizedEntryIsDeliveredAndEvictsNothing() throws {
        try fetch(1)
        #expect(try fetch(2, size: 1000).path == nil)
        #expect(try scratch["cache/audio"].files().count == 1 && fetch(1).wasCached)
    }

    @Test func anOversizedEntryWithAPathStaysUntilTheNextOne() throws {
        try fetch(1)
        let path = try #require(try fetch(2, size: 1000, needsPath: true).path)
        #expect(try path.exists())
        try fetch(3)
        #expect(try !path.exists() && fetch(1).wasCached)
    }

    @Test func everyKindOfDamageIsOnlyAMiss() throws {
        let damages: [(LocalPath) throws -> Void] = [
            { try $0.flipLastBit() }, { try $0.write([]) }, { _ in try scratch["cache"].removeTree() },
            {
                try $0.remove()
                try $0.createFolder()
            },
            {
                try $0.parent.removeTree()
                try $0.parent.write([1])
            },
        ]
        for damage in damages {
            try damage(#require(try fetch(1).path))
            #expect(try !fetch(1).wasCached)
        }
    }

    @Test func deletingTheCacheDuringABuildLosesNothing() throws {
        #expect(try fetch(1) { try scratch["cache"].removeTree() }.path == nil)
    }

    @Test func clearingSparesABuildInProgressButNotADeadOne() throws {
        let dead = try scratch.write("cache/audio/00/00-wav.partial", text: "half")
        #expect(try fetch(1) { try cache.clear() }.path != nil)
        #expect(try !dead.exists())
    }

    @Test func aFailedBuildLeavesNothing() async throws {
        #expect(await problem { try fetch(1) { throw Problem(.damaged, "", hint: "") } }?.code == .damaged)
        #expect(try scratch["cache"].files().isEmpty)
    }

    @Test func manyAskingAtOnceBuildOnce() async throws {
        let builds = Locked(0)
        try await withThrowingTaskGroup(of: Void.self) { group in
            for _ in 0..<12 {
                group.addTask { _ = try await offload { _ in try fetch(1) { builds.withLock { $0 += 1 } } } }
            }
            try await group.waitForAll()
        }
        #expect(builds.withLock { $0 } == 1)
    }
}

import FuzzTargets
import TestSupport
import Testing

/// Keeps the fuzz targets working between runs of `scripts/checks/fuzz`.
@Suite(.bounded)
struct FuzzTests {
    @Test(arguments: FuzzTarget.all.map(\.name))
    func seededChangesToEachSeedBreakNoPromise(name: String) throws {
        let target = try #require(FuzzTarget.all.first { $0.name == name })
        var chance = Seeded(1)
        for seed in try target.seeds() {
            var input = seed
            for round in 0..<60 {
                #expect(throws: Never.self, "\(input.prefix(2000))") { try target.run(input) }
                if round.isMultiple(of: 6) { input = seed }
                let place = Int.random(in: 0...input.count, using: &chance)
                let from = Int.random(in: seed.indices, using: &chance)
                let piece =
                    round.isMultiple(of: 2)
                    ? [UInt8.random(in: 0...255, using: &chance)] : seed[from...].prefix(round % 5)
                input.replaceSubrange(place..<min(input.count, place + round % 3), with: piece)
            }
        }
    }
}

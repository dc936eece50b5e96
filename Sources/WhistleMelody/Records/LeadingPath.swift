import Glibc

/// Chooses a pitch, or none, for each frame from the network's odds, preferring pitches that join up.
enum LeadingPath {
    /// For each third of a semitone.
    private static let jumpCost: Float = 0.25
    private static let leastChance: Float = 0.25

    static func best(for leader: MelodyNetwork.Leader, through odds: MelodyNetwork.Odds) -> [Contour.Frame] {
        let chances: [[Float]] = (0..<odds.frames).map { frame in
            let (pitches, silence): ([Float], Float) = odds.of(leader, in: frame)
            let top: Float = pitches.reduce(silence, max)
            let weights: [Float] = pitches.map { exp($0 - top) }
            let total: Float = weights.reduce(exp(silence - top), +)
            return weights.map { $0 / total }
        }
        return zip(viterbi(chances), chances).map { place, chances in
            let near: Range<Int> = (place - 2..<place + 3).clamped(to: chances.indices)
            let chance: Float = chances[near].reduce(1e-9, +)
            let centre: Float = near.reduce(0) { $0 + Float($1) * chances[$1] } / chance
            // A singer's consonants make the network less sure, which parts repeated notes as a dip in loudness does.
            return Contour.Frame(
                pitch: chance > leastChance ? MelodyNetwork.lowestPitch + centre / 3 : 0, level: UInt8(chance * 20))
        }
    }

    private static func viterbi(_ chances: [[Float]]) -> [Int] {
        var costs: [Float] = Array(repeating: 0, count: MelodyNetwork.pitchCount)
        let origins: [[UInt8]] = chances.map { chances in
            var from: [UInt8] = costs.indices.map(UInt8.init)
            // A jump costs its length, so a sweep each way finds every pitch's cheapest origin.
            for direction in [1, -1] {
                for place in stride(
                    from: direction > 0 ? 1 : costs.count - 2, to: direction > 0 ? costs.count : -1, by: direction)
                where costs[place - direction] + jumpCost < costs[place] {
                    costs[place] = costs[place - direction] + jumpCost
                    from[place] = from[place - direction]
                }
            }
            // The 0.01 leaves the path free in a rest.
            for place in costs.indices { costs[place] -= log(chances[place] + 0.01) }
            return from
        }
        var place: Int = costs.indices.min { costs[$0] < costs[$1] } ?? 0
        return origins.reversed().map { from in
            defer { place = Int(from[place]) }
            return place
        }.reversed()
    }
}

/// The rows of an index that are at all like a query. Only as many are sorted as are asked for.
package struct Ranking: Sendable {
    struct Score: Sendable {
        let key: Int
        /// Above zero.
        let votes: Float

        /// Scores within about 5% of one another share a band, and a better score never has a lower one.
        var band: Int { Int(votes.bitPattern >> 19) }
    }

    /// A list for each segment.
    let scores: [[Score]]

    package var count: Int { scores.reduce(0) { $0 + $1.count } }

    /// The keys of the `most` best among those included, best first.
    package func best(_ most: Int, where isIncluded: (Int) -> Bool = { _ in true }) -> [Int] {
        var counts: [Int] = Array(repeating: 0, count: 1 << 13)
        for list in scores {
            for score in list where isIncluded(score.key) { counts[score.band] += 1 }
        }
        var lowestBand: Int = counts.count
        var gathered: Int = 0
        while gathered < most, lowestBand > 0 {
            lowestBand -= 1
            gathered += counts[lowestBand]
        }
        return scores.flatMap { $0.filter { $0.band >= lowestBand && isIncluded($0.key) } }
            .sorted { ($1.votes, $0.key) < ($0.votes, $1.key) }.prefix(most).map(\.key)
    }
}

import Glibc

/// Turns the scores of one search into odds. docs/internals/accuracy.md says how the constants were chosen.
struct ExcerptOdds {
    /// The score that is as likely to be chance as not, among a million pairs of peaks, which is some 200 records.
    private static let evenScore: Float = 4
    /// The best score by chance rises by this much for e times as many pairs.
    private static let risePerLog: Float = 0.18
    /// An altered clip has some hundreds of times as many ways to be lucky.
    private static let riseIfAltered: Float = 0.8
    private static let logOddsPerPoint: Float = 3.7
    /// A score of this many times the even one is no accident, and so says nothing of chance.
    private static let beyondChance: Float = 1.6
    private static let leadOverThirdBest: Float = 0.6

    private let even: Float

    init(among scores: [Float], pairsSearched: Int, isAltered: Bool) {
        let millions: Float = max(1, Float(pairsSearched) / 1e6)
        let usual: Float = Self.evenScore + Self.risePerLog * log(millions) + (isAltered ? Self.riseIfAltered : 0)
        // Records that share their instruments and their beat all score higher, and the runners-up show by how much.
        let third: Float = scores.filter { $0 < Self.beyondChance * usual }.sorted(by: >).dropFirst(2).first ?? 0
        even = max(usual, third + Self.leadOverThirdBest)
    }

    func logOdds(of score: Float) -> Float { (score - even) * Self.logOddsPerPoint }
}

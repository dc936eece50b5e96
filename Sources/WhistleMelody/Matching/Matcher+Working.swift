extension Matcher {
    /// What a score and a certainty are made from, for the script that fits their constants.
    package struct Working: Encodable {
        let reference: Int
        let terms: [Float]
        let notes: Float
        /// To each of the others, in hundredths of a semitone. Only the best few have any.
        let distances: [Int]
    }

    /// For each excerpt, its sixty best references.
    package static func workings(for query: Query, in pools: [Pool<Int>]) throws -> [[Working]] {
        try query.excerpts.map { excerpt in
            let best: [Fit<Int>] = Array(
                try pools.flatMap { try fits(of: excerpt, in: $0).fits }.sorted { $0.score > $1.score }.prefix(60))
            return best.enumerated().map { rank, fit in
                Working(
                    reference: fit.item, terms: fit.terms, notes: fit.notes(of: excerpt),
                    distances: rank < 10 ? best.map { Int(100 * fit.alignment.distance(to: $0.alignment)) } : [])
            }
        }
    }
}

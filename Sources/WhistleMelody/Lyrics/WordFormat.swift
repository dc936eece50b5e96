import CMelodyScan

/// Files each run of a few letters in a song's words.
package enum WordFormat: LandmarkFormat {
    package static let version: Int = 1
    package static let cellCount: Int = 1 << 18
    package static let sizes: IndexSizes = IndexSizes(
        leastWorkToStart: 200_000, leastWorkToExtend: 200_000, entriesPerSegment: 8_000_000)

    package static func landmarks(in content: [UInt8]) -> [landmark] {
        landmarks(of: Lyrics(bytes: content)?.gramHashes ?? [])
    }

    /// A bucket is sixteen letters wide, so the runs on both sides of a wrong word still vote together.
    package static func rules(among entryCount: Int, of total: Int) -> landmark_rules {
        landmark_rules(bucket_bits: 4, least_votes: 1, votes_per_landmark: 10_000, usual_count: 2000, votes_to_stay: 12)
    }

    fileprivate static func landmarks(of hashes: [UInt32]) -> [landmark] {
        hashes.enumerated().map { landmark(cell: $1 % UInt32(cellCount), position: Int32($0)) }
    }
}

extension Index<WordFormat> {
    package func ranking(for words: WordQuery) throws -> Ranking {
        try votes(from: [WordFormat.landmarks(of: words.gramHashes)]).ranking
    }
}

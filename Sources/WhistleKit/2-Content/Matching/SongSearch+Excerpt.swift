extension SongSearch {
    /// A table of peaks, and the parts of it that are searched.
    private struct PeakPool {
        let candidates: Candidates<PeakFormat>
        let scopes: [(scope: SearchScope, load: (_ key: Int) throws -> Reference)]
    }

    private typealias Hit = (reference: Reference, fit: Excerpt.Fit)

    /// A song that agrees only this share as well as the best record has borrowed from it, or uses the same sample.
    private static let shareOfBestScore: Float = 0.6

    /// Goes through a clip until a part of it is named for sure, and then again for records that have been altered.
    /// A clip that its melody has named is a clear one, and needs only a brief search.
    func findings(ofExcerpt clip: Peaks, isNamedAlready: Bool) throws -> [Finding] {
        let records: [PeakPool] = try recordPools()
        let all: [PeakPool] = try records + recordingPools()
        let passes: [(search: Excerpt.Search, pools: [PeakPool])] =
            isNamedAlready ? [(.brief, all)] : [(.thorough, all), (.altered, records)]
        var findings: [Finding] = []
        for (search, pools) in passes where !pools.isEmpty {
            for excerpt in Excerpt.all(in: clip, for: search) {
                let count: Int = max(most, search.recordsChecked)
                findings += judge(try pools.flatMap { try hits(for: excerpt, in: $0, checking: count) })
                if findings.contains(where: endsSearch) { return findings }
            }
        }
        return findings
    }

    private func recordPools() throws -> [PeakPool] {
        guard let condition: SQL = tunes.condition else { return [] }
        let scope = SearchScope(.recordPeaks, ofTunesWhere: condition)
        return try pools(
            of: .recordPeaks, [(scope, { try tune(where: "t.seq = (SELECT tune FROM tune_peaks WHERE seq = \($0))") })])
    }

    private func recordingPools() throws -> [PeakPool] {
        guard let recordings else { return [] }
        return try pools(
            of: .recordingPeaks,
            solvedStates.map { isSolved in
                let scope = SearchScope(.recordingPeaks, ofWhistlesWhere: recordings, solved: isSolved)
                return (scope, { try recording($0, of: .recordingPeaks, isSolved: isSolved) })
            })
    }

    /// None when there is nothing to search.
    private func pools(
        of kind: IndexedTable<PeakFormat>, _ scopes: [(scope: SearchScope, load: (Int) throws -> Reference)]
    ) throws -> [PeakPool] {
        let candidates = try Candidates(kind, in: context)
        try candidates.coverGaps(in: scopes.map(\.scope))
        return candidates.index.isEmpty ? [] : [PeakPool(candidates: candidates, scopes: scopes)]
    }

    private func hits(for excerpt: Excerpt, in pool: PeakPool, checking count: Int) throws -> [Hit] {
        let votes: LandmarkVotes = try excerpt.votes(in: pool.candidates.index)
        return try pool.scopes.flatMap { scope, load -> [Hit] in
            let keys: [Int] = try pool.candidates.best(count, of: votes.ranking, in: scope)
            let peaks: [Peaks] = try pool.candidates.source.contents(keys).map(Peaks.init(bytes:))
            let fits: [Excerpt.Fit?] = excerpt.fits(in: Array(zip(keys, peaks)), chosenBy: votes)
            return try zip(keys, fits).compactMap { key, fit in try fit.map { (try load(key), $0) } }
        }
    }

    private func judge(_ hits: [Hit]) -> [Finding] {
        let best: Float = hits.filter { $0.reference.item.first?.tune != nil }.map(\.fit.score).max() ?? 0
        return hits.map { reference, fit in
            let isBorrowed: Bool = !reference.names.isEmpty && fit.score < Self.shareOfBestScore * best
            var finding = Finding(
                reference, at: fit.offsetSeconds, by: .excerpt, logOdds: isBorrowed ? min(0, fit.logOdds) : fit.logOdds)
            if fit.isMonotonous { finding.monotonousIDs = reference.item.map(\.id) }
            return finding
        }
    }
}

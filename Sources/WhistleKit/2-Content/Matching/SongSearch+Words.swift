extension SongSearch {
    /// How many songs the index passes to the aligner.
    private static let lyricsAligned: Int = 100

    func findings(ofWords words: WordQuery) throws -> [Finding] {
        guard let condition: SQL = tunes.condition else { return [] }
        let scope = SearchScope(.lyrics, ofTunesWhere: condition)
        let candidates = try Candidates(.lyrics, in: context)
        try candidates.coverGaps(in: [scope])
        let keys: [Int] = try candidates.best(
            max(most, Self.lyricsAligned), of: candidates.index.ranking(for: words), in: scope)
        let fits: [WordQuery.Fit?] = try candidates.source.contents(keys).parallelMap {
            Lyrics(bytes: $0).flatMap(words.fit)
        }
        let hits: [(reference: Reference, fit: WordQuery.Fit)] = try zip(keys, fits).compactMap { key, fit in
            try fit.map { (try tune(where: "t.seq = (SELECT tune FROM tune_lyrics WHERE seq = \(key))"), $0) }
        }.sorted { $0.1.score > $1.1.score }
        return hits.map { reference, fit in
            // Another copy of a song is no rival to it.
            var seen: Set<String> = reference.names.all
            let rivals: [Float] = hits.filter { other in
                defer { seen.formUnion(other.reference.names.all) }
                return seen.isDisjoint(with: other.reference.names.all)
            }.map(\.fit.score)
            var finding = Finding(
                reference, at: fit.line.start ?? 0, by: .words, logOdds: words.logOdds(of: fit.score, rivals: rivals))
            finding.line = fit.line
            return finding
        }
    }
}

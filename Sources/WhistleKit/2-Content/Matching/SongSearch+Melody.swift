extension SongSearch {
    private typealias Pool = Matcher.Pool<[Finding.Source]>

    /// How many of a large pool the index passes to the scan.
    private static let tunesScanned: Int = 2000
    private static let recordingsScanned: Int = 1000
    /// How many of a pool the scan passes to the aligner, at least.
    private static let tunesAligned: Int = 150
    private static let recordingsAligned: Int = 60
    private static let rivalsAligned: Int = 25
    private static let tunesThatNeedNoRivals: Int = 500

    func findings(ofMelody query: Query) throws -> [Finding] {
        let pools: [Pool] = try tunePools() + (recordings.map(recordingPools) ?? [])
        return try Matcher.rank(query, in: pools).map(Finding.init).filter { !$0.places.isEmpty }
    }

    /// Written tunes and records, apart, since records fit less well.
    private func tunePools() throws -> [Pool] {
        let candidates = try Candidates(.tunes, in: context)
        func pool(where condition: SQL, isFromRecords: Bool = false, isShown: Bool = true) throws -> Pool {
            let origin: SQL = isFromRecords ? "t.extractor_version IS NOT NULL" : "t.extractor_version IS NULL"
            return Pool(
                of: candidates.source, kind: isFromRecords ? .record : .score,
                leastShortlist: isShown ? max(most, Self.tunesAligned) : Self.rivalsAligned,
                candidates: try candidates.chooser(
                    in: SearchScope(tunesWhere: "\(condition) AND \(origin)"), most: Self.tunesScanned)
            ) { try tune(where: "t.seq = \($0)", isShown: isShown) }
        }
        func pools(where condition: SQL) throws -> [Pool] {
            try [pool(where: condition), pool(where: condition, isFromRecords: true)]
        }
        let starter: Int = try context.tunes.book(named: StarterBook.name)
        // Among a few references the best always looks good. The starter book shows what a chance fit looks like.
        func rivals() throws -> [Pool] { [try pool(where: "t.book = \(starter)", isShown: false)] }
        switch tunes {
        case .none: return try rivals()
        case .all: return try pools(where: "1 = 1")
        case .book(let book):
            let isLarge: Bool = try context.transaction.exists(
                "SELECT 1 FROM (SELECT 1 FROM tune WHERE book = \(book) LIMIT 1 OFFSET \(Self.tunesThatNeedNoRivals - 1)) t"
            )
            return try pools(where: "t.book = \(book)") + (isLarge || book == starter ? [] : rivals())
        }
    }

    private func recordingPools(where condition: SQL) throws -> [Pool] {
        let candidates = try Candidates(.recordings, in: context)
        return try solvedStates.map { isSolved in
            Pool(
                of: candidates.source, kind: .hum, leastShortlist: max(most, Self.recordingsAligned),
                candidates: try candidates.chooser(
                    in: SearchScope(.recordings, ofWhistlesWhere: condition, solved: isSolved),
                    most: Self.recordingsScanned)
            ) { key in
                try recording(
                    key, of: .recordings, isSolved: isSolved,
                    melody: Melody(bytes: candidates.source.contents([key])[0]))
            }
        }
    }
}

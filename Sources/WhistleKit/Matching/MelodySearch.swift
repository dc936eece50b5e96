/// One search of a library's tunes and recordings. What is out of scope is left out before the scan, so it can
/// neither appear nor push anything off a shortlist.
struct MelodySearch {
    enum Tunes: Equatable {
        case none
        case all
        case book(Int)
    }

    enum Reference: Sendable {
        case tune(seq: Int, Tune)
        case whistle(StoredWhistle)

        var whistle: StoredWhistle? { if case .whistle(let whistle) = self { whistle } else { nil } }

        /// The main one first. An unsolved whistle has only its own, if that.
        var titles: [String] {
            switch self {
            case .tune(_, let tune): [tune.title] + (tune.otherTitles ?? [])
            case .whistle(let stored): [stored.record.answer?.title ?? stored.record.title].compactMap { $0 }
            }
        }

        var artist: String? {
            switch self {
            case .tune(_, let tune): tune.credit
            case .whistle(let stored): stored.record.answer?.artist
            }
        }
    }

    /// A song, or an unsolved recording.
    struct Found {
        struct Place {
            let reference: Reference
            let offsetSeconds: Double
        }

        /// Never empty. Best first.
        let places: [Place]
        let match: Matcher.Match<[Reference]>
    }

    /// An item is every whistle of one recording, or one tune, or nothing for a tune that is only a rival.
    private typealias Pool = Matcher.Pool<[Reference]>

    /// How many of a large pool the index passes to the scan.
    private static let tunesScanned: Int = 2000
    private static let recordingsScanned: Int = 1000
    /// How many of a pool the scan passes to the aligner, at least.
    private static let tunesAligned: Int = 150
    private static let recordingsAligned: Int = 60
    private static let rivalsAligned: Int = 25
    private static let tunesThatNeedNoRivals: Int = 500

    let context: Context
    let tunes: Tunes
    /// The condition on a whistle `w`; nil for no recordings.
    let recordings: SQL?
    /// Only solved recordings, or only unsolved ones; nil for both.
    var isSolved: Bool?
    /// How many results are wanted.
    var most: Int = 10

    /// Best first. A search of the tunes is for a name, so there an unsolved whistle displaces none that is likely.
    func matches(for query: Query) throws -> [Found] {
        let pools: [Pool] = try tunePools() + (recordings.map(recordingPools) ?? [])
        let found: [Found] = try Matcher.rank(query, in: pools).map { match in
            Found(
                places: match.places.flatMap { place in
                    place.item.map { Found.Place(reference: $0, offsetSeconds: place.offsetSeconds) }
                }, match: match)
        }.filter { !$0.places.isEmpty }
        if tunes == .none { return found }
        let bestName: Int? = found.firstIndex { $0.match.hasName }
        func precedence(_ index: Int) -> Int {
            let match: Matcher.Match<[Reference]> = found[index].match
            if match.hasName && match.isLikely { return 0 }
            if match.isConfident { return 1 }
            return index == bestName ? 2 : 3
        }
        return found.indices.sorted { (precedence($0), $0) < (precedence($1), $1) }.map { found[$0] }
    }

    /// Written tunes and records, apart, since records fit less well.
    private func tunePools() throws -> [Pool] {
        let candidates = try Candidates(.tunes, in: context)
        func pool(where condition: SQL, isFromRecords: Bool = false, isShown: Bool = true) throws -> Pool {
            let origin: SQL = isFromRecords ? "m.extractor_version IS NOT NULL" : "m.extractor_version IS NULL"
            return Pool(
                of: candidates.source, isFromRecords: isFromRecords,
                leastShortlist: isShown ? max(most, Self.tunesAligned) : Self.rivalsAligned,
                candidates: try candidates.chooser(
                    in: .tunes(where: "\(condition) AND \(origin)"), most: Self.tunesScanned)
            ) { try tune($0, isShown: isShown) }
        }
        func pools(where condition: SQL) throws -> [Pool] {
            try [pool(where: condition), pool(where: condition, isFromRecords: true)]
        }
        let starter: Int = try context.tunes.book(named: StarterBook.name)
        // Among a few references the best always looks good. The starter book shows what a chance fit looks like.
        func rivals() throws -> [Pool] { [try pool(where: "m.book = \(starter)", isShown: false)] }
        switch tunes {
        case .none: return try rivals()
        case .all: return try pools(where: "1 = 1")
        case .book(let book):
            let isLarge: Bool = try context.transaction.exists(
                "SELECT 1 FROM (SELECT 1 FROM tune WHERE book = \(book) LIMIT 1 OFFSET \(Self.tunesThatNeedNoRivals - 1)) t"
            )
            return try pools(where: "m.book = \(book)") + (isLarge || book == starter ? [] : rivals())
        }
    }

    private func tune(_ seq: Int, isShown: Bool) throws -> Matcher.Reference<[Reference]> {
        let (tune, melody): (Tune, Melody) = try context.tunes.tune(where: "t.seq = \(seq)", called: "\(seq)")
        let names: [String] = ([tune.title] + (tune.otherTitles ?? [])).flatMap {
            SongName.keys(of: $0, by: tune.credit)
        }
        return Matcher.Reference(
            isShown ? [.tune(seq: seq, tune)] : [], melody: melody,
            names: Set(names.map { SongName.isPlaceholder(key: $0) ? "tune \(seq)" : $0 }))
    }

    /// The solved and the unsolved, apart, so that many open questions cannot push an answer off the shortlist.
    private func recordingPools(where condition: SQL) throws -> [Pool] {
        let candidates = try Candidates(.recordings, in: context)
        let states: [Bool] = isSolved.map { [$0] } ?? [true, false]
        return try states.map { isSolved in
            Pool(
                of: candidates.source, leastShortlist: max(most, Self.recordingsAligned),
                candidates: try candidates.chooser(
                    in: .recordings(where: condition, solved: isSolved), most: Self.recordingsScanned)
            ) { key in
                let whistles: [StoredWhistle] = try context.whistles.all(
                    where: "w.asset = (SELECT asset FROM asset_melody WHERE seq = \(key)) AND \(condition)"
                ).filter { ($0.record.answer != nil) == isSolved }
                return Matcher.Reference(
                    whistles.map(Reference.whistle), melody: try candidates.source.melodies([key])[0],
                    names: Set(
                        whistles.compactMap(\.record.answer).flatMap { SongName.keys(of: $0.title, by: $0.artist) }))
            }
        }
    }
}

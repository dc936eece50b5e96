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

    let context: Context
    let tunes: Tunes
    /// The condition on a whistle `w`; nil for no recordings.
    let recordings: SQL?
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
            return match.hasName && match.isLikely ? 0 : match.isConfident ? 1 : index == bestName ? 2 : 3
        }
        return found.indices.sorted { (precedence($0), $0) < (precedence($1), $1) }.map { found[$0] }
    }

    private func tunePools() throws -> [Pool] {
        let table: TuneTable = context.tunes
        let index: MelodyIndex = try context.indexes.open("tunes", source: table)
        func pool(_ part: MelodyIndex, isFromRecords: Bool = false, isShown: Bool = true) -> Pool {
            Pool(part, isFromRecords: isFromRecords, shortlist: isShown ? shortlist(of: part, least: 150) : 25) {
                place in
                let seq: Int = part.item(at: place).key
                let (tune, melody): (Tune, Melody) = try table.tune(where: "t.seq = \(seq)", called: "\(seq)")
                let names: [String] = ([tune.title] + (tune.otherTitles ?? [])).flatMap {
                    SongName.keys(of: $0, by: tune.credit)
                }
                return Matcher.Reference(
                    isShown ? [.tune(seq: seq, tune)] : [], melody: melody,
                    names: Set(names.map { SongName.isPlaceholder(key: $0) ? "tune \(seq)" : $0 }))
            }
        }
        let written: MelodyIndex = index.filter { $0.group > 0 && (tunes == .all || tunes == .book($0.group)) }
        let extracted: MelodyIndex = index.filter { $0.group < 0 && (tunes == .all || tunes == .book(-$0.group)) }
        let starter: Int = try table.book(named: StarterBook.name)
        // Among a few references the best always looks good. The starter book shows what a chance fit looks like.
        let needsRivals: Bool = tunes != .all && tunes != .book(starter) && written.count + extracted.count < 500
        return [pool(written), pool(extracted, isFromRecords: true)]
            + (needsRivals ? [pool(index.filter { $0.group == starter }, isShown: false)] : [])
    }

    /// The solved and the unsolved, apart, so that many open questions cannot push an answer off the shortlist.
    private func recordingPools(where condition: SQL) throws -> [Pool] {
        var stamps: (solved: [Int: Int], unsolved: [Int: Int]) = ([:], [:])
        for row in try context.transaction.rows(
            """
            SELECT m.seq, m.stamp, CASE WHEN \(WhistleTable.isSolved) THEN 1 ELSE 0 END AS is_solved
            FROM whistle w JOIN asset_melody m ON m.asset = w.asset WHERE \(condition)
            """)
        {
            let (seq, stamp): (Int, Int) = try (row["seq"], row["stamp"])
            if try row["is_solved"] { stamps.solved[seq] = stamp } else { stamps.unsolved[seq] = stamp }
        }
        let whole: MelodyIndex = try context.indexes.open("recordings", source: context.melodies)
        return [(stamps.solved, true), (stamps.unsolved, false)].map { allowed, isSolved in
            // By stamp too, since the index may still hold a deleted melody whose key has been used again.
            let index: MelodyIndex = whole.filter { allowed[$0.key] == $0.stamp }
            return Pool(index, shortlist: shortlist(of: index, least: 60)) { [context] place in
                let item: MelodyIndex.Item = index.item(at: place)
                let whistles: [StoredWhistle] = try context.whistles.all(
                    where: "w.asset = (SELECT asset FROM asset_melody WHERE seq = \(item.key)) AND \(condition)"
                ).filter { ($0.record.answer != nil) == isSolved }
                return Matcher.Reference(
                    whistles.map(Reference.whistle), melody: try context.melodies.melody(of: item),
                    names: Set(
                        whistles.compactMap(\.record.answer).flatMap { SongName.keys(of: $0.title, by: $0.artist) }))
            }
        }
    }

    /// More of a larger collection passes the coarse scan by chance.
    private func shortlist(of index: MelodyIndex, least: Int) -> Int {
        max(least, most, Int(2 * Double(index.count).squareRoot()))
    }
}

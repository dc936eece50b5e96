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
    }

    struct Found {
        let reference: Reference
        let offsetSeconds: Double
        let certainty: Double
        let isConfident: Bool
    }

    /// An item is every whistle of one recording, or one tune, or nothing for a tune that is only a rival.
    private typealias Pool = Matcher.Pool<[Reference]>

    let context: Context
    let tunes: Tunes
    /// The condition on a whistle `w`; nil for no recordings.
    let recordings: SQL?
    /// How many results are wanted.
    var most: Int = 10

    /// Best first.
    func matches(for query: Query) throws -> [Found] {
        let pools: [Pool] = try tunePools() + (recordings.map { [try recordingPool(where: $0)] } ?? [])
        return try Matcher.rank(query, in: pools).flatMap { match in
            match.item.map {
                Found(
                    reference: $0, offsetSeconds: match.offsetSeconds, certainty: match.certainty,
                    isConfident: match.isConfident)
            }
        }
    }

    private func tunePools() throws -> [Pool] {
        let table: TuneTable = context.tunes
        let index: MelodyIndex = try context.indexes.open("tunes", source: table)
        func pool(_ part: MelodyIndex, shortlist: Int, isShown: Bool) -> Pool {
            Pool(part, shortlist: shortlist) { place in
                let seq: Int = part.item(at: place).key
                let (tune, melody): (Tune, Melody) = try table.tune(where: "t.seq = \(seq)", called: "\(seq)")
                return (isShown ? [.tune(seq: seq, tune)] : [], melody, SongName.key(tune.title))
            }
        }
        let shown: MelodyIndex = tunes == .all ? index : index.filter { tunes == .book($0.group) }
        let starter: Int = try table.book(named: StarterBook.name)
        // Among a few references the best always looks good. The starter book shows what a chance fit looks like.
        let needsRivals: Bool = tunes != .all && tunes != .book(starter) && shown.count < 500
        let rivals: [Pool] =
            needsRivals ? [pool(index.filter { $0.group == starter }, shortlist: 25, isShown: false)] : []
        // More of a larger collection passes the coarse scan by chance.
        let shortlist: Int = max(150, most, Int(2 * Double(shown.count).squareRoot()))
        return [pool(shown, shortlist: shortlist, isShown: true)] + rivals
    }

    private func recordingPool(where condition: SQL) throws -> Pool {
        // By stamp too, since the index may still hold a deleted melody whose key has been used again.
        let allowed: [Int: Int] = try context.transaction.rows(
            "SELECT m.seq, m.stamp FROM whistle w JOIN asset_melody m ON m.asset = w.asset WHERE \(condition)"
        )
        .reduce(into: [:]) { $0[try $1["seq"]] = try $1["stamp"] }
        let index: MelodyIndex = try context.indexes.open("recordings", source: context.melodies).filter {
            allowed[$0.key] == $0.stamp
        }
        return Pool(index, shortlist: max(60, most, Int(2 * Double(index.count).squareRoot()))) { [context] place in
            let item: MelodyIndex.Item = index.item(at: place)
            let whistles: [StoredWhistle] = try context.whistles.all(
                where: "w.asset = (SELECT asset FROM asset_melody WHERE seq = \(item.key)) AND \(condition)")
            let song: String? = whistles.lazy.compactMap(\.record.answer).first.map { SongName.key($0.title) }
            return (whistles.map(Reference.whistle), try context.melodies.melody(of: item), song)
        }
    }
}

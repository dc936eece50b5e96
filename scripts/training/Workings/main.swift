// Prints a line of the matcher's workings for each query on standard input. scripts/training/fit_certainty.py runs it.
import WhistleMelody
import WhistleSystem

struct Search: Decodable {
    struct Pool: Decodable {
        let kind: Matcher.Kind
        let shortlist: Int
        let references: [[Note]]
    }

    let pools: [Pool]
    let queries: [[Note]]
}

let search: Search = try JSON.decode(from: String(decoding: File.standardInput().contents(limit: .max), as: UTF8.self))
let melodies: [Melody] = search.pools.flatMap(\.references).map(Melody.init(notes:))
let list = MelodyList(melodies)
var pools: [Matcher.Pool<Int>] = []
var firstKey: Int = 0
for pool in search.pools {
    let keys: [Int] = Array(firstKey..<firstKey + pool.references.count)
    pools.append(
        Matcher.Pool(of: list, kind: pool.kind, leastShortlist: pool.shortlist, candidates: { _ in keys }) {
            Matcher.Reference($0, melody: melodies[$0], names: SongKeys(titles: []))
        })
    firstKey += keys.count
}
for notes in search.queries {
    print(try JSON.text(Query(Melody(notes: notes)).map { try Matcher.workings(for: $0, in: pools) } ?? []))
}

import WhistleSystem

/// Ranks songs by how well their references hold a query, and says how sure it is.
package enum Matcher {
    /// Where a reference's notes came from. A right one fits less well, the more errors they have.
    package enum Kind: String, Codable, Sendable { case score, record, hum }

    /// A tune, a record or a hum, and what the caller knows it by.
    package struct Reference<Item: Sendable>: Sendable {
        package let item: Item
        let melody: Melody
        package let names: SongKeys

        package init(_ item: Item, melody: Melody, names: SongKeys) {
            self.item = item
            self.melody = melody
            self.names = names
        }
    }

    /// Melodies of one kind, to be shortlisted together, so that no kind crowds out another.
    package struct Pool<Item: Sendable> {
        let kind: Kind
        let leastShortlist: Int
        let source: any IndexSource
        /// The keys of the melodies that are worth scanning for an excerpt.
        let candidates: (Line) throws -> [Int]
        /// Fetches what a key stands for.
        let load: (Int) throws -> Reference<Item>

        package init(
            of source: any IndexSource, kind: Kind, leastShortlist: Int,
            candidates: @escaping (Line) throws -> [Int], load: @escaping (Int) throws -> Reference<Item>
        ) {
            self.source = source
            self.kind = kind
            self.leastShortlist = leastShortlist
            self.candidates = candidates
            self.load = load
        }

        /// The index of each hit is a key.
        func shortlist(for excerpt: Line, among keys: [Int]) throws -> [Scan.Hit] {
            // More of a larger collection passes the coarse scan by chance.
            let count: Int = max(leastShortlist, Int(2 * Double(keys.count).squareRoot()))
            var hits: [Scan.Hit] = []
            for batch in keys.split(intoRunsOf: Matcher.melodiesHeld) {
                let outlines: [[Int16]] = try source.contents(batch).split(intoRunsOf: Matcher.melodiesPerTask)
                    .parallelMap { $0.map { Line.outline(of: Melody(bytes: $0)) } }.flatMap { $0 }
                for var hit in Scan.shortlist(excerpt, among: outlines, count: count) {
                    hit.index = batch[hit.index]
                    hits.append(hit)
                }
            }
            return Scan.best(count, of: hits)
        }
    }

    package struct Match<Item: Sendable>: Sendable {
        /// The song's references, best first, each with the time at which the query begins in it.
        package let places: [(item: Item, offsetSeconds: Double)]
        /// What its references are called. An unsolved whistle has no name.
        package let names: SongKeys
        /// An estimate, from 0 to 1, of the chance that this is the song.
        package let certainty: Double
        let score: Float

        package var isConfident: Bool { certainty >= Matcher.leastConfident }
    }

    /// The certainty from which a match is suggested without being asked for.
    package static let leastConfident: Double = 0.93
    /// The certainty from which a match is worth showing.
    package static let leastLikely: Double = 0.35
    /// How many are in memory at once.
    private static let melodiesHeld: Int = 1000
    /// Outlining fewer takes less time than handing them to a thread.
    private static let melodiesPerTask: Int = 50

    /// Best first. Certainty needs rivals, so the pools should hold at least a hundred named melodies between them.
    package static func rank<Item>(_ query: Query, in pools: [Pool<Item>]) throws -> [Match<Item>] {
        var named: [Match<Item>] = []
        var unnamed: [Match<Item>] = []
        func keep(_ matches: [Match<Item>], ifSurerThan best: inout [Match<Item>]) {
            if matches.first?.certainty ?? 0 >= best.first?.certainty ?? 0 { best = matches }
        }
        for excerpt in query.excerpts where named.first?.isConfident != true {
            let found: [(fits: [Fit<Item>], scanned: Int)] = try pools.map { try fits(of: excerpt, in: $0) }
            let songs: [Song<Item>] = Song.gathering(found.flatMap(\.fits))
            let references: Int = found.reduce(0) { $0 + $1.scanned }
            let namedReferences: Int = found.filter { $0.fits.first?.names.isEmpty == false }.reduce(0) {
                $0 + $1.scanned
            }
            // An unsolved whistle may be of the very song, so it is no evidence against any name.
            let withNames: [Song<Item>] = songs.filter(\.hasName)
            let listed: [Song<Item>] = Song.withNamesakes(withNames)
            keep(Song.judge(listed, against: withNames, for: excerpt, among: namedReferences), ifSurerThan: &named)
            keep(
                Song.judge(songs.filter { !$0.hasName }, against: songs, for: excerpt, among: references),
                ifSurerThan: &unnamed)
        }
        return (named + unnamed).sorted { $0.score > $1.score }
    }

    static func fits<Item>(of excerpt: Line, in pool: Pool<Item>) throws -> (fits: [Fit<Item>], scanned: Int) {
        let keys: [Int] = try pool.candidates(excerpt)
        let aligner = Aligner(excerpt)
        let hits: [(Scan.Hit, Reference<Item>)] = try pool.shortlist(for: excerpt, among: keys).map {
            ($0, try pool.load($0.index))
        }
        let fits: [Fit<Item>?] = hits.parallelMap { [kind = pool.kind] hit, reference in
            Fit(reference.item, names: reference.names, kind: kind, of: Line(reference.melody), by: aligner, near: hit)
        }
        return (fits.compactMap { $0 }, keys.count)
    }
}

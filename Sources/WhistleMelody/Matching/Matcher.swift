import Glibc
import WhistleSystem

/// Ranks melodies by how well they hold a query, and says how sure it is.
package enum Matcher {
    /// Melodies of one kind, to be shortlisted together.
    package struct Pool<Item: Sendable> {
        let outlines: any Outlines
        let shortlist: Int
        /// Fetches what stands at an index of the outlines. Two references with the same `song` are not rivals.
        let load: (Int) throws -> (item: Item, melody: Melody, song: String?)

        package init(
            _ outlines: any Outlines, shortlist: Int,
            load: @escaping (Int) throws -> (item: Item, melody: Melody, song: String?)
        ) {
            self.outlines = outlines
            self.shortlist = shortlist
            self.load = load
        }
    }

    package struct Match<Item: Sendable>: Sendable {
        package let item: Item
        /// Where in the reference the query begins.
        package let offsetSeconds: Double
        /// An estimate, from 0 to 1, of the chance that this is the song.
        package let certainty: Double

        package var isConfident: Bool { certainty >= 0.93 }
    }

    private struct Candidate<Item: Sendable>: Sendable {
        let item: Item
        let song: String?
        let alignment: Alignment
        let score: Float
    }

    /// Best first. Certainty needs rivals, so the pools should hold at least a hundred melodies between them.
    package static func rank<Item>(_ query: Query, in pools: [Pool<Item>]) throws -> [Match<Item>] {
        var best: [Match<Item>] = []
        for excerpt in query.excerpts where best.first?.isConfident != true {
            let matches: [Match<Item>] = judge(try pools.flatMap { try candidates(for: excerpt, in: $0) }, for: excerpt)
            if matches.first?.certainty ?? 0 >= best.first?.certainty ?? 0 { best = matches }
        }
        return best
    }

    private static func candidates<Item>(for excerpt: Line, in pool: Pool<Item>) throws -> [Candidate<Item>] {
        let hits: [Scan.Hit] = Scan.shortlist(excerpt, among: pool.outlines, count: pool.shortlist)
        let aligner: Aligner = Aligner(excerpt)
        return try hits.map { ($0, try pool.load($0.index)) }.parallelMap { hit, reference in
            aligner.align(with: Line(reference.melody), near: hit).map {
                Candidate(
                    item: reference.item, song: reference.song, alignment: $0,
                    score: Evidence.score($0, scanCost: hit.cost))
            }
        }.compactMap { $0 }
    }

    /// A match is sure when it stands clear of the next ten different songs, and the more notes that lead rests on.
    /// The score alone says little, since a poor singer fits everything badly.
    private static func judge<Item>(_ candidates: [Candidate<Item>], for excerpt: Line) -> [Match<Item>] {
        let ranked: [Candidate<Item>] = candidates.sorted { $0.score > $1.score }
        let notes: Float = Float(
            zip(excerpt.frames, excerpt.frames.dropFirst()).count { abs($0.pitch - $1.pitch) > 0.7 } + 1)
        var certainty: Float = 1
        return ranked.enumerated().map { place, candidate in
            var rivals: [Float] = []
            for (other, rival) in ranked.enumerated() where other != place && rivals.count < 10 && certainty > 0.001 {
                let isSameSong: Bool =
                    (rival.song != nil && rival.song == candidate.song)
                    || rival.alignment.meetsSameNotes(as: candidate.alignment)
                if !isSameSong { rivals.append(rival.score) }
            }
            let notesMatched: Float =
                notes * Float(candidate.alignment.rows.count) / Float(candidate.alignment.path.count)
            let lead: Float = candidate.score - (rivals.mean ?? candidate.score)
            let odds: Float = lead * max(0, 0.39 * log(max(1, notesMatched)) - 0.15) - 4.23
            // However far ahead of the field it is, it cannot be sure while one rival is close.
            let oddsAgainstBest: Float = candidate.score - (rivals.first ?? candidate.score) + 1.5
            certainty = rivals.isEmpty ? 0 : min(certainty, 1 / (1 + exp(-min(odds, oddsAgainstBest))))
            let origin: Int32 = candidate.alignment.reference[candidate.alignment.first].origin
            return Match(
                item: candidate.item, offsetSeconds: Double(origin) / Double(Line.rate), certainty: Double(certainty))
        }
    }
}

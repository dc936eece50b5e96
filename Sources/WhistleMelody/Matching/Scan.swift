import CMelodyScan
import WhistleSystem

/// A coarse look at every candidate, to find where a query might be.
package enum Scan {
    package struct Hit: Hashable, Sendable {
        package var index: Int
        /// The mean error, in semitones.
        let cost: Float
        /// The frame of the line at which the query ends.
        let end: Int
        /// Seconds of the melody for each second of the query.
        let tempo: Float
    }

    private static let costs: WarpCosts = WarpCosts(
        largestError: 2.5, stay: 0.6, skip: 0.6, keyMemory: 4,
        opening: 40, openingTrust: 5, restWeight: 0.4, overrun: 1,
        starts: [7, 3.5, 3, 0])
    /// A tempo is the stretch of the query times the thinning of the references, so these are 0.5, 0.7, 1, 1.4 and 2.
    /// Warping covers what lies between and beyond. Thinning costs a quarter of what stretching twice as far would.
    private static let passes: [(thinning: Int, stretches: [Float])] = [(1, [0.5, 0.7, 1]), (2, [0.7, 1])]

    /// The query at one tempo.
    private struct Version {
        let rows: [melody_row]
        let stretch: Float
        let weight: Float

        init(_ query: Line, stretch: Float) {
            rows = costs.rows(for: query.sampled(every: Float(Line.outlineStep) / stretch), stretch: stretch)
            self.stretch = stretch
            weight = rows.weight
        }
    }

    /// The `count` best places, one to a melody, on all cores.
    package static func shortlist(_ query: Line, among outlines: [[Int16]], count: Int, kernel: Kernel = .fastest)
        -> [Hit]
    {
        let versions: [[Version]] = passes.map { $0.stretches.map { Version(query, stretch: $0) } }
        let share: Int = min(4096, max(16, outlines.count / (8 * processorCount) + 1))
        let hits: [[Hit]] = Array(stride(from: 0, to: outlines.count, by: share)).parallelMap { first in
            var hits: [Hit] = (first..<min(outlines.count, first + share)).map {
                Hit(index: $0, cost: .infinity, end: 0, tempo: 1)
            }
            let warper = Warper(costs: costs, kernel: kernel)
            for (pass, versions) in zip(passes, versions) {
                improve(&hits, in: outlines, thinning: pass.thinning, versions, warper)
            }
            return best(count, of: hits.filter(\.cost.isFinite))
        }
        return best(count, of: hits.flatMap { $0 })
    }

    static func best(_ count: Int, of hits: [Hit]) -> [Hit] {
        Array(hits.sorted { ($0.cost, $0.index) < ($1.cost, $1.index) }.prefix(count))
    }

    /// Replaces each hit for which one of the versions finds a cheaper place.
    private static func improve(
        _ hits: inout [Hit], in outlines: [[Int16]], thinning: Int, _ versions: [Version], _ warper: Warper
    ) {
        var pieces: [(place: Int, offset: Int)] = []
        func flush() {
            for version in versions {
                warper.run(version.rows, stretch: version.stretch)
                for (span, (place, offset)) in zip(warper.spans, pieces) {
                    let (cost, end): (Float, Int) = warper.best(in: span)
                    guard cost / version.weight < hits[place].cost else { continue }
                    hits[place] = Hit(
                        index: hits[place].index, cost: cost / version.weight,
                        end: (offset + end * thinning) * Line.outlineStep, tempo: version.stretch * Float(thinning))
                }
            }
            warper.clear()
            pieces.removeAll(keepingCapacity: true)
        }
        // A long melody goes in pieces, which overlap by more than any good path is long.
        let longest: Int = warper.room * thinning
        let overlap: Int = (versions.map(\.rows.count).max() ?? 0) * thinning * 3 / 2
        for place in hits.indices {
            let outline: [Int16] = outlines[hits[place].index]
            for offset in stride(
                from: 0, to: max(min(1, outline.count), outline.count - overlap), by: longest - overlap)
            {
                let end: Int = min(outline.count, offset + longest)
                if warper.room < (end - offset) / thinning { flush() }
                outline[offset..<end].withUnsafeBufferPointer {
                    warper.add($0, thinning: thinning, isEnd: end == outline.count)
                }
                pieces.append((place, offset))
            }
        }
        flush()
    }
}

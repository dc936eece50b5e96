import CMelodyScan
import WhistleSystem

/// The outlines of some melodies, wherever they are kept.
package protocol Outlines: Sendable {
    var count: Int { get }
    /// Valid for as long as the collection is.
    subscript(index: Int) -> UnsafeBufferPointer<Int16> { get }
}

/// The first stage of matching: a coarse look at everything, to find where a query might be.
package enum Scan {
    package struct Hit: Hashable, Sendable {
        package let index: Int
        /// The mean error, in semitones.
        let cost: Float
        /// The frame of the line at which the query ends.
        let end: Int
    }

    private static let costs: WarpCosts = WarpCosts(
        largestError: 2.5, stay: 0.6, skip: 0.6, keyMemory: 4,
        opening: 40, openingTrust: 5, restWeight: 0.4, overrun: 1,
        starts: [7, 3.5, 3, 0])
    /// Seconds of the reference for each second of the query. Warping covers what lies between and beyond.
    private static let tempos: [Float] = [0.5, 0.7, 1, 1.4, 2]

    /// The `count` best places, one to a melody, on all cores.
    package static func shortlist(_ query: Line, among outlines: any Outlines, count: Int, kernel: Kernel = .fastest)
        -> [Hit]
    {
        let versions: [[melody_row]] = tempos.map {
            costs.rows(for: query.sampled(every: Float(Line.outlineStep) / $0), stretch: $0)
        }
        let share: Int = max(64, outlines.count / (8 * processorCount) + 1)
        let hits: [[Hit]] = Array(stride(from: 0, to: outlines.count, by: share)).parallelMap { first in
            best(count, of: scan(versions, outlines, first..<min(outlines.count, first + share), kernel))
        }
        return best(count, of: hits.flatMap { $0 })
    }

    private static func best(_ count: Int, of hits: [Hit]) -> [Hit] {
        Array(hits.sorted { ($0.cost, $0.index) < ($1.cost, $1.index) }.prefix(count))
    }

    private static func scan(
        _ versions: [[melody_row]], _ outlines: any Outlines, _ indices: Range<Int>, _ kernel: Kernel
    ) -> [Hit] {
        let warper: Warper = Warper(costs: costs, kernel: kernel)
        let weights: [Float] = versions.map { rows in rows.reduce(0) { $0 + Float($1.weight) / 64 } }
        var hits: [Hit] = indices.map { Hit(index: $0, cost: .infinity, end: 0) }
        var pieces: [(index: Int, offset: Int)] = []
        func flush() {
            for ((rows, weight), tempo) in zip(zip(versions, weights), tempos) {
                warper.run(rows, stretch: tempo)
                for (span, (index, offset)) in zip(warper.spans, pieces) {
                    let (cost, end): (Float, Int) = warper.best(in: span)
                    guard cost / weight < hits[index - indices.lowerBound].cost else { continue }
                    hits[index - indices.lowerBound] = Hit(
                        index: index, cost: cost / weight, end: (offset + end) * Line.outlineStep)
                }
            }
            warper.clear()
            pieces.removeAll(keepingCapacity: true)
        }
        // A long melody goes in pieces, which overlap by more than any good path is long.
        let (longest, overlap): (Int, Int) = (warper.room, (versions.map(\.count).max() ?? 0) * 5 / 4)
        for index in indices {
            let outline: UnsafeBufferPointer<Int16> = outlines[index]
            for offset in stride(
                from: 0, to: max(min(1, outline.count), outline.count - overlap), by: longest - overlap)
            {
                let end: Int = min(outline.count, offset + longest)
                if warper.room < end - offset { flush() }
                warper.add(UnsafeBufferPointer(rebasing: outline[offset..<end]), isEnd: end == outline.count)
                pieces.append((index, offset))
            }
        }
        flush()
        return hits.filter(\.cost.isFinite)
    }
}

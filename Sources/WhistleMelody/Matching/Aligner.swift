import CMelodyScan

/// The second stage of matching: a finer look around the place and the tempo that the scan found.
struct Aligner: Sendable {
    /// Twenty frames a second.
    static let step: Float = 2
    private static let costs: WarpCosts = WarpCosts(
        largestError: 2.5, stay: 0.7, skip: 0.5, keyMemory: 7,
        opening: 80, openingTrust: 10, restWeight: 0.4, overrun: 1.2,
        starts: [10, 4, 3, 0])
    /// Relative to the scan's.
    private static let tempos: [Float] = [0.77, 0.92, 1.09, 1.3]

    private let query: [Line.Frame]
    private let rows: [melody_row]
    private let weight: Float

    init(_ line: Line) {
        query = line.sampled(every: Aligner.step)
        rows = Aligner.costs.rows(for: query)
        weight = rows.weight
    }

    /// Nil when the line is too short to hold anything.
    func align(with line: Line, near hit: Scan.Hit) -> Alignment? {
        let warper = Warper(costs: Aligner.costs, kernel: .fastest)
        var best: Alignment?
        for tempo in Aligner.tempos.map({ $0 * hit.tempo }) {
            let length = Int(Float(rows.count) * Aligner.step * tempo)
            let range: Range<Int> = (hit.end - length * 3 / 2..<hit.end + length / 2).clamped(to: line.frames.indices)
            let reference: [Line.Frame] = line.sampled(every: Aligner.step * tempo, in: range)
            guard reference.count > 1 else { continue }
            warper.clear()
            reference.map(\.packed).withUnsafeBufferPointer {
                warper.add($0, isEnd: range.upperBound == line.frames.count)
            }
            warper.run(rows, keepingPaths: true)
            let (total, last): (Float, Int) = warper.best(in: warper.spans[0])
            guard total / weight < best?.cost ?? .infinity else { continue }
            let path: [Int] = warper.path(to: last, in: warper.spans[0], rowCount: rows.count)
            best = Alignment(query: query, reference: reference, path: path, cost: total / weight)
        }
        return best
    }
}

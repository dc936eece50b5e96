import Glibc

/// What an alignment says for or against its being the right song. Warping can force many melodies to fit frame by
/// frame, so this also asks whether the notes, the rhythm and the breaths agree.
struct Evidence {
    /// A stretch of the reference on one pitch, with what was sung there.
    private struct Step {
        /// How much longer it was sung than written, as a logarithm.
        let stretch: Float
        /// Sung minus written; nil when nothing sounded.
        let offset: Float?
    }

    /// The most that one interval can count against a match, in semitones.
    private static let largestIntervalError: Float = 2.5
    /// A smaller change of pitch, in semitones, starts no new step.
    private static let leastStep: Float = 0.5
    /// A new note this many rows from any in the reference is wholly unexplained.
    private static let rowsToUnexplained: Int = 4
    /// A path this many frames from its straight line is wholly unsteady.
    private static let framesToUnsteady: Float = 6
    /// How many frames a match may be from a song's start, and still count as starting there.
    private static let startTolerance: Int = 3

    private let alignment: Alignment
    private let rows: Range<Int>

    /// Higher is likelier. The difference between two candidates' scores is the logarithm of their odds.
    static func score(_ terms: [Float]) -> Float {
        zip(Calibration.weightsOfTerms, terms).reduce(0) { $0 + $1.0 * $1.1 }
    }

    /// In the order of their weights. What is added inside a logarithm keeps a perfect fit from counting without limit.
    static func terms(of alignment: Alignment, near hit: Scan.Hit) -> [Float] {
        let evidence = Evidence(alignment: alignment, rows: alignment.rows)
        let steps: [Step] = evidence.steps()
        return [
            log(alignment.cost + 0.05),
            log(hit.cost + 0.05),
            log(intervalError(steps) + 0.1),
            log(rhythmError(steps) + 0.05),
            evidence.unexplained(.note) ?? 1,
            evidence.unexplained(.phrase) ?? 0,
            evidence.unsteadiness,
            log(1.02 - evidence.correlation),
            evidence.startsASong ? 1 : 0,
            log(evidence.errorInOneKey + 0.1),
            evidence.unexplainedSteps,
            abs(log(hit.tempo)),
            evidence.warping,
            1 - Float(evidence.rows.count) / Float(alignment.path.count),
            evidence.agreementOfRests,
        ]
    }

    /// How far each sung interval is from the written one, in semitones.
    private static func intervalError(_ steps: [Step]) -> Float {
        let offsets: [Float] = steps.compactMap(\.offset)
        return zip(offsets, offsets.dropFirst()).map { min(largestIntervalError, abs($1 - $0)) }.mean ?? 2
    }

    /// How far each note's length is from the singer's own pace. The outer two may have been cut off.
    private static func rhythmError(_ steps: [Step]) -> Float {
        let stretches: [Float] = steps.dropFirst().dropLast().map(\.stretch)
        let pace: Float = stretches.quantile(0.5) ?? 0
        return stretches.map { min(1, abs($0 - pace)) }.mean ?? 0.5
    }

    /// From 0 to 1, how far the query's new notes, or phrases, are from any in the reference. Nil when it has none.
    private func unexplained(_ kind: Line.Beginning) -> Float? {
        let written: [Int] = rows.dropFirst().filter { row in
            alignment.reference[alignment.path[row - 1] + 1..<alignment.path[row] + 1].contains { $0.beginning >= kind }
        }
        return Evidence.distance(from: rows.dropFirst().filter { alignment.query[$0].beginning >= kind }, to: written)
    }

    /// The same for the query's changes of pitch.
    private var unexplainedSteps: Float {
        func steps(_ pitch: (Int) -> Float) -> [Int] {
            rows.dropFirst().filter { abs(pitch($0) - pitch($0 - 1)) > Line.leastStep }
        }
        return Evidence.distance(from: steps { alignment.query[$0].pitch }, to: steps { met(at: $0).pitch }) ?? 1
    }

    /// The mean error in semitones, if the singer is not allowed to drift. An octave is no error.
    private var errorInOneKey: Float {
        let offsets: [Float] = rows.filter { alignment.query[$0].isSounding }.map {
            alignment.query[$0].pitch - met(at: $0).pitch
        }
        let key: Float = offsets.quantile(0.5) ?? 0
        return offsets.map { min(2, abs($0 - key), abs(abs($0 - key) - 12)) }.mean ?? 2
    }

    /// The share of rows at which the path stays or skips.
    private var warping: Float {
        Float(rows.dropFirst().count { alignment.path[$0] - alignment.path[$0 - 1] != 1 }) / Float(max(1, rows.count))
    }

    /// People breathe where the song does. As a covariance, it is zero for a reference that has no rests.
    private var agreementOfRests: Float {
        func share(_ isRest: (Int) -> Bool) -> Float { Float(rows.count(where: isRest)) / Float(max(1, rows.count)) }
        let together: Float = share { !alignment.query[$0].isSounding && !met(at: $0).isSounding }
        return together - share { !alignment.query[$0].isSounding } * share { !met(at: $0).isSounding }
    }

    private func met(at row: Int) -> Line.Frame { alignment.reference[alignment.path[row]] }

    private static func distance(from sung: [Int], to written: [Int]) -> Float? {
        sung.map { row in
            let distance: Int = written.lazy.map { abs($0 - row) }.min() ?? Evidence.rowsToUnexplained
            return min(1, Float(distance) / Float(Evidence.rowsToUnexplained))
        }.mean
    }

    /// From 0 to 1, how far the path wanders from a steady tempo.
    private var unsteadiness: Float {
        let points: [(x: Float, y: Float)] = rows.map { (Float($0), Float(alignment.path[$0])) }
        let line = Regression(points)
        return points.map { min(1, abs($0.y - line.intercept - line.slope * $0.x) / Evidence.framesToUnsteady) }.mean
            ?? 1
    }

    /// Unlike the error, this is not flattered by a melody that hardly moves.
    private var correlation: Float {
        let sounding: [Int] = rows.filter { alignment.query[$0].isSounding }
        return Regression(sounding.map { (alignment.query[$0].pitch, alignment.reference[alignment.path[$0]].pitch) })
            .correlation
    }

    private var startsASong: Bool {
        let near: Range<Int> = Range(
            alignment.first - Evidence.startTolerance...alignment.first + Evidence.startTolerance)
        return alignment.reference[near.clamped(to: alignment.reference.indices)]
            .contains { $0.beginning == .song }
    }

    private func steps() -> [Step] {
        guard let lastRow: Int = rows.last else { return [] }
        let reference: [Line.Frame] = alignment.reference
        let last: Int = alignment.path[lastRow] + 1
        var steps: [Step] = []
        var start: Int = alignment.first
        var row: Int = 0
        for end in start + 1...last
        where end == last || abs(reference[end].pitch - reference[end - 1].pitch) > Evidence.leastStep {
            let firstRow: Int = row
            while row <= lastRow, alignment.path[row] < end { row += 1 }
            let sung: Float? = alignment.query[firstRow..<row].filter(\.isSounding).map(\.pitch).quantile(0.5)
            steps.append(
                Step(
                    stretch: log(Float(row - firstRow + 1) / Float(end - start + 1)),
                    offset: sung.map { $0 - reference[(start + end) / 2].pitch }))
            start = end
        }
        return steps
    }
}

import Glibc

/// Chooses one candidate, or none, for each frame, preferring pitches that join up.
enum PitchPath {
    private static let leastClarity: Float = 0.4
    /// A frame this many decibels below the loud parts is echo or breath.
    private static let quietest: Float = 28
    private static let jumpCost: Float = 0.06
    private static let rangeCost: Float = 0.03
    private static let shortestRun: Int = 3

    static func best(through candidates: [PitchCandidates]) -> [Contour.Frame] {
        let levels: [Float] = candidates.map { 120 + 10 * log10($0.power + 1e-12) }
        let clear: [Int] = candidates.indices.filter { candidates[$0].clarity > leastClarity }
        let loud: Float = clear.map { levels[$0] }.quantile(0.85) ?? 0
        let voiced: [Int] = clear.filter { levels[$0] > max(loud - quietest, 40) }
        let usual: Float =
            voiced.filter { levels[$0] > loud - 15 }.map { candidates[$0].choices[0].pitch }.quantile(0.5) ?? 0

        var frames: [Contour.Frame] = levels.map { Contour.Frame(pitch: 0, level: UInt8(max(0, min(255, $0)))) }
        for (index, pitch) in zip(voiced, viterbi(voiced, candidates, usual: usual)) { frames[index].pitch = pitch }
        dropBlips(&frames)
        return frames
    }

    private static func viterbi(_ voiced: [Int], _ candidates: [PitchCandidates], usual: Float) -> [Float] {
        var trellis: [[(pitch: Float, cost: Float, from: Int)]] = []
        for (step, index) in voiced.enumerated() {
            // A leap is likelier across a gap.
            let price: Float = step > 0 && index - voiced[step - 1] > 2 ? jumpCost / 2 : jumpCost
            let before: [(pitch: Float, cost: Float, from: Int)] = trellis.last ?? []
            trellis.append(
                candidates[index].choices.map { pitch, salience in
                    var least: Float = before.isEmpty ? 0 : .infinity
                    var from: Int = 0
                    for (place, earlier) in before.enumerated() {
                        let cost: Float = earlier.cost + price * min(16, abs(pitch - earlier.pitch))
                        if cost < least {
                            least = cost
                            from = place
                        }
                    }
                    return (pitch, least - salience + rangeCost * min(12, max(0, abs(pitch - usual) - 8)), from)
                })
        }
        var place: Int = trellis.last?.enumerated().min { $0.element.cost < $1.element.cost }?.offset ?? 0
        return trellis.reversed().map { column in
            defer { place = column[place].from }
            return column[place].pitch
        }.reversed()
    }

    /// Removes scraps too short to be a note: consonants, clicks and chance peaks in noise.
    private static func dropBlips(_ frames: inout [Contour.Frame]) {
        var start: Int = 0
        for end in frames.indices.map({ $0 + 1 })
        where end == frames.count || abs(frames[end].pitch - frames[end - 1].pitch) > 2.5 {
            if end - start < shortestRun { for index in start..<end { frames[index].pitch = 0 } }
            start = end
        }
    }
}

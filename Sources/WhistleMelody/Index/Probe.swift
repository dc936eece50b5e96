import CMelodyScan
import Glibc

/// A snippet of a query, and the cells in which to look for others like it.
struct Probe: Sendable {
    let direction: [Int8]
    let cells: [Int]
    let voter: snippet_voter

    /// The query is tried at tempos from half to double, with this many to each doubling.
    private static let temposPerOctave: Int = 6
    private static let cellsSearched: Int = 4
    /// The cosine below which two snippets have nothing in common.
    private static let leastLikeness: Float = 0.7
    /// Being this much more alike makes a vote e times stronger.
    private static let likenessScale: Float = 0.1
    /// The same, for judging how ordinary a snippet is.
    private static let ordinarinessScale: Float = 0.08
    /// The likeness that is lost at half or double the tempo.
    private static let tempoPenalty: Float = 0.05

    /// One for each note and tempo, in order of their notes.
    static func all(for query: Line) -> [Probe] {
        var snippets: [SnippetNetwork.Snippet] = []
        var origins: [(note: Int, octaves: Float)] = []
        for (note, start) in query.noteStarts.enumerated() {
            for tempo in -temposPerOctave...temposPerOctave {
                let octaves: Float = Float(tempo) / Float(temposPerOctave)
                let snippet: SnippetNetwork.Snippet = query.snippet(
                    from: start, step: Float(Line.outlineStep) * exp2(octaves))
                guard snippet.count >= SnippetNetwork.leastSamples / (note == 0 ? 2 : 1) else { continue }
                snippets.append(snippet)
                origins.append((note, octaves))
            }
        }
        var probes: [Probe] = []
        SnippetNetwork.describe(snippets) { place, direction, scores in
            probes.append(Probe(direction, scores: scores, note: origins[place].note, octaves: origins[place].octaves))
        }
        return probes
    }

    private init(_ direction: [Int8], scores: UnsafeBufferPointer<Float>, note: Int, octaves: Float) {
        // Centres that are further off add next to nothing to the sum below.
        let nearEnough: Float = scores[place_of_largest(scores.baseAddress, scores.count)] - 6 * Probe.ordinarinessScale
        var nearest: [Int] = []
        var nearness: Float = 0
        for cell in scores.indices where scores[cell] >= nearEnough {
            nearness += exp(scores[cell] / Probe.ordinarinessScale)
            guard nearest.count < Probe.cellsSearched || scores[cell] > scores[nearest[nearest.count - 1]] else {
                continue
            }
            nearest.insert(cell, at: nearest.firstIndex { scores[$0] < scores[cell] } ?? nearest.count)
            if nearest.count > Probe.cellsSearched { nearest.removeLast() }
        }
        // A snippet that is near many centres is like many tunes, so its votes count for less.
        let ordinariness: Float = Probe.ordinarinessScale * log(nearness / Float(scores.count))
        let doublingsPerLikeness: Float = Float(M_LOG2E) / Probe.likenessScale
        let fullProduct: Float = SnippetNetwork.unit * SnippetNetwork.unit
        self.direction = direction
        cells = nearest
        voter = snippet_voter(
            note: Int32(note), least_product: Int32(Probe.leastLikeness * fullProduct),
            slope: doublingsPerLikeness / fullProduct,
            offset: -doublingsPerLikeness * (ordinariness + Probe.tempoPenalty * abs(octaves)))
    }
}

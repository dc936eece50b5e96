import CMelodyScan

/// Files the four seconds from each note of a melody, as the network describes them.
package enum MelodyFormat: IndexFormat {
    package static let version: Int = 2
    package static let cellCount: Int = SnippetNetwork.cellCount
    package static let sizes: IndexSizes = IndexSizes(
        leastWorkToStart: 4_000_000, leastWorkToExtend: 600_000, entriesPerSegment: 2_000_000)

    /// Longer than a query, and short enough that a long record gathers no more votes by chance than a short tune.
    private static let passageFrames: Int = 16 * Line.rate
    /// Notes that follow more quickly than this start no snippet of their own.
    private static let leastSpacing: Int = Line.rate / 5

    package static func filing(_ content: [UInt8]) -> Filing<snippet_entry> {
        let line = Line(Melody(bytes: content))
        var starts: [Int] = []
        var snippets: [SnippetNetwork.Snippet] = []
        for start in line.noteStarts where start >= (starts.last.map { $0 + leastSpacing } ?? 0) {
            let snippet: SnippetNetwork.Snippet = line.snippet(from: start, step: Float(Line.outlineStep))
            guard snippet.count >= (start == 0 ? 1 : SnippetNetwork.leastSamples) else { break }
            starts.append(start)
            snippets.append(snippet)
        }
        var filing = Filing<snippet_entry>(passageCount: (starts.last ?? 0) / passageFrames + 1)
        SnippetNetwork.describe(snippets) { place, direction, scores in
            var entry: snippet_entry = snippet_entry()
            entry.passage = UInt32(starts[place] / passageFrames)
            withUnsafeMutableBytes(of: &entry.direction) { direction.withUnsafeBytes($0.copyMemory) }
            filing.cells.append(UInt32(place_of_largest(scores.baseAddress, scores.count)))
            filing.entries.append(entry)
        }
        return filing
    }

    package static func move(_ entry: inout snippet_entry, byPassages count: Int) { entry.passage += UInt32(count) }
}

extension Index<MelodyFormat> {
    package func ranking(for query: Line) -> Ranking {
        let probes: [Probe] = Probe.all(for: query)
        return Ranking(scores: segments.parallelMap { $0.votes(from: probes) })
    }
}

extension Segment<MelodyFormat> {
    /// Each melody that gets any, with the votes of its best passage.
    fileprivate func votes(from probes: [Probe]) -> [Ranking.Score] {
        var tallies: [snippet_tally] = Array(repeating: snippet_tally(), count: passages.count)
        for probe in probes {
            for cell in probe.cells {
                let start = Int(cellStarts[cell])
                let end = Int(cellStarts[cell + 1])
                guard start < end, end <= entries.count else { continue }
                snippet_vote(
                    probe.direction, probe.voter, entries.baseAddress?.advanced(by: start), end - start, &tallies,
                    passages.count)
            }
        }
        var scores: [Ranking.Score] = []
        for (passage, tally) in zip(passages, tallies) where tally.total > 0 {
            let earlier: Float = scores.last?.key == passage.key ? scores.removeLast().votes : 0
            scores.append(Ranking.Score(key: passage.key, votes: max(earlier, tally.total)))
        }
        return scores
    }
}

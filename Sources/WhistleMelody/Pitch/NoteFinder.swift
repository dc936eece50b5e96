extension Contour {
    /// The notes that a listener would hear.
    package var melody: Melody {
        let notes: [Note] = Contour.withoutStrays(spans()).map { span in
            Note(
                pitch: frames[span].map(\.pitch).quantile(0.5) ?? 0,
                start: Float(span.lowerBound) / Float(Contour.rate),
                length: Float(span.count) / Float(Contour.rate))
        }
        return Melody(notes: notes)
    }

    private static let shortestNote: Int = 5
    /// What a new note must save, in squared semitones summed over its frames. Vibrato and scoops save less.
    private static let noteCost: Float = 3
    private static let dipDecibels: Int = 5

    /// A very short sound with silence on both sides is a click, a cough or an echo, unless the whole tune is staccato.
    private static func withoutStrays(_ spans: [Range<Int>]) -> [Range<Int>] {
        let usual: Float = spans.map { Float($0.count) }.quantile(0.5) ?? 0
        let gap: Int = 6
        let short: Float = min(5, usual * 0.6)
        return spans.indices.filter { index in
            let isAlone: Bool =
                (index == 0 || spans[index].lowerBound - spans[index - 1].upperBound >= gap)
                && (index == spans.count - 1 || spans[index + 1].lowerBound - spans[index].upperBound >= gap)
            return !isAlone || Float(spans[index].count) > short
        }.map { spans[$0] }
    }

    private func spans() -> [Range<Int>] {
        var spans: [Range<Int>] = []
        var start: Int = 0
        for index in 0...frames.count where index == frames.count || frames[index].pitch == 0 || isDip(at: index) {
            if index - start >= 3 { spans += steps(in: start..<index) }
            start = index + 1
        }
        return spans
    }

    /// A brief drop in loudness, as between the syllables of "la la" on one pitch.
    private func isDip(at index: Int) -> Bool {
        guard index >= 4, index + 4 < frames.count, frames[index].level < frames[index - 1].level,
            frames[index].level <= frames[index + 1].level
        else { return false }
        func loudest(_ range: Range<Int>) -> Int { Int(frames[range].map(\.level).max() ?? 0) }
        return min(loudest(index - 4..<index), loudest(index + 1..<index + 5)) - Int(frames[index].level)
            >= Contour.dipDecibels
    }

    /// The best fit of level steps to an unbroken sound, by dynamic programming.
    private func steps(in run: Range<Int>) -> [Range<Int>] {
        guard run.count >= 2 * Contour.shortestNote else { return [run] }
        let longest: Int = 4 * Contour.rate
        var best: [(cost: Float, start: Int)] = [(0, 0)]
        for end in 1...run.count {
            var choice: (cost: Float, start: Int) = (.infinity, 0)
            var sum: Float = 0
            var squares: Float = 0
            let last: Float = frames[run.lowerBound + end - 1].pitch
            for start in (max(0, end - longest)..<end).reversed() {
                let value: Float = frames[run.lowerBound + start].pitch - last
                sum += value
                squares += value * value
                let scatter: Float = squares - sum * sum / Float(end - start)
                let cost: Float = best[start].cost + Contour.noteCost + scatter
                if end - start >= Contour.shortestNote, cost < choice.cost { choice = (cost, start) }
            }
            best.append(choice)
        }
        var spans: [Range<Int>] = []
        var end: Int = run.count
        while end > 0 {
            spans.append(run.lowerBound + best[end].start..<run.lowerBound + end)
            end = best[end].start
        }
        return spans.reversed()
    }
}

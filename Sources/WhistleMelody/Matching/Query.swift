/// The parts of a melody that are worth searching for.
package struct Query: Sendable {
    /// Never empty. A long recording gives several, in case it opens with talk or a false start.
    package let excerpts: [Line]

    /// More than this adds little, and costs time in proportion.
    private static let longest: Int = 12 * Line.rate
    private static let mostExcerpts: Int = 4
    private static let notesRead: Int = 2000
    private static let leastFrames: Int = 24
    private static let leastNotes: Int = 3
    /// In semitones.
    private static let leastRange: Float = 1
    /// Enough for all of the excerpts, each of which starts within eight seconds of the last.
    package static let mostPitchedSeconds: Double = 45

    /// Nil when there is too little to call a melody: under three notes, under 0.6 seconds, or all on one pitch.
    package init?(_ melody: Melody) {
        let frames: [Line.Frame] = Line(Melody(notes: Array(melody.notes.prefix(Query.notesRead)))).frames
        var excerpts: [Line] = []
        var start: Int? = 0
        while let first: Int = start, first < frames.count, excerpts.count < Query.mostExcerpts {
            let excerpt: ArraySlice<Line.Frame> = frames[first...].prefix(Query.longest)
            let pitches: [Float] = excerpt.filter { $0.beginning != .none }.map(\.pitch)
            let range: Float = (pitches.max() ?? 0) - (pitches.min() ?? 0)
            if excerpt.count >= Query.leastFrames, pitches.count >= Query.leastNotes, range >= Query.leastRange {
                excerpts.append(Line(frames: Array(excerpt)))
            }
            // The next one overlaps this by about half, from the strongest beginning there.
            let middle: Range<Int> = first + Query.longest / 3..<first + Query.longest * 2 / 3
            start = excerpt.endIndex == frames.count ? nil : middle.max { frames[$0].beginning < frames[$1].beginning }
        }
        guard !excerpts.isEmpty else { return nil }
        self.excerpts = excerpts
    }
}

extension Lyrics {
    /// The words under one voice, verse after verse.
    ///
    /// Only the first verse has times, and only up to the first repeat or jump, since a score does not say which verse
    /// is sung on which pass.
    init?(
        under notes: [MusicXMLPart.WrittenNote], in measures: [MusicXMLMeasure],
        timedFrom first: MusicXMLPart.WrittenNote?
    ) {
        let clock = WrittenClock(measures)
        let origin: Double = first.flatMap(clock.seconds) ?? 0
        let firstVerse: Int? = notes.flatMap(\.syllables).map(\.verse).min()
        var verses: [Int: Verse] = [:]
        var lastEnd: Double = 0
        for note in notes {
            let followsRest: Bool = clock.quarters(before: note) - lastEnd >= 0.5
            lastEnd = clock.quarters(before: note) + note.length
            for syllable in note.syllables {
                var verse: Verse = verses.removeValue(forKey: syllable.verse) ?? Verse(marksLines: false)
                let start: Double? = syllable.verse == firstVerse ? clock.seconds(before: note) : nil
                if followsRest { verse.rest() }
                verse.add(hyphenated: syllable.text, endsWord: syllable.endsWord, at: start.map { max(0, $0 - origin) })
                if syllable.endsLine { verse.endLine() }
                verses[syllable.verse] = verse
            }
        }
        self.init(tidying: verses.sorted { $0.key < $1.key }.flatMap(\.value.unnumberedLines))
    }
}

/// Places notes in a score that is read straight through.
private struct WrittenClock {
    /// In quarter notes.
    private var measureStarts: [Double] = [0]
    private let tempo: TempoMap
    /// After this measure, the order of play is no longer the order written.
    private let lastStraightMeasure: Int

    init(_ measures: [MusicXMLMeasure]) {
        var changes: [TempoMap.Change] = []
        for (index, measure) in measures.enumerated() {
            let start: Double = measureStarts[index]
            changes += measure.tempoChanges.map { (start + $0.beat, $0.secondsPerBeat) }
            measureStarts.append(start + measure.length)
        }
        tempo = TempoMap(secondsPerBeat: MusicXMLScore.usualSecondsPerQuarter, changes: changes)
        lastStraightMeasure = measures.firstIndex(where: \.leadsBack) ?? measures.count
    }

    func quarters(before note: MusicXMLPart.WrittenNote) -> Double { measureStarts[note.measure] + note.start }

    func seconds(before note: MusicXMLPart.WrittenNote) -> Double? {
        note.measure <= lastStraightMeasure ? tempo.seconds(at: quarters(before: note)) : nil
    }
}

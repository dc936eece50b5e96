import WhistleSystem

/// Gathers a score measure by measure, and picks out its melody.
struct MusicXMLScore {
    private typealias Voice = [MusicXMLPart.WrittenNote]

    /// From the top of the page.
    private var parts: [MusicXMLPart] = []
    private var partIndexByID: [String: Int] = [:]
    private var measures: [MusicXMLMeasure] = []
    private var entryCount: Int = 0

    static let usualSecondsPerQuarter: Double = 0.5
    private static let mostParts: Int = 1000
    private static let mostEntries: Int = 10 * Melody.mostNotes
    /// In quarter notes. It absorbs the rounding of triplets.
    private static let tolerance: Double = 1e-6

    mutating func add(_ measure: XMLElement, toPart id: String) throws {
        let part: Int = partIndexByID[id] ?? parts.count
        if part == parts.count {
            partIndexByID[id] = part
            parts.append(MusicXMLPart())
        }
        let index: Int = parts[part].measureCount
        if index == measures.count { measures.append(MusicXMLMeasure()) }
        entryCount += 1 + measure.children.count
        for (count, most, things) in [
            (parts.count, MusicXMLScore.mostParts, "parts"), (measures.count, Melody.mostNotes, "measures"),
            (entryCount, MusicXMLScore.mostEntries, "notes and marks"),
        ] where count > most {
            throw TuneFault("It has more than \(most) \(things).", line: measure.line)
        }
        try parts[part].read(measure, shared: &measures[index])
    }

    /// The top line of the voice that carries the tune, among the marks of every part.
    func melody() -> [ScoreSymbol] {
        let notesByMeasure: [Int: Voice] = Dictionary(grouping: leadingVoice(), by: \.measure)
        var symbols: [ScoreSymbol] = []
        var secondsPerQuarter: Double = MusicXMLScore.usualSecondsPerQuarter
        for (index, measure) in measures.enumerated() {
            let tempo = TempoMap(secondsPerBeat: secondsPerQuarter, changes: measure.tempoChanges)
            var place: Double = 0
            func hold(_ pitch: Int?, until end: Double, isTied: Bool = false) {
                guard end > place + MusicXMLScore.tolerance else { return }
                let seconds: Double = tempo.seconds(at: end) - tempo.seconds(at: place)
                symbols.append(.note(pitch: pitch, seconds: seconds, isTied: isTied))
                place = end
            }
            symbols += measure.opening
            let notes: Voice = (notesByMeasure[index] ?? []).sorted { ($0.start, $1.pitch) < ($1.start, $0.pitch) }
            for note in notes where note.start > place - MusicXMLScore.tolerance {
                hold(nil, until: note.start)
                // Another part may fill the measure a little further, which must not break a tie.
                let isLastTied: Bool = note.isTied && note.start == notes.last?.start
                hold(note.pitch, until: isLastTied ? measure.length : note.start + note.length, isTied: note.isTied)
            }
            hold(nil, until: measure.length)
            symbols += measure.closing
            secondsPerQuarter = tempo.lastSecondsPerBeat
        }
        return symbols
    }

    func lyrics() -> Lyrics? { Lyrics(under: leadingVoice(), in: measures) }

    /// The topmost voice that has a fair share of the words, or with no words, of the measures.
    private func leadingVoice() -> Voice {
        let voices: [Voice] = parts.flatMap { $0.voices.sorted { $0.key < $1.key }.map(\.value) }
        let syllables: [Int] = voices.map { $0.count { !$0.syllables.isEmpty } }
        let shares: [Int] = syllables.contains { $0 > 0 } ? syllables : voices.map { Set($0.map(\.measure)).count }
        let largest: Int = shares.max() ?? 0
        return zip(voices, shares).first { 2 * $1 >= largest }?.0 ?? []
    }
}

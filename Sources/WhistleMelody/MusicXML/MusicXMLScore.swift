import WhistleSystem

/// Gathers a score measure by measure, and writes out any of its voices.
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

    mutating func add(_ measure: XMLElement, numbered number: String?, toPart id: String) throws {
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
        if number == "0" || number == "1" { measures[index].isNumberedFirst = true }
        try parts[part].read(measure, shared: &measures[index])
    }

    /// From the top of the page. `sungParts` are the IDs of the singers' parts.
    func voices(sungParts: Set<String>) -> [MusicXMLVoice] {
        let sung: Set<Int> = Set(sungParts.compactMap { partIndexByID[$0] })
        return parts.enumerated().flatMap { index, part in
            let lines: [Voice] = part.voices.sorted { $0.key < $1.key }.map(\.value)
            let longest: Int = lines.map(\.count).max() ?? 0
            let isPaired: Bool = lines.count { 2 * $0.count >= longest } > 1
            return lines.map {
                MusicXMLVoice(notes: $0, part: index, isNamedAsSung: sung.contains(index), isPaired: isPaired)
            }
        }
    }

    /// The voice's top line, among the marks of every part.
    func symbols(of voice: MusicXMLVoice) -> [ScoreSymbol] {
        let notesByMeasure: [Int: Voice] = Dictionary(grouping: voice.notes, by: \.measure)
        let movementStarts: Set<Int> = measures.movementStarts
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
            if movementStarts.contains(index) { symbols.append(.movementStart) }
            symbols += measure.opening
            var exits: [(place: Double, symbol: ScoreSymbol)] = measure.exits
            let notes: Voice = (notesByMeasure[index] ?? []).sorted { ($0.start, $1.pitch) < ($1.start, $0.pitch) }
            for note in notes where note.start > place - MusicXMLScore.tolerance {
                while let exit = exits.first, exit.place < note.start + MusicXMLScore.tolerance {
                    symbols.append(exits.removeFirst().symbol)
                }
                hold(nil, until: note.start)
                // Another part may fill the measure a little further, which must not break a tie.
                let isLastTied: Bool = note.isTied && note.start == notes.last?.start
                hold(note.pitch, until: isLastTied ? measure.length : note.start + note.length, isTied: note.isTied)
            }
            hold(nil, until: measure.length)
            symbols += exits.map(\.symbol) + measure.closing
            secondsPerQuarter = tempo.lastSecondsPerBeat
        }
        return symbols
    }

    func lyrics(under words: MusicXMLVoice, timedFrom tune: MusicXMLVoice) -> Lyrics? {
        Lyrics(under: words.notes, in: measures, timedFrom: tune.notes.first)
    }
}

import WhistleSystem

/// What all parts share of one measure: its length, its tempo and the marks that decide the order of play.
struct MusicXMLMeasure {
    /// In quarter notes, as are all places and lengths in a score.
    var length: Double = 0
    /// Each is counted from the start of the measure.
    private(set) var tempoChanges: [TempoMap.Change] = []
    private var startsRepeat: Bool = false
    private var ending: Set<Int> = []
    private var stopsEnding: Bool = false
    private var repeatPasses: Int?
    private var openingSigns: Set<JumpSign> = []
    private var closingSigns: Set<JumpSign> = []
    /// A forward repeat on the right bar line belongs to the next measure.
    private var startsRepeatAfter: Bool = false

    private static let signsByAttribute: [String: JumpSign] = [
        "fine": .fine, "tocoda": .toCoda, "dacapo": .daCapo, "dalsegno": .dalSegno, "coda": .coda, "segno": .segno,
    ]
    private static let quartersByBeatUnit: [String: Double] = [
        "whole": 4, "half": 2, "quarter": 1, "eighth": 0.5, "16th": 0.25,
    ]

    /// What stands before its notes.
    var opening: [ScoreSymbol] {
        (startsRepeat ? [.repeatStart] : []) + (ending.isEmpty ? [] : [.ending(ending)]) + symbols(for: openingSigns)
    }

    /// What stands after its notes. A repeat is played out before a jump on the same bar line.
    var closing: [ScoreSymbol] {
        let repeatEnd: [ScoreSymbol] = repeatPasses.map { [.repeatEnd(passes: $0)] } ?? []
        let endingStop: [ScoreSymbol] = stopsEnding && repeatEnd.isEmpty ? [.endingStop] : []
        return repeatEnd + symbols(for: closingSigns) + endingStop + (startsRepeatAfter ? [.repeatStart] : [])
    }

    /// Whether the player goes back to an earlier measure after it.
    var leadsBack: Bool { repeatPasses != nil || !closingSigns.isDisjoint(with: [.daCapo, .dalSegno]) }

    private func symbols(for signs: Set<JumpSign>) -> [ScoreSymbol] {
        signs.isEmpty ? [] : JumpSign.allCases.filter(signs.contains).map(ScoreSymbol.sign)
    }

    mutating func read(barline: XMLElement, at place: Double) {
        if let sign: XMLElement = barline["repeat"] {
            if sign.attributes["direction"] == "backward" {
                repeatPasses = min(ScoreSymbol.mostPasses, sign.attributes["times"].flatMap { Int($0) } ?? 2)
            } else if place > 0, barline.attributes["location"] != "left" {
                startsRepeatAfter = true
            } else {
                startsRepeat = true
            }
        }
        if let bracket: XMLElement = barline["ending"] {
            if bracket.attributes["type"] == "start" {
                let numbers: [Substring] = (bracket.attributes["number"] ?? "").prefix(100).split { !$0.isNumber }
                ending = Set(numbers.compactMap { Int($0) }.map { min($0, ScoreSymbol.mostPasses) })
            } else {
                stopsEnding = true
            }
        }
        add(printedSigns(in: barline.children), at: place)
    }

    /// Reads a `<direction>` or a bare `<sound>`. What is said for playback outranks what is printed.
    mutating func read(direction: XMLElement, at place: Double) {
        let sound: [String: String] = (direction.name == "sound" ? direction : direction["sound"])?.attributes ?? [:]
        let printed: [XMLElement] = direction.all("direction-type").flatMap(\.children)
        let played: [JumpSign] = sound.compactMap { $1 == "no" ? nil : MusicXMLMeasure.signsByAttribute[$0] }
        add(played.isEmpty ? printedSigns(in: printed) : played, at: place)
        if sound["forward-repeat"] == "yes" { startsRepeat = true }
        let tempo: Double? =
            sound["tempo"].flatMap { Double($0) } ?? printed.first { $0.name == "metronome" }.flatMap(quartersPerMinute)
        // A tempo of zero is the format's way to ask the user for one.
        if let tempo, (1...10_000).contains(tempo) { tempoChanges.append((place, 60 / tempo)) }
    }

    private func quartersPerMinute(of metronome: XMLElement) -> Double? {
        guard let unit: Double = MusicXMLMeasure.quartersByBeatUnit[metronome["beat-unit"]?.text ?? ""],
            let rate = Double(metronome["per-minute"]?.text ?? "")
        else { return nil }
        return rate * unit * (metronome["beat-unit-dot"] == nil ? 1 : 1.5)
    }

    private func printedSigns(in elements: [XMLElement]) -> [JumpSign] {
        let signs: [JumpSign] = elements.compactMap { JumpSign(words: $0.name == "words" ? $0.text : $0.name) }
        // The symbol in "D.S. al (coda sign)" is only part of the sentence.
        return signs.contains(where: \.waitsForBarLine) ? signs.filter(\.waitsForBarLine) : signs
    }

    private mutating func add(_ signs: [JumpSign], at place: Double) {
        for sign in signs {
            if sign.waitsForBarLine || (sign == .coda && place > 0) {
                closingSigns.insert(sign)
            } else {
                openingSigns.insert(sign)
            }
        }
    }
}

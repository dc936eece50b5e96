import WhistleSystem

/// What all parts share of one measure: its length, its tempo and the marks that decide the order of play.
struct MusicXMLMeasure {
    /// In quarter notes, as are all places and lengths in a score.
    var length: Double = 0
    /// Each is counted from the start of the measure.
    private(set) var tempoChanges: [TempoMap.Change] = []
    /// Whether the count of measures starts here.
    var isNumberedFirst: Bool = false
    /// Whether words such as "II. Allegro" stand over its start.
    private(set) var hasNumberedHeading: Bool = false
    private(set) var hasFinalBarLine: Bool = false
    private(set) var startsRepeat: Bool = false
    private(set) var ending: Set<Int> = []
    private var stopsEnding: Bool = false
    private(set) var repeatPasses: Int?
    private var openingSigns: Set<JumpSign> = []
    private var closingSigns: Set<JumpSign> = []
    private var labels: [JumpSign: String] = [:]
    /// Where the score's playback leaves at a Fine or for the coda.
    private var exitPlaces: [JumpSign: Double] = [:]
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
        return repeatEnd + symbols(for: closingSigns.subtracting(exits.compactMap(\.symbol.jumpSign))) + endingStop
            + (startsRepeatAfter ? [.repeatStart] : [])
    }

    /// The ways out that stand between its notes, in order.
    var exits: [(place: Double, symbol: ScoreSymbol)] {
        exitPlaces.filter { $0.value < length }.sorted {
            ($0.value, $0.key == .fine ? 0 : 1) < ($1.value, $1.key == .fine ? 0 : 1)
        }
        .map { ($0.value, symbol(for: $0.key)) }
    }

    var signs: Set<JumpSign> { openingSigns.union(closingSigns) }

    /// Whether the player goes back to an earlier measure after it.
    var leadsBack: Bool { repeatPasses != nil || closingSigns.contains(where: \.leadsBack) }

    private func symbols(for signs: Set<JumpSign>) -> [ScoreSymbol] {
        signs.isEmpty ? [] : JumpSign.allCases.filter(signs.contains).map(symbol)
    }

    private func symbol(for sign: JumpSign) -> ScoreSymbol { .sign(sign, label: labels[sign] ?? "") }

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
                // The engraver saw the printed numbers, and not the attribute.
                let printed: Set<Int> = bracket.text.contains(where: \.isLetter) ? [] : passes(in: bracket.text)
                ending = printed.isEmpty ? passes(in: bracket.attributes["number"] ?? "") : printed
            } else {
                stopsEnding = true
            }
        }
        if barline["bar-style"]?.text == "light-heavy", barline.attributes["location"] ?? "right" == "right" {
            hasFinalBarLine = true
        }
        add(printedSigns(in: barline.children), at: place)
        for sign in [JumpSign.segno, .coda] { labels[sign] = barline.attributes["\(sign)"] ?? labels[sign] }
    }

    /// Reads "1, 2" or "1.–3.".
    private func passes(in text: String) -> Set<Int> {
        let numbers: [Int] = text.prefix(100).split { !$0.isNumber }.compactMap { Int($0) }.map {
            min($0, ScoreSymbol.mostPasses)
        }
        let isRange: Bool = numbers.count == 2 && numbers[0] < numbers[1] && text.contains(where: "-–".contains)
        return isRange ? Set(numbers[0]...numbers[1]) : Set(numbers)
    }

    /// Reads a `<direction>` or a bare `<sound>`. What is said for playback outranks what is printed.
    mutating func read(direction: XMLElement, at place: Double) {
        let sound: [String: String] = (direction.name == "sound" ? direction : direction["sound"])?.attributes ?? [:]
        let printed: [XMLElement] = direction.all("direction-type").flatMap(\.children)
        var played: [JumpSign] = []
        for (name, value) in sound where value != "no" {
            guard let sign: JumpSign = MusicXMLMeasure.signsByAttribute[name] else { continue }
            played.append(sign)
            labels[sign] = String(value.prefix(100))
            // At the start of a measure it only belongs to that measure, and is meant for its end.
            if sign == .fine || sign == .toCoda, place > 0 { exitPlaces[sign] = max(place, exitPlaces[sign] ?? 0) }
        }
        if place == 0, printed.contains(where: { ScoreWords.isNumberedHeading($0.text) }) { hasNumberedHeading = true }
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

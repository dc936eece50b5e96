import WhistleSystem

/// What clefs, transpositions and directives say of how a voice's written notes sound.
struct ABCPitchRules {
    /// Whether the clef is a bass's or a drum's.
    private(set) var isLow: Bool = false
    private(set) var carriesAccidentals: Bool = true
    private var carriesToOtherOctaves: Bool = true
    /// In semitones, by what set each. They add up, and each lasts until it is set again.
    private var shifts: [String: Int] = [:]

    private static let clefs: [String] = ["treble", "alto", "tenor", "bass", "baritone", "perc"]

    var shift: Int { shifts.values.reduce(0, +) }

    /// The same for all the notes that one accidental covers.
    func reach(of pitch: ABCScanner.Pitch) -> Int { carriesToOtherOctaves ? pitch.letter : pitch.natural }

    /// From a K: or V: field, such as "G clef=treble-8 transpose=-2".
    mutating func read(settings: Substring) {
        let unquoted: String = settings.prefix(500).split(separator: "\"", omittingEmptySubsequences: false)
            .enumerated()
            .map { $0.offset.isMultiple(of: 2) ? $0.element : "_" }.joined()
        for word in unquoted.replacing("= ", with: "=").replacing(" =", with: "=").split(whereSeparator: \.isWhitespace)
        {
            let (name, value): (String, String) = word.splitOnce(at: "=") ?? ("", String(word))
            if name.isEmpty, ABCPitchRules.clefs.contains(value.prefix(while: \.isLetter).lowercased()) {
                set("clef", to: value)
            } else {
                set(name.lowercased(), to: value)
            }
        }
    }

    /// From an I: field or a directive, such as "MIDI transpose 2".
    mutating func read(instruction: String) {
        let words: [String] = instruction.prefix(100).split { $0.isWhitespace || $0 == "=" }.map(String.init)
        guard words.count > 1 else { return }
        switch (words[0].lowercased(), words[1].lowercased()) {
        case ("midi", "transpose"): shifts["midi"] = words.dropFirst(2).first.flatMap(ABCPitchRules.number)
        case ("midi", "rtranspose"):
            shifts["midi", default: 0] += words.dropFirst(2).first.flatMap(ABCPitchRules.number) ?? 0
        case ("transpose", let amount) where words.count == 2: shifts["directive"] = ABCPitchRules.number(amount)
        case ("propagate-accidentals", let reach):
            carriesAccidentals = reach != "not"
            carriesToOtherOctaves = reach != "octave"
        case (let name, _): if words.count == 2 { set(name, to: words[1]) }
        }
    }

    private mutating func set(_ name: String, to value: String) {
        switch name {
        case "clef", "cl":
            isLow = ["bass", "baritone", "perc", "f", "p"].contains(value.prefix(while: \.isLetter).lowercased())
            shifts["clef"] = ["+8": 12, "-8": -12, "+15": 24, "-15": -24].first { value.hasSuffix($0.key) }?.value
        case "transpose", "t": shifts["transpose"] = ABCPitchRules.number(value)
        case "octave": shifts["octave"] = ABCPitchRules.number(value).map { 12 * $0 }
        case "sound", "shift":
            // From the first note to the second, which is c if it is left out.
            var scanner = ABCScanner(value + "c")
            let notes: [Int] = [scanner.pitch(), scanner.pitch()].compactMap {
                $0.map { $0.natural + ($0.accidental ?? 0) }
            }
            shifts[name] = notes.count == 2 ? notes[1] - notes[0] : nil
        default: break
        }
    }

    private static func number(_ text: String) -> Int? {
        Int8(text.prefix { $0.isNumber || $0 == "-" || $0 == "+" }).map(Int.init)
    }
}

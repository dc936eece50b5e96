import WhistleSystem

/// Reads lines of music, keeping one voice and the top note of each chord.
/// Grace notes, ornaments and chord symbols are left out, as someone humming would leave them.
struct ABCMusic {
    private(set) var symbols: [ScoreSymbol] = []
    private(set) var hasKey: Bool = false

    /// In the order met.
    private(set) var voices: [Substring] = []

    private var key: ABCKey = ABCKey()
    private var metre: (beats: Int, unit: Int)?
    private var unitLength: Double?
    private var tempo: String?
    private var secondsPerWhole: Double?
    private var melodyVoice: Substring?
    private var isInMelody: Bool = true
    private var pitchRules: ABCPitchRules = ABCPitchRules()
    /// What the header says of this voice, which outweighs what its key says of all.
    private var voiceSettings: String = ""
    /// Whether the clef at its first note is a bass's or a drum's.
    private var startsLow: Bool?
    /// After `&`, a second voice shares the rest of the bar.
    private var isInOverlay: Bool = false
    /// Accidentals so far in this bar, by the notes that each carries on to.
    private var accidentals: [Int: Int] = [:]
    private var tuplet: (notesLeft: Int, scale: Double) = (0, 1)
    /// What broken rhythm does to the next note.
    private var nextScale: Double = 1
    private var last: (index: Int, natural: Int?)?
    private var waitingSigns: Set<JumpSign> = []
    private var line: ABCScanner = ABCScanner("")

    init(voice: Substring?) { melodyVoice = voice }

    var hasNotes: Bool { startsLow != nil }
    var mayBeMelody: Bool { startsLow == false }

    private var unit: Double {
        unitLength ?? (metre.map { Double($0.beats) / Double($0.unit) < 0.75 } == true ? 1 / 16 : 1 / 8)
    }

    /// With no tempo given, one that suits the metre.
    private var pace: Double {
        if let secondsPerWhole { return secondsPerWhole }
        guard let metre else { return 2 }
        let isCutTime: Bool = metre.unit == 2 && metre.beats == 2
        let isCompound: Bool = metre.unit == 8 && metre.beats.isMultiple(of: 3)
        if isCutTime || isCompound { return 1.6 }
        return metre.beats == 2 ? 2.4 : 2
    }

    mutating func set(_ field: Character, to value: String) throws(TuneFault) {
        switch field {
        case "V":
            let name: Substring = value.prefix { !$0.isWhitespace }
            // Music before any V: line is the first voice, whatever the later ones are called.
            if voices.isEmpty, last != nil, melodyVoice == nil { voices = ["1"] }
            if !voices.contains(name), voices.count < 100 { voices.append(name) }
            melodyVoice = melodyVoice ?? voices.first
            isInMelody = name == melodyVoice
            guard name == melodyVoice else { break }
            if hasKey {
                pitchRules.read(settings: value.dropFirst(name.count))
            } else {
                voiceSettings += value.dropFirst(name.count)
            }
        case "P":
            if hasKey, let name: Character = value.first, name.isUppercase { symbols.append(.part(name)) }
        // In the header, only an instruction belongs to the voice above it.
        case _ where !isInMelody && (hasKey || field == "I"): break
        case "I": pitchRules.read(instruction: value)
        case "K":
            key = try ABCKey(value, changing: key)
            pitchRules.read(settings: value[...])
            accidentals = [:]
            if hasKey { break }
            pitchRules.read(settings: voiceSettings[...])
            // A later change of metre leaves the unit as the header had it.
            hasKey = true
            unitLength = unit
            if let tempo { try set("Q", to: tempo) }
            isInMelody = melodyVoice == nil || melodyVoice == voices.first
        case "M": metre = ABCFields.metre(value)
        case "L":
            guard let length: Double = ABCFields.fraction(value.prefix { $0.isNumber || "/ ".contains($0) }) else {
                throw TuneFault("'L:\(value)' is not a note length, such as 1/8.")
            }
            unitLength = length
        case "Q":
            if hasKey { secondsPerWhole = ABCFields.tempo(value, unit: unit) ?? secondsPerWhole } else { tempo = value }
        default: break
        }
    }

    mutating func read(_ text: String) throws(TuneFault) {
        line = ABCScanner(text)
        while let next: Character = line.next {
            guard symbols.count <= 2 * Melody.mostNotes else { throw Melody.tooLong }
            if let (field, value) = line.inlineField() {
                try set(field, to: value)
            } else if let words: ArraySlice<Character> = line.annotation() {
                if isInMelody, let sign: JumpSign = JumpSign(words: words) { add(sign) }
            } else if !isInMelody {
                line.advance()
            } else if let bar: [ScoreSymbol] = line.barLine() {
                add(barLine: bar)
                accidentals = [:]
                isInOverlay = false
            } else if isInOverlay {
                line.advance()
            } else {
                try readSound(startingWith: next)
            }
        }
        add(barLine: [])
    }

    private mutating func add(_ sign: JumpSign) {
        if sign.waitsForBarLine { waitingSigns.insert(sign) } else { symbols.append(.sign(sign)) }
    }

    /// A repeat is played out before a jump on the same bar line.
    private mutating func add(barLine: [ScoreSymbol]) {
        let repeatEnds: Int = barLine.first == .repeatEnd(passes: 2) ? 1 : 0
        symbols += barLine.prefix(repeatEnds)
        for sign in JumpSign.allCases where waitingSigns.remove(sign) != nil { symbols.append(.sign(sign)) }
        symbols += barLine.dropFirst(repeatEnds)
    }

    private mutating func readSound(startingWith next: Character) throws(TuneFault) {
        if let written: ABCScanner.Pitch = line.pitch() { return add([written], length: try line.length()) }
        line.advance()
        switch next {
        case "z", "x": add([], length: try line.length())
        case "Z", "X":
            add([], length: Double(line.number() ?? 1) * (metre.map { Double($0.beats) / Double($0.unit) } ?? 1) / unit)
        case "[": try readChord()
        case "(": readTuplet()
        case "-": changeLastNote { _, isTied in isTied = true }
        case "&": isInOverlay = true
        case "S": add(.segno)
        case "O": add(.coda)
        case ">", "<":
            let short: Double = 1 / Double(2 << min(4, line.take(while: { $0 == next }).count))
            changeLastNote { seconds, _ in seconds *= next == ">" ? 2 - short : short }
            nextScale = next == ">" ? short : 2 - short
        // Slurs, one-letter ornaments and spacing change no note.
        default: break
        }
    }

    private mutating func readChord() throws(TuneFault) {
        var pitches: [ABCScanner.Pitch] = []
        var length: Double? = nil
        var isTied: Bool = false
        var highest: Int = .min
        while !line.skip("]") {
            // Old files close a chord with the bar line, or use a lone bracket for a thick one.
            guard let next: Character = line.next, next != "|" else {
                if pitches.isEmpty || line.next != nil { break }
                throw TuneFault("A chord has no closing ].")
            }
            if let written: ABCScanner.Pitch = line.pitch() {
                let own: Double = try line.length()
                let isTop: Bool = written.natural > highest
                highest = max(highest, written.natural)
                let ties: Bool = line.skip("-")
                length = length ?? own
                isTied = isTop ? ties : isTied
                pitches.append(written)
            } else if line.annotation() == nil {
                line.advance()
            }
        }
        guard let length else { return }
        add(pitches, length: length * (try line.length()))
        if isTied { changeLastNote { _, tied in tied = true } }
    }

    /// "(3" is three notes in the time of two; "(p:q:r" is p in the time of q, for the next r.
    private mutating func readTuplet() {
        guard let count: Int = line.number(), count > 1 else { return }
        let isCompound: Bool = metre.map { $0.beats.isMultiple(of: 3) && $0.beats > 3 } ?? false
        let usual: Int = [2, 4, 8].contains(count) || (isCompound && count != 3 && count != 6) ? 3 : 2
        let time: Int = (line.skip(":") ? line.number() : nil) ?? usual
        tuplet = ((line.skip(":") ? line.number() : nil) ?? count, Double(time) / Double(count))
    }

    private mutating func add(_ chord: [ABCScanner.Pitch], length: Double) {
        for written in chord {
            if let accidental: Int = written.accidental { accidentals[pitchRules.reach(of: written)] = accidental }
        }
        let top: ABCScanner.Pitch? = chord.max { $0.natural < $1.natural }
        var pitch: Int? = top.map {
            let carried: Int? = pitchRules.carriesAccidentals ? accidentals[pitchRules.reach(of: $0)] : nil
            return max(
                0, min(127, $0.natural + ($0.accidental ?? carried ?? key.alterations[$0.letter]) + pitchRules.shift))
        }
        if top != nil, startsLow == nil { startsLow = pitchRules.isLow }
        // A tie carries its accidental over the bar line.
        if let last, last.natural == top?.natural, top?.accidental == nil,
            case .note(let held, _, true) = symbols[last.index]
        {
            pitch = held
        }
        let scale: Double = nextScale * (tuplet.notesLeft > 0 ? tuplet.scale : 1)
        nextScale = 1
        tuplet.notesLeft = max(0, tuplet.notesLeft - 1)
        last = (symbols.count, top?.natural)
        symbols.append(.note(pitch: pitch, seconds: length * scale * unit * pace, isTied: false))
    }

    private mutating func changeLastNote(_ change: (inout Double, inout Bool) -> Void) {
        guard let index: Int = last?.index, case .note(let pitch, var seconds, var isTied) = symbols[index] else {
            return
        }
        change(&seconds, &isTied)
        symbols[index] = .note(pitch: pitch, seconds: seconds, isTied: isTied)
    }
}

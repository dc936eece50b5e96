import WhistleSystem

/// One instrument's or singer's notes, by voice, at the pitch that sounds.
struct MusicXMLPart {
    struct WrittenNote {
        let measure: Int
        /// In quarter notes from the start of the measure.
        let start: Double
        let length: Double
        let pitch: Int
        let isTied: Bool
        let syllables: [MusicXMLSyllable]
    }

    private(set) var voices: [Int: [WrittenNote]] = [:]
    private(set) var measureCount: Int = 0
    private var divisionsPerQuarter: Double = 1
    private var transposition: Double = 0
    /// For each staff whose notes are being drawn as slashes, the voices that are not. Nil stands for every staff.
    private var slashedStaves: [String?: Set<String>] = [:]

    private static let semitonesByStep: [String: Double] = ["C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11]

    /// Reads its next measure, and adds to `shared` what holds for every part.
    mutating func read(_ measure: XMLElement, shared: inout MusicXMLMeasure) throws {
        var place: Double = 0
        var chordStart: Double = 0
        for element in measure.children {
            switch element.name {
            case "attributes": try read(attributes: element)
            case "backup": place = max(0, place - (try length(of: element)))
            case "forward": place += try length(of: element)
            case "barline": shared.read(barline: element, at: place)
            case "direction", "sound": shared.read(direction: element, at: place)
            case "note" where element["grace"] == nil:
                if element["chord"] == nil {
                    chordStart = place
                    place += try length(of: element)
                }
                try read(note: element, at: chordStart)
            default: break
            }
            shared.length = max(shared.length, place)
        }
        measureCount += 1
    }

    private mutating func read(attributes: XMLElement) throws {
        divisionsPerQuarter = try attributes.number("divisions", in: 1...1e9) ?? divisionsPerQuarter
        for style in attributes.all("measure-style") {
            guard let slash: XMLElement = style["slash"] else { continue }
            let isStart: Bool = slash.attributes["type"] == "start"
            slashedStaves[style.attributes["number"]] = isStart ? Set(slash.all("except-voice").map(\.text)) : nil
        }
        guard let transpose: XMLElement = attributes["transpose"] else { return }
        let octaves: Double = try transpose.number("octave-change", in: -8...8) ?? 0
        transposition = 12 * octaves + (try transpose.number("chromatic", in: -96...96) ?? 0)
    }

    private func length(of element: XMLElement) throws -> Double {
        guard let duration: Double = try element.number("duration", in: 0...1e12) else {
            throw TuneFault("A <\(element.name)> has no <duration>.", line: element.line)
        }
        return duration / divisionsPerQuarter
    }

    /// A slash marks a beat to strum or improvise on, and its place on the staff is no pitch.
    private func isSlash(_ note: XMLElement) -> Bool {
        let spared: Set<String>? = slashedStaves[note["staff"]?.text ?? "1"] ?? slashedStaves[nil]
        return note["notehead"]?.text == "slash" || spared?.contains(note["voice"]?.text ?? "1") == false
    }

    /// Rests, drums, slashes and cue notes only take time.
    private mutating func read(note: XMLElement, at start: Double) throws {
        guard let written: XMLElement = note["pitch"], note["cue"] == nil, !isSlash(note) else { return }
        guard let step: Double = MusicXMLPart.semitonesByStep[written["step"]?.text.uppercased() ?? ""],
            let octave: Double = try written.number("octave", in: 0...9)
        else { throw TuneFault("A <pitch> needs a <step> from A to G and an <octave>.", line: written.line) }
        let alteration: Double = try written.number("alter", in: -12...12) ?? 0
        let pitch = Int((12 * (octave + 1) + step + alteration + transposition).rounded())
        guard (0...127).contains(pitch) else { throw TuneFault("A note is too high or too low.", line: written.line) }
        let ties: [XMLElement] = note.all("tie") + note.all("notations").flatMap { $0.all("tied") }
        voices[Int(note["voice"]?.text ?? "") ?? 1, default: []].append(
            WrittenNote(
                measure: measureCount, start: start, length: try length(of: note), pitch: pitch,
                isTied: ties.contains { $0.attributes["type"] == "start" },
                syllables: note.all("lyric").map(MusicXMLSyllable.init)))
    }
}

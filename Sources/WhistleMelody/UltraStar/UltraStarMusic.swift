import WhistleSystem

/// A chart's timing, notes and words, gathered line by line.
struct UltraStarMusic {
    private struct SungNote {
        let beat: Double
        let beats: Double
        /// In semitones from middle C.
        let pitch: Double
        let singer: Double
        let line: Int
    }

    /// The notes of each line of the lyrics.
    private var phrases: [[SungNote]] = [[]]
    /// The syllables of each line, including those that have no pitch.
    private var words: [[(beat: Double, text: Substring)]] = [[]]
    private var secondsPerBeat: Double?
    private var tempoChanges: [TempoMap.Change] = []
    /// When beat zero falls in the record.
    private var gapSeconds: Double = 0
    private var isRelative: Bool = false
    /// In a relative chart, the beat that the current phrase counts from.
    private var origin: Double = 0
    private var singer: Double = 1

    /// What follows a line's first character, without the syllable.
    static func fields(of line: String) -> [Substring] {
        Array(line.dropFirst().split(maxSplits: 3, whereSeparator: \.isWhitespace).prefix(3))
    }

    /// What follows a note's three numbers and one space.
    private static func syllable(of line: String) -> Substring {
        fields(of: line).last.map { line[$0.endIndex...].dropFirst() } ?? ""
    }

    mutating func set(_ header: String, to value: String) throws(TuneFault) {
        switch header {
        case "BPM": secondsPerBeat = try beatLength(atBPM: number(value))
        case "GAP": gapSeconds = try number(value) / 1000
        case "RELATIVE": isRelative = value.lowercased() == "yes"
        default: break
        }
    }

    mutating func read(_ line: String, numbered lineNumber: Int) throws(TuneFault) {
        let fields: [Substring] = UltraStarMusic.fields(of: line)
        func field(_ index: Int) throws(TuneFault) -> Double {
            guard index < fields.count else { throw TuneFault("'\(line.prefix(40))' has too few numbers.") }
            return try number(fields[index])
        }
        switch line.first?.uppercased() {
        case ":", "*":
            let note = try SungNote(
                beat: origin + field(0), beats: field(1), pitch: field(2), singer: singer, line: lineNumber)
            guard note.beats >= 0 else { throw TuneFault("A note's length is negative.") }
            guard (-60...127).contains(note.pitch) else { throw TuneFault("A note is too high or too low.") }
            phrases[phrases.count - 1].append(note)
            words[words.count - 1].append((note.beat, UltraStarMusic.syllable(of: line)))
        case "-":
            if isRelative { origin += try field(fields.count > 1 ? 1 : 0) }
            phrases.append([])
            words.append([])
        case "P":
            singer = try field(0)
            origin = 0
            phrases.append([])
            words.append([])
        case "B": tempoChanges.append((max(0, origin + (try field(0))), try beatLength(atBPM: field(1))))
        // Freestyle and rap notes have no pitch, so a flaw in one need not lose the tune.
        case "F", "R", "G":
            guard fields.count == 3, let beat: Double = try? field(0) else { break }
            words[words.count - 1].append((origin + beat, UltraStarMusic.syllable(of: line)))
        case "#", nil: break
        default: throw TuneFault("'\(line.prefix(40))' is neither a header nor a note.")
        }
    }

    /// One note at a time. In a duet, whoever began a phrase first keeps the tune until it ends.
    /// A note that nobody could sing is added to `flaws` instead.
    func notes(flaws: inout [TuneFault]) throws(TuneFault) -> [Note] {
        let tempo: TempoMap = try tempo()
        // A solo is not ordered by phrase, so that one mistyped beat cannot hide every note up to it.
        let isDuet: Bool = Set(phrases.joined().map(\.singer)).count > 1
        let ordered: [[SungNote]] = (isDuet ? phrases : [Array(phrases.joined())]).filter { !$0.isEmpty }
            .map { $0.sorted { $0.beat < $1.beat } }.sorted { $0[0].beat < $1[0].beat }
        // Some editors write MIDI's own numbers, which no one could sing if they were counted from middle C.
        let middleC: Double = ordered.joined().count { $0.pitch > 36 } > ordered.joined().count / 2 ? 0 : 60
        func isLate(_ note: SungNote) -> Bool {
            gapSeconds + tempo.seconds(at: note.beat + max(1, note.beats)) > Melody.mostSeconds
        }
        // One late note is a slip, and several are a chart that is too long.
        let hasOneLateNote: Bool = ordered.joined().count(where: isLate) == 1
        var line: [SungNote] = []
        for note in ordered.joined() {
            guard (0...127).contains(middleC + note.pitch), !(hasOneLateNote && isLate(note)) else {
                flaws.append(TuneFault("A note is too high, too low or too late.", line: note.line))
                continue
            }
            if let last: SungNote = line.last {
                if note.beat <= last.beat || (note.singer != last.singer && note.beat < last.beat + last.beats) {
                    continue
                }
            }
            line.append(note)
        }
        return zip(line, line.dropFirst().map(\.beat) + [.infinity]).map { note, nextBeat in
            let start: Double = tempo.seconds(at: note.beat)
            // Charts have notes of no length, which are sung all the same.
            let end: Double = tempo.seconds(at: min(nextBeat, note.beat + max(1, note.beats)))
            return Note(
                pitch: Float(middleC + note.pitch), start: Float(gapSeconds + start), length: Float(end - start))
        }.filter { $0.start >= 0 }
    }

    /// In a duet, both singers' lines in the order that they are sung, and a line that they share once.
    func lyrics() throws(TuneFault) -> Lyrics? {
        let tempo: TempoMap = try tempo()
        var verse = Verse(marksLines: true)
        for line in words.filter({ !$0.isEmpty }).sorted(by: { $0[0].beat < $1[0].beat }) {
            // A tilde holds a syllable over another note.
            for (beat, text) in line { verse.add(text.filter { $0 != "~" }, at: gapSeconds + tempo.seconds(at: beat)) }
            verse.endLine()
        }
        return Lyrics(tidying: verse.lines.distinct)
    }

    private func tempo() throws(TuneFault) -> TempoMap {
        guard let secondsPerBeat else { throw TuneFault("It has no #BPM line to give its tempo.") }
        return TempoMap(secondsPerBeat: secondsPerBeat, changes: tempoChanges)
    }

    /// With a decimal point or comma.
    private func number(_ text: some StringProtocol) throws(TuneFault) -> Double {
        guard let value: Double = Double(String(text.map { $0 == "," ? "." : $0 })), abs(value) <= 1e9 else {
            throw TuneFault("'\(text.prefix(40))' is not a number, or is too large.")
        }
        return value
    }

    /// A chart's beat is a quarter of what its BPM counts.
    private func beatLength(atBPM rate: Double) throws(TuneFault) -> Double {
        guard rate >= 1 else { throw TuneFault("Its BPM is less than 1.") }
        return 15 / rate
    }
}

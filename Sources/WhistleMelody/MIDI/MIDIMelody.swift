import Glibc
import WhistleSystem

/// Picks the melody out of a MIDI arrangement.
package enum MIDIMelody {
    package static func isMIDI(_ head: [UInt8]) -> Bool { MIDIFile.isMIDI(head) }

    /// `encoding` is for a file whose text is neither UTF-8 nor what it declares.
    package static func read(_ bytes: [UInt8], encoding: TextEncoding? = nil) throws -> ParsedTune {
        let tune: ParsedTune = try read(bytes, in: declaredEncoding(in: bytes) ?? .utf8)
        guard let encoding, !tune.warnings.isEmpty else { return tune }
        return try read(bytes, in: encoding)
    }

    /// The MIDI association's tags, which stand before the words.
    private static func declaredEncoding(in bytes: [UInt8]) -> TextEncoding? {
        let head: [UInt8] = Array(bytes.prefix(65536))
        if head.offset(of: "{@JP}") != nil { return TextEncoding(name: "Shift_JIS") }
        return head.offset(of: "{@LATIN}") == nil ? nil : .windows1252
    }

    private static func read(_ bytes: [UInt8], in encoding: TextEncoding) throws -> ParsedTune {
        let file = try MIDIFile(bytes, encoding: encoding)
        let clock: (Int) -> Double = file.clock()
        let voices: [Voice] = file.tracks.flatMap(\.parts).map { Voice($0, clock: clock) }
        guard let span: Float = voices.compactMap({ $0.notes.last?.end }).max(),
            let best: Voice = voices.map({ ($0, $0.likelihood(inPieceOf: span)) }).max(by: { $0.1 < $1.1 })?.0
        else { throw file.tracks.compactMap(\.flaw).first ?? TuneFault("It has no notes apart from drums.") }
        if let flaw: TuneFault = best.part.flaw { throw flaw }
        let (title, artist): (String?, String?) = file.credits
        // The melody starts from zero, so the words must move with it.
        let origin = Double(best.notes.first?.start ?? 0)
        let lyrics: Lyrics? = file.lyrics { max(0, clock($0) - origin) }
        return ParsedTune(title: title, melody: try Melody(checking: best.notes), artist: artist, lyrics: lyrics)
            .withoutUnreadableText(in: encoding)
    }
}

/// A part's top line.
private struct Voice {
    private(set) var notes: [Note] = []
    let part: MIDITrack.Part

    init(_ part: MIDITrack.Part, clock: (Int) -> Double) {
        self.part = part
        for (pitch, start, end) in part.notes.sorted(by: { ($0.start, $1.pitch) < ($1.start, $0.pitch) }) {
            let note = Note(
                pitch: Float(pitch), start: Float(clock(start)), length: Float(clock(end) - clock(start)))
            if let last: Note = notes.last {
                let isTogether: Bool = note.start - last.start < min(0.04, last.length / 2)
                // A lower note under a held one is accompaniment. One that barely overlaps it is legato.
                let isUnder: Bool =
                    note.pitch < last.pitch && last.end - note.start > 0.5 * min(note.length, last.length)
                if isUnder || (isTogether && note.pitch <= last.pitch) { continue }
                if isTogether {
                    notes.removeLast()
                } else {
                    notes[notes.count - 1].length = min(last.length, note.start - last.start)
                }
            }
            notes.append(note)
        }
        if notes.count < part.notes.count * 9 / 10 {
            notes = notes.indices.filter { !isLeftHand(at: $0) }.map { notes[$0] }
        }
    }

    /// Where both hands share a channel, the left one shows through the melody's rests, far below it.
    private func isLeftHand(at index: Int) -> Bool {
        let note: Note = notes[index]
        let sides: [[Note]] = [notes[..<index].suffix(6), notes[(index + 1)...].prefix(6)].map {
            $0.filter { abs($0.start - note.start) < 2 }
        }
        return sides.contains { !$0.isEmpty }
            && sides.allSatisfy { $0.isEmpty || $0.contains { $0.pitch - note.pitch > 12 } }
    }

    /// How much it looks like what a person would sing: named so, one note at a time, high, moving by small steps,
    /// not going round a short loop, and present for much of the piece.
    func likelihood(inPieceOf seconds: Float) -> Float {
        let count = Float(notes.count)
        let words: [Substring] = TrackWords.split(part.name)
        func isNamed(_ starts: String...) -> Float {
            words.contains { word in starts.contains(where: word.hasPrefix) } ? 1 : 0
        }
        let leaps: [Float] = zip(notes, notes.dropFirst()).map { abs($1.pitch - $0.pitch) }
        let height: Float = notes.reduce(0) { $0 + $1.pitch } / count
        let figures: Set<[Float]> = Set(notes.indices.dropLast(3).map { notes[$0..<$0 + 4].map(\.pitch) })
        let isInstrument: Bool = words.contains { $0 != "lead" && TrackWords.instruments.contains($0) }
        let sings: Float = !isInstrument && words.contains(where: TrackWords.sung.contains) ? 1 : 0
        // In a choir's file the lower voices are harmony, but "Alto Voice" is a singer.
        let accompanies: Float = max(
            isNamed("bass", "chord", "accomp", "harmon", "back", "bgv", "pad", "drum", "perc", "counter", "ooh", "aah"),
            isNamed("alto", "tenor") * (1 - sings))
        let scores: [Float] = [
            4 * max(sings, isNamed("lead", "tune", "melod")), -4 * accompanies,
            // What is sung comes before a lead instrument.
            5 * max(sings, part.hasLyrics ? 1 : 0) * (1 - accompanies),
            (32..<40).contains(part.program) || part.program >= 112 ? -3 : 0,
            3 * count / Float(part.notes.count),
            (min(height, 76) - max(0, height - 86) - 60) / 6,
            3 * Float(leaps.count { (1...2).contains($0) }) / count,
            min(1, Float(figures.count) / min(24, count / 2)) * 2,
            1.5 * log(min(0.6, notes.reduce(0) { $0 + $1.length } / max(0.001, seconds)) + 0.01),
            log(min(count, 24)),
        ]
        return scores.reduce(0, +)
    }
}

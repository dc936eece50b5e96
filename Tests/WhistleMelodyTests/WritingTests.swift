import TestSupport
import Testing
import WhistleSystem

@testable import WhistleMelody

@Suite(.bounded)
struct WritingTests {
    /// Any key and octave, with accidentals and rests, sung 0.4 of a semitone sharp.
    func heard(_ seed: Int) -> (notes: [Note], pitches: [Float]) {
        var chance = Seeded(seed)
        let centre = Int.random(in: 45...95, using: &chance)
        let pitches = (0..<30).map { _ in Float(centre + Int.random(in: -7...7, using: &chance)) }
        let notes = pitches.enumerated().map { index, pitch in
            Note(
                pitch: pitch + 0.4 + .random(in: -0.2...0.2, using: &chance), start: 3 + Float(index + index / 7) * 0.3,
                length: 0.25)
        }
        return (notes, pitches)
    }

    @Test(arguments: 0..<12)
    func notesComeBackFromBothFormats(seed: Int) throws {
        let notes = heard(seed).notes
        let pitches = heard(seed).pitches
        let title = "Café 100% \\ae &amp;"
        let midi = try MIDIMelody.read(NoteFormat.midi.contents(for: notes, title: title))
        let abc = try ABCFile.read(NoteFormat.abc.contents(for: notes, title: title))[0].get()
        for tune in [midi, abc] {
            #expect(tune.title == title && tune.melody.notes.map(\.pitch) == pitches)
            #expect(zip(tune.melody.notes, notes).allSatisfy { abs($0.start + 3 - $1.start) < 0.1 })
        }
    }

    @Test(arguments: 0..<3)
    func abc2midiPlaysTheSameNotes(seed: Int) throws {
        let scratch = try Scratch()
        let abc = try scratch.write("a.abc", NoteFormat.abc.contents(for: heard(seed).notes, title: "One\nK:G"))
        let said = String(decoding: try runTool("abc2midi", ["\(abc)", "-o", "\(scratch["a.mid"])"]), as: UTF8.self)
        #expect(!said.includes("Error") && !said.includes("Warning"), "\(said)")
        #expect(try MIDIMelody.read(scratch["a.mid"].read()).melody.notes.map(\.pitch) == heard(seed).pitches)
    }
}

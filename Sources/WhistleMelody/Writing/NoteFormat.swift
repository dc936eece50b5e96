import Glibc
import WhistleSystem

/// A format in which notes are written.
package struct NoteFormat: OpenSet, ListedSet {
    package let rawValue: String

    package init(rawValue: String) { self.rawValue = rawValue }

    package static let midi: NoteFormat = NoteFormat(rawValue: "midi")
    package static let abc: NoteFormat = NoteFormat(rawValue: "abc")
    package static let all: [NoteFormat] = [.midi, .abc]

    /// From a name or an extension; nil for any other.
    package init?(named name: String) {
        self.init(rawValue: name.comparisonKey == "mid" ? "midi" : name.comparisonKey)
        guard NoteFormat.all.contains(self) else { return nil }
    }

    package var fileExtension: String { self == .midi ? "mid" : rawValue }

    /// The file for notes that were heard. They start at once, each on the nearest semitone in the singer's own tuning.
    package func contents(for notes: [Note], title: String) throws -> [UInt8] {
        guard NoteFormat.all.contains(self) else {
            throw Problem(.invalidInput, "Notes cannot be written as '\(rawValue)'.", hint: "Choose midi or abc.")
        }
        let heard: [Note] = try Melody(validating: notes).notes
        guard let start: Float = heard.first?.start else {
            throw Problem(
                .invalidInput, "No melody was heard in '\(title)'.", hint: "Choose a recording with a few clear notes.")
        }
        // Each pitch is an angle within its semitone, and their mean shows how far off concert pitch it all is.
        let tuning: Float =
            atan2(
                heard.reduce(0) { $0 + $1.length * sin(2 * .pi * $1.pitch) },
                heard.reduce(0) { $0 + $1.length * cos(2 * .pi * $1.pitch) })
            / (2 * .pi)
        let tuned: [Note] = heard.map {
            Note(pitch: max(0, min(127, ($0.pitch - tuning).rounded())), start: $0.start - start, length: $0.length)
        }
        return self == .midi ? midiFile(of: tuned, title: title) : Array(ABCWriter(tuned).text(title: title).utf8)
    }
}

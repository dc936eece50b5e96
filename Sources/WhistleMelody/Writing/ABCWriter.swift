import Glibc
import WhistleSystem

/// Writes heard notes, on whole pitches, as an ABC tune in free metre.
struct ABCWriter {
    private let notes: [Note]
    /// Seconds from each note's start to the next's.
    private let spacings: [Float]
    /// The seconds of a sixteenth note.
    private let unit: Float
    /// Sharps in the key, or minus its flats.
    private let fifths: Int
    /// How far above the written notes it sounds, which keeps a whistle on the staff.
    private let octaves: Int

    init(_ notes: [Note]) {
        let spacings: [Float] =
            zip(notes, notes.dropFirst()).map { $1.start - $0.start } + notes.suffix(1).map(\.length)
        // The usual note is an eighth or a quarter, give or take what fits the others best.
        let usual: Float = max(0.1, spacings.quantile(0.5) ?? 0.25)
        let units: [Float] = (90...110).map { usual / (usual > 0.4 ? 4 : 2) * Float($0) / 100 }
        func misfit(_ unit: Float) -> Float { spacings.reduce(0) { $0 + abs($1 / unit - ($1 / unit).rounded()) } }
        func timeOutOfKey(_ fifths: Int) -> Float {
            notes.filter {
                ABCWriter.place(of: $0, in: fifths) > fifths + 5 || ABCWriter.place(of: $0, in: fifths) < fifths - 1
            }
            .reduce(0) { $0 + $1.length }
        }
        self.notes = notes
        self.spacings = spacings
        unit = units.min { misfit($0) < misfit($1) } ?? usual
        fifths = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6].min { timeOutOfKey($0) < timeOutOfKey($1) } ?? 0
        octaves = Int((((notes.map(\.pitch).quantile(0.5) ?? 71) - 71) / 12).rounded())
    }

    /// On the line of fifths, where C is 0 and F sharp 6: the place nearest to the key.
    private static func place(of note: Note, in fifths: Int) -> Int {
        (Int(note.pitch) * 7 - fifths + 4 + 120) % 12 + fifths - 4
    }

    func text(title: String) -> String {
        let key: String = ["Db", "Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E", "B", "F#"][fifths + 5]
        let escaped: String = title.split { $0.isWhitespace || $0.unicodeScalars.contains(where: \.steersTerminal) }
            .joined(separator: " ").map { "\\%&".contains($0) ? "\\\($0)" : "\($0)" }.joined()
        let header: [String] = [
            "X:1", "T:\(escaped)", "M:none", "L:1/16", "Q:1/4=\(max(1, Int((15 / unit).rounded())))",
            "K:\(key)" + (octaves == 0 ? "" : " octave=\(octaves)"),
        ]
        return (header + Array(notes.indices).split(intoRunsOf: 12).map(bar)).joined(separator: "\n") + "]\n"
    }

    private func bar(_ indices: [Int]) -> String {
        // Programs differ over how far an accidental carries, so a letter that has had one always gets one.
        var altered: Set<Int> = []
        return indices.map { index in
            let place: Int = ABCWriter.place(of: notes[index], in: fifths)
            let letter: Int = (place + 15) % 7
            let sharps: Int = (place + 15) / 7 - 2
            if !(fifths - 1...fifths + 5).contains(place) { altered.insert(letter) }
            let sign: String = altered.contains(letter) ? ["__", "_", "=", "^", "^^"][sharps + 2] : ""
            let octave: Int = (Int(notes[index].pitch) - sharps + 120) / 12 - 15 - octaves
            let name: String =
                String(Array(octave > 0 ? "fcgdaeb" : "FCGDAEB")[letter])
                + String(repeating: octave > 0 ? "'" : ",", count: octave > 0 ? octave - 1 : -octave)
            let whole: Int = max(1, Int((spacings[index] / unit).rounded()))
            // A short gap is only the breath between notes.
            let gap: Float = spacings[index] - notes[index].length
            let rest: Int = gap > 0.25 ? min(whole - 1, Int((gap / unit).rounded())) : 0
            return sign + name + (whole - rest > 1 ? "\(whole - rest)" : "") + (rest > 0 ? " z\(rest)" : "")
        }.joined(separator: " ") + " |"
    }
}

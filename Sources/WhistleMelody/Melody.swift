import WhistleSystem

/// One note of a melody, written or heard.
public struct Note: Codable, Hashable, Sendable {
    /// On MIDI's scale, where 60 is middle C. A sung note need not be whole.
    public var pitch: Float
    /// In seconds.
    public var start: Float
    /// In seconds.
    public var length: Float

    /// Takes the pitch as a MIDI number, and the times in seconds.
    public init(pitch: Float, start: Float, length: Float) {
        self.pitch = pitch
        self.start = start
        self.length = length
    }

    package var end: Float { start + length }

    /// The nearest note's name, such as "F#5".
    public var name: String {
        let number = Int(Float.minimum(Float.maximum(pitch, 0), 127).rounded())
        return ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"][number % 12] + String(number / 12 - 1)
    }
}

/// One note at a time, as a score gives them.
package struct Melody: Hashable, Sendable {
    package let notes: [Note]

    /// Bounds on what a small file can expand to.
    package static let mostNotes: Int = 50_000
    package static let mostSeconds: Double = 7200

    package init(notes: [Note]) { self.notes = notes }

    /// Starts the notes from time zero, and refuses too few or too many.
    package init(checking notes: [Note]) throws(TuneFault) {
        let origin: Float = notes.first?.start ?? 0
        try self.init(checkingInPlace: notes.map { Note(pitch: $0.pitch, start: $0.start - origin, length: $0.length) })
    }

    /// Keeps the notes at their times, such as within a record, and refuses too few or too many.
    package init(checkingInPlace notes: [Note]) throws(TuneFault) {
        guard notes.count >= 3, let last: Note = notes.last else { throw TuneFault("It has fewer than three notes.") }
        guard notes.count <= Melody.mostNotes, Double(last.end) <= Melody.mostSeconds else { throw Melody.tooLong }
        self.notes = notes
    }

    static let tooLong: TuneFault = TuneFault("It is longer than \(mostNotes) notes or \(TimeSpan.text(mostSeconds)).")

    package var seconds: Double { Double(notes.last?.end ?? 0) }

    /// For notes from outside: refuses any that are out of range or out of order, and ends each where the next starts.
    package init(validating notes: [Note]) throws {
        let isSound: Bool = notes.allSatisfy {
            (0...127).contains($0.pitch) && (0...1e6).contains($0.start) && (0...1e4).contains($0.length)
        }
        guard isSound, zip(notes, notes.dropFirst()).allSatisfy({ $0.start <= $1.start }) else {
            throw Problem(
                .invalidInput, "The notes are not a melody.",
                hint: "Give pitches from 0 to 127, in order of their starts.")
        }
        let limits: [Float] = notes.dropFirst().map(\.start) + [.infinity]
        self.notes = zip(notes, limits).map {
            Note(pitch: $0.pitch, start: $0.start, length: min($0.length, $1 - $0.start))
        }
    }

    package static let bytesPerNote: Int = 10

    /// For each note, low byte first: two for its pitch in 256ths, then four each for its start and length in ms.
    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        for note in notes {
            for (value, width) in [(note.pitch * 256, 2), (note.start * 1000, 4), (note.length * 1000, 4)] {
                for place in 0..<width { bytes.append(UInt8(truncatingIfNeeded: Int(value.rounded()) >> (8 * place))) }
            }
        }
        return bytes
    }

    package init(bytes: [UInt8]) {
        notes = bytes.withUnsafeBytes { bytes in
            func time(at place: Int) -> Float {
                Float(bytes.loadUnaligned(fromByteOffset: place, as: UInt32.self).littleEndian) / 1000
            }
            return stride(from: 0, through: bytes.count - Melody.bytesPerNote, by: Melody.bytesPerNote).map { place in
                let pitch: Float = Float(bytes.loadUnaligned(fromByteOffset: place, as: UInt16.self).littleEndian) / 256
                return Note(pitch: min(127, pitch), start: time(at: place + 2), length: min(1e4, time(at: place + 6)))
            }
        }
    }
}

/// A tune as a file gives it.
package struct ParsedTune: Sendable {
    /// Nil when the file has no useful one.
    package let title: String?
    package let composer: String?
    package let melody: Melody
    package let artist: String?
    package let album: String?
    package let otherTitles: [String]
    /// A chart's record, and then its stems and video, as it spells them. They may be any paths, so they are not safe to open.
    package let mediaFileNames: [String]
    /// Their times are on the same clock as the melody.
    package let lyrics: Lyrics?
    /// What was left out of a tune that could be read all the same.
    package var warnings: [TuneFault] = []

    package init(
        title: String?, composer: String? = nil, melody: Melody, artist: String? = nil, album: String? = nil,
        otherTitles: [String] = [], mediaFileNames: [String] = [], lyrics: Lyrics? = nil
    ) {
        self.title = title
        self.composer = composer
        self.melody = melody
        self.artist = artist
        self.album = album
        self.otherTitles = otherTitles
        self.mediaFileNames = mediaFileNames
        self.lyrics = lyrics
    }
}

/// Why one tune of a file, or a detail of it, could not be read.
package struct TuneFault: Error, Sendable {
    package let reason: String
    /// Nil in a file that has no lines.
    package var line: Int?
    /// Nil when the remedy is to correct the file.
    package let remedy: String?

    package static let encodingRemedy: String =
        "Add the file again with its encoding, such as --encoding windows-1252, or save it as UTF-8."

    package init(_ reason: String, line: Int? = nil, remedy: String? = nil) {
        self.reason = reason
        self.line = line
        self.remedy = remedy
    }
}

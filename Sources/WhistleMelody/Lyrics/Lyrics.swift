import WhistleSystem

/// One line of a song's words.
public struct LyricLine: Codable, Hashable, Sendable {
    /// The words as they are written, with syllables joined.
    public var text: String
    /// When the line begins, in seconds. Nil when that is not known.
    public var start: Double?

    /// Takes the time in seconds, on the same clock as the song's notes.
    public init(text: String, start: Double? = nil) {
        self.text = text
        self.start = start
    }
}

/// The words of a song, in short lines that are safe to show.
package struct Lyrics: Hashable, Sendable {
    /// Never empty.
    package let lines: [LyricLine]

    /// Counted in Unicode scalars, since one `Character` can be of any size.
    package static let mostCharacters: Int = 20_000
    package static let mostLines: Int = 2000
    static let longestLine: Int = 100
    private static let times: ClosedRange<Double> = 0...86_400

    /// For words from a file. What is past the limits is cut off, so that a tune is not lost for its words.
    package init?(tidying lines: [LyricLine]) {
        var kept: [LyricLine] = []
        var room: Int = Lyrics.mostCharacters
        for line in lines where room > 0 && kept.count < Lyrics.mostLines {
            var rest: ArraySlice<Unicode.Scalar> = Lyrics.printable(line.text).prefix(room)
            room -= rest.count
            var start: Double? = line.start.flatMap { Lyrics.times.contains($0) ? ($0 * 100).rounded() / 100 : nil }
            while !rest.isEmpty {
                var piece: ArraySlice<Unicode.Scalar> = Lyrics.firstLine(of: rest)
                rest = rest[piece.endIndex...].drop { $0 == " " }
                if piece.last == " " { piece.removeLast() }
                // Stored lines are tidy already, and building a string is most of the work.
                let isUnchanged: Bool = piece.elementsEqual(line.text.unicodeScalars)
                let text: String = isUnchanged ? line.text : String(String.UnicodeScalarView(piece))
                kept.append(LyricLine(text: text, start: start))
                // Nothing says when the rest of a broken line is sung.
                start = nil
            }
        }
        guard !kept.isEmpty else { return nil }
        self.lines = Array(kept.prefix(Lyrics.mostLines))
    }

    /// For words from a client, which is told of what a file's reader would quietly cut. Nil when there are none.
    package init?(validating lines: [LyricLine]) throws {
        let characters: Int = lines.reduce(0) { $0 + $1.text.unicodeScalars.count }
        guard characters <= Lyrics.mostCharacters, lines.count <= Lyrics.mostLines else {
            throw Problem(
                .limitExceeded,
                "The lyrics are longer than \(Lyrics.mostCharacters) characters or \(Lyrics.mostLines) lines.",
                hint: "Send the words of one song, and leave out verses that repeat.")
        }
        if let index: Int = lines.firstIndex(where: { !Lyrics.times.contains($0.start ?? 0) }) {
            throw Problem(
                .invalidInput, "Line \(index + 1) of the lyrics starts at an impossible time.",
                hint: "Give seconds from 0 to \(Int(Lyrics.times.upperBound)), or leave the time out.")
        }
        self.init(tidying: lines)
    }

    /// Without control characters or leading space, and with one space for each run of white space.
    private static func printable(_ text: String) -> [Unicode.Scalar] {
        var scalars: [Unicode.Scalar] = []
        scalars.reserveCapacity(text.utf8.count)
        for scalar in text.unicodeScalars {
            // These ranges hold no space or control, which saves looking that up.
            if (0x21...0x7E).contains(scalar.value) || (0xA1...0x167F).contains(scalar.value) {
                scalars.append(scalar)
            } else if scalar == " " || scalar.properties.isWhitespace {
                if scalars.last ?? " " != " " { scalars.append(" ") }
            } else if !scalar.steersTerminal, scalar != "\u{FEFF}" {
                scalars.append(scalar)
            }
        }
        return scalars
    }

    /// As much as fits on a line, ending with a phrase or else a word if it can.
    private static func firstLine(of text: ArraySlice<Unicode.Scalar>) -> ArraySlice<Unicode.Scalar> {
        guard text.count > longestLine else { return text }
        let ends: ArraySlice<Unicode.Scalar> = text.prefix(longestLine).dropFirst(longestLine / 3)
        return text[...(ends.lastIndex(where: \.endsPhrase) ?? ends.lastIndex(of: " ") ?? ends.endIndex - 1)]
    }
}

extension Unicode.Scalar {
    var endsPhrase: Bool { ",.;:!?…、。，；！？،؟।".unicodeScalars.contains(self) }
}

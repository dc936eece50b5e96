import WhistleSystem

/// Reads a file of ABC notation (standard 2.1) for its melodies: each tune's first voice, as it would be played.
package enum ABCFile {
    /// Every tune, or why it could not be read.
    package static func read(_ bytes: [UInt8]) -> [Result<ParsedTune, TuneFault>] {
        var defaults: [ABCLine] = []
        var tunes: [[ABCLine]] = []
        var isInTune: Bool = false
        for line in lines(of: bytes) {
            let hasBody: Bool = isInTune && tunes.last?.contains { $0.field?.name == "K" } == true
            // Tunes copied from the web often lack their X: line.
            if line.field?.name == "X" || (line.field?.name == "T" && !isInTune) {
                tunes.append([line])
                isInTune = true
            } else if line.isBlank {
                // A blank line ends a tune, but not one whose music has yet to begin.
                if hasBody, tunes.last?.contains(where: { $0.field == nil }) == true { isInTune = false }
            } else if isInTune {
                if !line.text.isEmpty, !line.isProse { tunes[tunes.count - 1].append(line) }
            } else if tunes.isEmpty, let name: Character = line.field?.name, "LMQ".contains(name) {
                defaults.append(line)
            } else if !tunes.isEmpty, line.isPlainlyMusic {
                // Double spacing, as e-mail leaves it.
                tunes[tunes.count - 1].append(line)
            }
        }
        return tunes.map { lines in
            Result { () throws(TuneFault) in try ABCTune(defaults + lines, firstLine: lines[0].number).parsed }
        }
    }

    /// Old collections mix encodings, so each line is decoded by itself.
    private static func lines(of bytes: [UInt8]) -> [ABCLine] {
        let isWide: Bool = bytes.prefix(4).contains(0) || bytes.starts(with: [0xEF, 0xBB, 0xBF])
        let plain: [UInt8] = isWide ? Array(String(textFile: bytes).utf8) : bytes
        let separator: UInt8 = plain.contains(10) ? 10 : 13
        return plain.split(separator: separator, omittingEmptySubsequences: false).enumerated().map {
            ABCLine(number: $0 + 1, String(guessingEncodingOf: $1).trimmed)
        }
    }
}

struct ABCLine {
    let number: Int
    /// Without its comment.
    let text: String
    let isBlank: Bool
    /// Set for a line such as "T:Greensleeves".
    let field: (name: Character, value: String)?

    init(number: Int, _ whole: String) {
        self.number = number
        isBlank = whole.isEmpty
        let bytes: [UInt8] = Array(whole.utf8)
        var isQuoted: Bool = false
        let comment: Int? = bytes.indices.first { index in
            if bytes[index] == UInt8(ascii: "\"") { isQuoted.toggle() }
            let isEscaped: Bool = index > 0 && bytes[index - 1] == UInt8(ascii: "\\")
            return bytes[index] == UInt8(ascii: "%") && !isEscaped
                && !(isQuoted && bytes[index...].contains(UInt8(ascii: "\"")))
        }
        text = String(decoding: bytes[..<(comment ?? bytes.count)], as: UTF8.self).trimmed
        // "A:|" is a note and a repeat sign.
        let start: [Character] = Array(text.prefix(3))
        let isField: Bool =
            start.count >= 2 && start[1] == ":" && start[0].isASCII && (start[0].isLetter || start[0] == "+")
            && !(start.count == 3 && "|:".contains(start[2]) && "ABCDEFGabcdefgz".contains(start[0]))
        field = isField ? (start[0], text.dropFirst(2).trimmed) : nil
    }

    var isPlainlyMusic: Bool { field == nil && text.contains("|") }

    /// A remark with no field in front of it, whose letters would otherwise be played.
    var isProse: Bool {
        field == nil && !text.contains(where: "|\"![+".contains) && text.count(where: "ilmnoprst".contains) >= 3
    }
}

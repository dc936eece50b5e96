import WhistleSystem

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
        // A directive is the same as an instruction field.
        let bytes: [UInt8] = Array((whole.hasPrefix("%%") ? "I:" + whole.dropFirst(2) : whole).utf8)
        var isQuoted: Bool = false
        let lastQuote: Int = bytes.lastIndex(of: UInt8(ascii: "\"")) ?? -1
        let comment: Int? = bytes.indices.first { index in
            let isEscaped: Bool = index > 0 && bytes[index - 1] == UInt8(ascii: "\\")
            if bytes[index] == UInt8(ascii: "\""), !isEscaped { isQuoted.toggle() }
            return bytes[index] == UInt8(ascii: "%") && !isEscaped
                && !(isQuoted && index < lastQuote)
        }
        text = String(decoding: bytes[..<(comment ?? bytes.count)], as: UTF8.self).trimmed
        // "A:|" is a note and a repeat sign.
        let start: [Character] = Array(text.prefix(3))
        let isField: Bool =
            start.count >= 2 && start[1] == ":" && start[0].isASCII && (start[0].isLetter || start[0] == "+")
            && !(start.count == 3 && "|:".contains(start[2]) && "ABCDEFGabcdefgz".contains(start[0]))
        field = isField ? (start[0], text.dropFirst(2).trimmed) : nil
    }

    var isPlainlyMusic: Bool { field == nil && text.contains("|") && ABCLine.strayLetters(in: text[...]).stray == 0 }

    /// The line without any remark that has no field in front of it, whose letters would otherwise be played.
    var music: String {
        let (stray, all): (Int, Int) = ABCLine.strayLetters(in: text[...])
        if stray == 0 { return text }
        guard let lastBar: String.Index = text.lastIndex(of: "|") else { return "" }
        let bars: Substring = text[...lastBar]
        let tail: Substring = text[lastBar...].dropFirst()
        let inBars: (stray: Int, all: Int) = ABCLine.strayLetters(in: bars)
        if inBars.stray >= 3, 4 * stray >= all, 4 * inBars.stray >= inBars.all { return "" }
        return stray > inBars.stray + (tail.hasPrefix("]") ? 0 : 1)
            ? String(bars + tail.prefix { ":]".contains($0) }) : text
    }

    /// The letters that mean nothing in music.
    static let wordLetters: Set<Character> = Set("hijklmnopqrstw")
    private static let wordCapitals: Set<Character> = Set("IUWY")

    /// Outside quotes, decorations and inline fields, and only in what looks like a word. A tune may define any of them
    /// as an ornament, and then they stand among capitals.
    private static func strayLetters(in text: Substring) -> (stray: Int, all: Int) {
        guard text.contains(where: { wordLetters.contains($0) || wordCapitals.contains($0) }) else { return (0, 0) }
        var scanner = ABCScanner(String(text))
        var bare: String = ""
        while let next: Character = scanner.next {
            let isAside: Bool = scanner.inlineField() != nil || scanner.annotation() != nil
            bare.append(isAside ? " " : next)
            if !isAside { scanner.advance() }
        }
        let runs: [Substring] = bare.split { !$0.isLetter }
        let strays: [Int] = runs.map { run in
            if run.count > 3, run.allSatisfy(\.isUppercase) { return run.count(where: wordCapitals.contains) }
            return run.count > 1 && run.dropFirst().allSatisfy(\.isLowercase)
                ? run.count(where: wordLetters.contains) : 0
        }
        return (strays.reduce(0, +), runs.reduce(0) { $0 + $1.count })
    }
}

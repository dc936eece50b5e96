/// Picks ABC's tokens off the front of one line. A method that finds nothing consumes nothing.
struct ABCScanner {
    struct Pitch {
        /// 0 for C to 6 for B.
        let letter: Int
        /// On MIDI's scale, before the key or any accidental.
        let natural: Int
        let accidental: Int?
    }

    private var rest: ArraySlice<Character>

    init(_ text: String) { rest = Array(text)[...] }

    var next: Character? { rest.first }

    mutating func advance() { rest = rest.dropFirst() }

    mutating func skip(_ character: Character) -> Bool {
        guard next == character else { return false }
        advance()
        return true
    }

    mutating func take(while holds: (Character) -> Bool) -> ArraySlice<Character> {
        let taken: ArraySlice<Character> = rest.prefix(while: holds)
        rest = rest[taken.endIndex...]
        return taken
    }

    /// Held to a size at which no arithmetic on it can overflow.
    mutating func number() -> Int? {
        let digits: ArraySlice<Character> = take { $0.isASCII && $0.isNumber }
        return digits.isEmpty ? nil : min(100_000, Int(String(digits)) ?? .max)
    }

    /// "[K:G]".
    mutating func inlineField() -> (name: Character, value: String)? {
        guard next == "[", let name: Character = peek(1), name.isLetter, peek(2) == ":", peek(3) != "|",
            let end: Int = rest.prefix(500).firstIndex(of: "]")
        else { return nil }
        defer { rest = rest[(end + 1)...] }
        return (name, String(rest[..<end].dropFirst(3).drop(while: \.isWhitespace)))
    }

    /// What is inside a "chord symbol" or a !decoration!. It is empty for {grace notes}.
    mutating func annotation() -> ArraySlice<Character>? {
        guard let opening: Character = next,
            let closing: Character = ["\"": "\"", "!": "!", "+": "+", "{": "}"][opening]
        else { return nil }
        advance()
        var inside: ArraySlice<Character> = rest
        if opening == "!" || opening == "+" {
            // A lone ! is an old mark for a line break, so one with spaces must hold words.
            inside = rest.prefix(30).prefix { !"|[:".contains($0) }
            let isWords: Bool = inside.prefix { $0 != closing }.contains(where: ABCLine.wordLetters.contains)
            if !isWords { inside = inside.prefix { $0 != " " } }
        }
        let unescaped: Int? = inside.indices.first {
            inside[$0] == closing && ($0 == inside.startIndex || inside[$0 - 1] != "\\")
        }
        if let end: Int = unescaped ?? inside.firstIndex(of: closing) {
            rest = rest[(end + 1)...]
            return opening == "{" ? [] : inside[..<end]
        }
        if inside.count == rest.count, opening != "!" { rest = [] }
        return []
    }

    /// Any bar line, repeat sign or numbered ending, with what it means for the order of play.
    mutating func barLine() -> [ScoreSymbol]? {
        let isEnding: Bool = next == "[" && peek(1)?.isNumber == true
        guard isEnding || next == "|" || next == ":" || (next == "[" && peek(1) == "|") else { return nil }
        let isThick: Bool = skip("[") && !isEnding
        let marks: ArraySlice<Character> = isEnding ? [] : take { "|:]".contains($0) }
        var symbols: [ScoreSymbol] = []
        if marks.first == ":" && marks.count > 1 { symbols.append(.repeatEnd(passes: 2)) }
        if marks.last == ":" && marks.count > 1 { symbols.append(.repeatStart) }
        if symbols.isEmpty, isThick || marks.count > 1 { symbols.append(.doubleBar) }
        var passes: Set<Int> = []
        while let first: Int = number() {
            let last: Int = peek(1)?.isNumber == true && skip("-") ? number() ?? first : first
            passes.formUnion(min(first, ScoreSymbol.mostPasses)...min(max(first, last), ScoreSymbol.mostPasses))
            if !skip(",") { break }
        }
        return symbols + (passes.isEmpty ? [] : [.ending(passes)])
    }

    /// "^f'", without its length.
    mutating func pitch() -> Pitch? {
        let signs: ArraySlice<Character> = rest.prefix(2).prefix { "^_=".contains($0) }
        guard let name: Character = peek(signs.count), let index: Int = ABCScanner.names.firstIndex(of: name) else {
            return nil
        }
        rest = rest.dropFirst(signs.count + 1)
        let octave: Int = take { $0 == "'" || $0 == "," }.reduce(index / 7) { $0 + ($1 == "'" ? 1 : -1) }
        return Pitch(
            letter: index % 7, natural: 60 + 12 * min(4, max(-4, octave)) + [0, 2, 4, 5, 7, 9, 11][index % 7],
            accidental: signs.isEmpty ? nil : signs.count { $0 == "^" } - signs.count { $0 == "_" })
    }

    /// "3/2", "/" or nothing, in units.
    mutating func length() throws(TuneFault) -> Double {
        var length = Double(number() ?? 1)
        while skip("/") {
            let divisor: Int = number() ?? 2
            guard divisor > 0 else { throw TuneFault("A note's length is divided by zero.") }
            length /= Double(divisor)
        }
        return length
    }

    private static let names: [Character] = Array("CDEFGABcdefgab")

    private func peek(_ offset: Int) -> Character? { rest.dropFirst(offset).first }
}

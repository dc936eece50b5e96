import WhistleSystem

/// Joins sung syllables into words, and words into lines.
struct Verse {
    private(set) var lines: [LyricLine] = []
    /// Whether the source says where its lines end. If not, punctuation and rests must.
    private let marksLines: Bool
    private var isInLine: Bool = false
    private var isInWord: Bool = false

    /// In bytes, which suits scripts that say more with a character.
    private static let shortestPhrase: Int = 20
    private static let longestPhrase: Int = 70

    init(marksLines: Bool) { self.marksLines = marksLines }

    /// A space at either end of the syllable ends a word there.
    mutating func add(_ syllable: some StringProtocol, at start: Double? = nil) {
        if syllable.first?.isWhitespace == true { endWord() }
        let text: String = syllable.trimmed
        guard !text.isEmpty else { return }
        let last: Unicode.Scalar = lines.last?.text.unicodeScalars.last ?? " "
        let isUnspaced: Bool = last.isUnspaced && text.unicodeScalars.first?.isUnspaced == true
        if !isInWord || isUnspaced, !marksLines {
            if lineBytes >= (last.endsPhrase ? Verse.shortestPhrase : Verse.longestPhrase) { endLine() }
        }
        if isInLine {
            lines[lines.count - 1].text += isInWord || isUnspaced ? text : " " + text
        } else {
            lines.append(LyricLine(text: text, start: start))
        }
        isInLine = true
        isInWord = syllable.last?.isWhitespace == false
    }

    /// For sources in which a hyphen at either end of a syllable joins it to its neighbour.
    mutating func add(hyphenated syllable: some StringProtocol, endsWord: Bool, at start: Double?) {
        let bare: String = syllable.trimmed
        var text = Substring(syllable)
        if bare.hasPrefix("-") {
            continueWord()
            text = text.drop { $0.isWhitespace || $0 == "-" }
        }
        while bare.hasSuffix("-"), let last: Character = text.last, last.isWhitespace || last == "-" {
            text.removeLast()
        }
        add(text, at: start)
        if endsWord, !bare.hasSuffix("-") { endWord() }
    }

    mutating func endWord() { isInWord = false }

    mutating func continueWord() { isInWord = true }

    mutating func endLine() { isInLine = false }

    /// The singer takes a breath, which ends a line that is long enough.
    mutating func rest() {
        if !isInWord, lineBytes >= Verse.shortestPhrase { endLine() }
    }

    /// Without the "2." that a score puts before a verse.
    var unnumberedLines: [LyricLine] {
        lines.map { line in
            let rest: Substring = line.text.drop(while: \.isNumber)
            let isNumbered: Bool = line.text.first?.isNumber == true && rest.first == "."
            return LyricLine(text: isNumbered ? String(rest.dropFirst()) : line.text, start: line.start)
        }
    }

    private var lineBytes: Int { lines.last?.text.utf8.count ?? 0 }
}

extension Unicode.Scalar {
    /// Chinese and Japanese, with their punctuation.
    fileprivate var isUnspaced: Bool { (0x3000...0x9FFF).contains(value) || (0xFF00...0xFF9F).contains(value) }
}

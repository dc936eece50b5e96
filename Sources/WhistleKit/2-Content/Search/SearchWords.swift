/// Splits text into the words that search works on. It is done here, not by the database, whose tokeniser misses
/// Søren for "soren" and cannot split Chinese.
enum SearchWords {
    /// The words under which text is found. "l'amour" is found by "amour" and by "lamour".
    static func toIndex(_ text: String) -> [String] {
        let folded: String = text.folded
        let joined: String = withoutApostrophes(folded)
        return split(folded, forIndex: true) + (joined == folded ? [] : split(joined, forIndex: true))
    }

    /// The prefixes that a search needs.
    static func toFind(_ text: String) -> [String] { split(withoutApostrophes(text.folded), forIndex: false) }

    private enum Kind { case letter, unspaced, symbol, separator }

    private static func split(_ text: String, forIndex: Bool) -> [String] {
        var words: [String] = []
        var rest: Substring.UnicodeScalarView = Substring(text).unicodeScalars
        while let first: Unicode.Scalar = rest.first {
            let runKind: Kind = kind(of: first)
            let run: Substring.UnicodeScalarView = rest.prefix { kind(of: $0) == runKind }
            rest = rest[run.endIndex...]
            switch runKind {
            case .letter: words.append(String(run))
            case .symbol: words += run.map { String($0) }
            case .unspaced:
                // Overlapping pairs find a word anywhere in the run. The last character starts no pair.
                words += zip(run, run.dropFirst()).map { String($0) + String($1) }
                if forIndex || run.count == 1 { words.append(String(run.suffix(1))) }
            case .separator: break
            }
        }
        return words
    }

    private static func kind(of scalar: Unicode.Scalar) -> Kind {
        guard scalar.isPartOfWord else {
            return scalar.properties.generalCategory == .otherSymbol ? .symbol : .separator
        }
        switch scalar.value {
        // Thai and Lao, Burmese, Khmer, Japanese kana, Chinese characters, Korean.
        case 0xE00...0xEFF, 0x1000...0x109F, 0x1780...0x17FF, 0x3005...0x30FF, 0x3400...0x9FFF, 0xF900...0xFAFF,
            0x20000...0x323AF, 0xAC00...0xD7AF:
            return .unspaced
        default: return .letter
        }
    }

    private static func withoutApostrophes(_ text: String) -> String { text.filter { $0 != "'" && $0 != "’" } }
}

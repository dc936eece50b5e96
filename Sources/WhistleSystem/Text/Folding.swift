import CUTF8Proc
import Glibc

extension String {
    /// The text without case or accents, so that "Søren", "SOREN" and "sören" are equal.
    package var folded: String {
        if utf8.allSatisfy({ $0 < 0x80 }) { return lowercased() }
        let decomposed: String = mapped([UTF8PROC_DECOMPOSE, UTF8PROC_COMPAT, UTF8PROC_CASEFOLD, UTF8PROC_IGNORE])
        var plain: String = ""
        for scalar in decomposed.unicodeScalars where !scalar.isAccent {
            plain += String.plainLetters[scalar] ?? String(scalar)
        }
        return plain.composed
    }

    /// The text in Unicode's composed form, since macOS writes "é" in a file's name as two scalars.
    package var composed: String { utf8.allSatisfy { $0 < 0x80 } ? self : mapped([UTF8PROC_COMPOSE]) }

    /// The folded letters and digits alone, for telling whether two names are the same.
    package var comparisonKey: String {
        let folded: String = folded
        let kept = String(String.UnicodeScalarView(folded.unicodeScalars.filter(\.isPartOfWord)))
        return kept.isEmpty ? folded.trimmed : kept
    }

    private func mapped(_ options: [utf8proc_option_t]) -> String {
        var result: UnsafeMutablePointer<UInt8>?
        let flags: utf8proc_option_t = utf8proc_option_t(options.reduce(UTF8PROC_STABLE.rawValue) { $0 | $1.rawValue })
        let count: Int = utf8proc_map(Array(utf8), utf8.count, &result, flags)
        defer { free(result) }
        // A String is always valid UTF-8, which leaves only running out of memory to fail on.
        return count < 0 ? self : String(decoding: UnsafeBufferPointer(start: result, count: count), as: UTF8.self)
    }

    /// Letters that Unicode does not decompose.
    private static let plainLetters: [Unicode.Scalar: String] = [
        "ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ħ": "h", "ı": "i", "ŧ": "t",
    ]
}

extension Unicode.Scalar {
    /// Marks that writers leave off at will. Indic vowel signs and Japanese voicing marks change the word, so they stay.
    fileprivate var isAccent: Bool {
        switch value {
        case 0x300...0x36F, 0x1AB0...0x1AFF, 0x1DC0...0x1DFF: true
        case 0x591...0x5C7, 0x64B...0x65F: properties.generalCategory == .nonspacingMark
        default: false
        }
    }

    /// Control codes, line breaks, and the marks that reverse the text after them.
    package var steersTerminal: Bool {
        switch value {
        case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: true
        default: false
        }
    }

    package var isPartOfWord: Bool {
        switch properties.generalCategory {
        case .lowercaseLetter, .uppercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter: true
        case .decimalNumber, .letterNumber, .otherNumber, .nonspacingMark, .spacingMark: true
        default: false
        }
    }
}

extension Character {
    /// How many cells of a terminal it fills.
    package var columns: Int {
        if isASCII { return 1 }
        // An emoji of several scalars, or a flag, is drawn as one wide glyph.
        if unicodeScalars.contains(where: { $0.value == 0xFE0F || (0x1F1E6...0x1F1FF).contains($0.value) }) { return 2 }
        return unicodeScalars.map { Int(utf8proc_charwidth(Int32($0.value))) }.max() ?? 0
    }
}

import WhistleSystem

/// ABC's ways to spell a letter: TeX's (\"o, {\ss}), HTML's (&ouml;, &#246;), and by number (\u00f6, \366).
enum ABCText {
    /// TeX's sign and HTML's name for each combining mark.
    private static let marks: [(signs: String, entity: String, mark: String)] = [
        ("`", "grave", "\u{300}"), ("'", "acute", "\u{301}"), ("^", "circ", "\u{302}"), ("~", "tilde", "\u{303}"),
        ("=", "macr", "\u{304}"), ("u", "breve", "\u{306}"), (".", "dot", "\u{307}"), ("\"", "uml", "\u{308}"),
        ("or", "ring", "\u{30A}"), ("H:", "dblac", "\u{30B}"), ("v", "caron", "\u{30C}"), ("c,", "cedil", "\u{327}"),
        (";k", "ogon", "\u{328}"),
    ]
    private static let letters: [(escape: String, entity: String, text: String)] = [
        ("ss", "szlig", "ß"), ("aa", "aring", "å"), ("AA", "Aring", "Å"), ("ae", "aelig", "æ"), ("AE", "AElig", "Æ"),
        ("oe", "oelig", "œ"), ("OE", "OElig", "Œ"), ("/o", "oslash", "ø"), ("/O", "Oslash", "Ø"), ("/l", "lstrok", "ł"),
        ("/L", "Lstrok", "Ł"), ("/d", "dstrok", "đ"), ("/D", "Dstrok", "Đ"), ("dh", "eth", "ð"), ("DH", "ETH", "Ð"),
        ("th", "thorn", "þ"), ("TH", "THORN", "Þ"), ("ng", "eng", "ŋ"), ("NG", "ENG", "Ŋ"), ("%", "percnt", "%"),
        ("&", "amp", "&"), ("\\", "bsol", "\\"), ("#", "sharp", "♯"),
    ]
    /// TeX's own, which end a word or a group.
    private static let loneLetters: [Character: String] = [
        "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "\"": "\"", "b": "♭", "i": "ı",
    ]
    private static let punctuation: [String: String] = [
        "quot": "\"", "apos": "'", "lt": "<", "gt": ">", "nbsp": " ", "copy": "©", "lsquo": "‘", "rsquo": "’",
        "ldquo": "“", "rdquo": "”", "laquo": "«", "raquo": "»", "ndash": "–", "mdash": "—", "hellip": "…", "iexcl": "¡",
        "iquest": "¿", "flat": "♭", "deg": "°",
    ]

    static func decoded(_ raw: String) -> String {
        var result: String = ""
        var rest: Substring = raw.prefix(2000)
        while let character: Character = rest.first {
            var found: (text: String, rest: Substring)?
            if character == "\\" { found = escape(rest.dropFirst()) }
            if character == "&" { found = entity(rest.dropFirst()) }
            if rest.hasPrefix("{\\"), let inner = escape(rest.dropFirst(2)), inner.rest.first == "}" {
                found = (inner.text, inner.rest.dropFirst())
            }
            result += found?.text ?? String(character)
            rest = found?.rest ?? rest.dropFirst()
        }
        return result.composed
    }

    private static func escape(_ text: Substring) -> (text: String, rest: Substring)? {
        guard let sign: Character = text.first else { return nil }
        let numbered: [(prefix: String, digits: Int, radix: Int)] = [("U", 8, 16), ("u", 4, 16), ("", 3, 8)]
        for (prefix, count, radix) in numbered where text.hasPrefix(prefix) {
            let digits: Substring = text.dropFirst(prefix.count).prefix(count)
            if digits.count == count, let letter: String = scalar(digits, radix: radix) {
                return (letter, text[digits.endIndex...])
            }
        }
        if let known = letters.first(where: { text.hasPrefix($0.escape) }) {
            return (known.text, text.dropFirst(known.escape.count).trimmingPrefix("{}"))
        }
        // The letter may be in braces, and an i may have had its dot taken off.
        let isBraced: Bool = text.dropFirst().first == "{"
        var rest: Substring = text.dropFirst(isBraced ? 2 : 1)
        if sign.isLetter { rest = rest.trimmingPrefix(" ") }
        if rest.hasPrefix("\\i") { rest = rest.dropFirst() }
        if let mark: String = marks.first(where: { $0.signs.contains(sign) })?.mark, let letter: Character = rest.first,
            letter.isLetter, case let marked = (String(letter) + mark).composed, marked.unicodeScalars.count == 1
        {
            return (marked, rest.dropFirst(isBraced && rest.dropFirst().first == "}" ? 2 : 1))
        }
        return loneLetters[sign].map { ($0, text.dropFirst().trimmingPrefix("{}")) }
    }

    private static func entity(_ text: Substring) -> (text: String, rest: Substring)? {
        guard let end: String.Index = text.prefix(12).firstIndex(of: ";") else { return nil }
        let name: Substring = text[..<end]
        let letter: String? =
            if name.lowercased().hasPrefix("#x") {
                scalar(name.dropFirst(2), radix: 16)
            } else if name.hasPrefix("#") {
                scalar(name.dropFirst(), radix: 10)
            } else {
                punctuation[String(name)] ?? letters.first { $0.entity == name }?.text
                    ?? marks.first { $0.entity == name.dropFirst() }.map { name.prefix(1) + $0.mark }
            }
        return letter.map { ($0, text[end...].dropFirst()) }
    }

    private static func scalar(_ digits: Substring, radix: Int) -> String? {
        guard digits.allSatisfy(\.isHexDigit) else { return nil }
        return UInt32(digits, radix: radix).flatMap(Unicode.Scalar.init).map(String.init)
    }
}

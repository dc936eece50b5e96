import WhistleSystem

/// A key signature: how many semitones it moves each letter.
struct ABCKey {
    /// From C to B.
    private(set) var alterations: [Int] = Array(repeating: 0, count: 7)

    static let letters: [Character] = Array("CDEFGAB")
    private static let modes: [String: Int] = [
        "maj": 0, "ion": 0, "m": -3, "min": -3, "aeo": -3, "mix": -1, "dor": -2, "phr": -4, "lyd": 1, "loc": -5,
    ]
    private static let settings: Set<String> = [
        "clef", "treble", "bass", "baritone", "alto", "tenor", "perc", "octave", "transpose", "middle", "sound",
        "shift",
        "score", "stafflines",
    ]

    init() {}

    /// Reads "G", "F#m", "A Dorian" or "D exp _b _e ^f". A field that only sets a clef keeps the current key.
    init(_ field: String, changing current: ABCKey) throws(TuneFault) {
        self = current
        var rest = Substring(field)
        if field.isEmpty || field.lowercased().hasPrefix("none") || field.hasPrefix("HP") || field.hasPrefix("Hp") {
            // Highland pipes play F and C sharp whether or not it is written.
            self = ABCKey(fifths: field.hasPrefix("H") ? 2 : 0)
            alter(rest.drop(while: \.isLetter))
            return
        }
        let firstWord: String = rest.prefix { $0.isLetter }.lowercased()
        if ABCKey.settings.contains(firstWord) {
            return
        }
        if let tonic: Int = rest.first.flatMap({ Array("FCGDAEB").firstIndex(of: $0.uppercased().first ?? " ") }) {
            rest = rest.dropFirst()
            let sign: Int = ["#": 7, "♯": 7, "b": -7, "♭": -7][rest.first ?? " "] ?? 0
            rest = rest.dropFirst(sign == 0 ? 0 : 1).drop { $0 == " " }
            let mode: String = rest.prefix { $0.isLetter }.prefix(3).lowercased()
            let isExplicit: Bool = rest.split { !$0.isLetter }.contains { $0.lowercased() == "exp" }
            self = ABCKey(fifths: isExplicit ? 0 : tonic - 1 + sign + (ABCKey.modes[mode] ?? 0))
            // An accidental may follow the mode with no space.
            if ABCKey.modes[mode] != nil || mode == "exp" { rest = rest.drop(while: \.isLetter) }
        } else if !"^_=".contains(rest.first ?? " ") {
            throw TuneFault("'\(field)' is not a key.")
        }
        alter(rest)
    }

    private init(fifths: Int) {
        for step in 0..<abs(fifths) {
            alterations[fifths > 0 ? (3 + 4 * step) % 7 : (6 + 3 * step) % 7] += fifths.signum()
        }
    }

    private mutating func alter(_ text: Substring) {
        let words: [Substring] = text.split(whereSeparator: \.isWhitespace).filter {
            "^_=".contains($0.first ?? " ") && $0.lowercased().allSatisfy("^_=abcdefg,'".contains)
        }
        var change: Int = 0
        for character in words.joined().uppercased() {
            change += ["^": 1, "_": -1][character] ?? 0
            guard let letter: Int = ABCKey.letters.firstIndex(of: character) else { continue }
            alterations[letter] = max(-2, min(2, change))
            change = 0
        }
    }
}

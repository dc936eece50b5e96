import WhistleSystem

/// Text reduced to what a listener would spell alike. It has no spaces, so neither wrongly joined syllables nor
/// scripts without spaces are a special case.
///
/// Indexes hold its hashes, so they must be built again if this changes.
struct Skeleton {
    typealias Letter = UInt32

    private(set) var letters: [Letter] = []

    /// The least weight of a gram: five letters, three kana or two ideographs.
    private static let gramWeight: Int = 5
    private static let soundAlikes: [Unicode.Scalar: Unicode.Scalar] = ["k": "c", "q": "c", "y": "i", "z": "s"]
    private static var katakana: ClosedRange<UInt32> { 0x30A1...0x30F6 }
    private static let hiraganaToKatakana: UInt32 = 0x60
    private static let noLetter: Letter = 0
    /// By scalar, for Latin, Greek, Cyrillic and Hebrew. Nil where one folds to several letters.
    private static let commonLetters: [Letter?] = (0..<0x600 as Range<UInt32>).compactMap(Unicode.Scalar.init).map {
        let letters: [Letter] = foldedLetters(of: String($0))
        return letters.count > 1 ? nil : letters.first ?? noLetter
    }

    /// How much it tells, in letters of an alphabet.
    static func weight(of letter: Letter) -> Int {
        switch letter {
        case ..<0x3040: 1
        case 0x3040...0x30FF: 2
        case 0x3400...0x9FFF, 0xAC00...0xD7A3, 0x20000...0x3FFFF: 3
        default: 1
        }
    }

    mutating func append(_ text: String) {
        for letter in Skeleton.quickLetters(of: text) ?? Skeleton.foldedLetters(of: text) {
            let isDoubled: Bool = letter == letters.last && Skeleton.weight(of: letter) == 1
            if !isDoubled { letters.append(letter) }
        }
    }

    /// One for each place at which a whole gram starts.
    var gramHashes: [UInt32] {
        var hashes: [UInt32] = []
        hashes.reserveCapacity(letters.count)
        for start in letters.indices {
            var hash: UInt64 = 0
            var weight: Int = 0
            for place in start..<letters.count {
                hash = (hash.byteSwapped ^ UInt64(letters[place])) &* 0x9E37_79B9_7F4A_7C15
                weight += Skeleton.weight(of: letters[place])
                if weight >= Skeleton.gramWeight { break }
            }
            if weight >= Skeleton.gramWeight { hashes.append(UInt32(hash >> 32)) }
        }
        return hashes
    }

    private static func foldedLetters(of text: String) -> [Letter] {
        text.folded.unicodeScalars.filter(\.isPartOfWord).compactMap { scalar in
            switch scalar.value {
            case katakana: scalar.value - hiraganaToKatakana
            // An apostrophe that Unicode counts as a letter, and the Arabic stroke that only stretches a word.
            case 0x2BC, 0x640: nil
            default: (soundAlikes[scalar] ?? scalar).value
            }
        }
    }

    /// The same as `foldedLetters`, many times faster. Nil for text with a scalar that it does not know.
    private static func quickLetters(of text: String) -> [Letter]? {
        let table: [Letter?] = commonLetters
        var letters: [Letter] = []
        letters.reserveCapacity(text.utf8.count)
        for scalar in text.unicodeScalars {
            switch scalar.value {
            case ..<UInt32(table.count):
                guard let letter: Letter = table[Int(scalar.value)] else { return nil }
                if letter != noLetter { letters.append(letter) }
            case katakana: letters.append(scalar.value - hiraganaToKatakana)
            // Hiragana, the long vowel mark, ideographs and Hangul.
            case 0x3041...0x3096, 0x30FC, 0x4E00...0x9FFF, 0xAC00...0xD7A3: letters.append(scalar.value)
            // Curly quotes, dashes and full-width punctuation.
            case 0x2010...0x2027, 0x3000...0x3002, 0x3008...0x3011, 0xFF01...0xFF0F, 0xFF1A...0xFF1F: break
            default: return nil
            }
        }
        return letters
    }
}

extension Lyrics {
    /// For an inverted index: a hash of the few letters that start at each place, in order. They run across lines.
    package var gramHashes: [UInt32] {
        var skeleton = Skeleton()
        for line in lines { skeleton.append(line.text) }
        return skeleton.gramHashes
    }
}

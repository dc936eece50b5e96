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
    /// Zero for what is not a letter or a digit.
    private static let lettersByASCII: [Letter] = (0..<0x80 as Range<UInt8>).map { byte in
        let scalar = Unicode.Scalar((0x41...0x5A).contains(byte) ? byte + 0x20 : byte)
        return scalar.isPartOfWord ? (soundAlikes[scalar] ?? scalar).value : 0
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
        let table: [Letter] = Skeleton.lettersByASCII
        for scalar in (text.utf8.allSatisfy { $0 < 0x80 } ? text : text.folded).unicodeScalars {
            let letter: Letter = scalar.isASCII ? table[Int(scalar.value)] : Skeleton.letter(beyondASCII: scalar)
            let isDoubled: Bool = letter == letters.last && Skeleton.weight(of: letter) == 1
            if letter != 0, !isDoubled { letters.append(letter) }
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

    private static func letter(beyondASCII scalar: Unicode.Scalar) -> Letter {
        switch scalar.value {
        // Katakana become hiragana.
        case 0x30A1...0x30F6: scalar.value - 0x60
        // An apostrophe that Unicode counts as a letter, and the Arabic stroke that only stretches a word.
        case 0x2BC, 0x640: 0
        default: weight(of: scalar.value) == 3 || scalar.isPartOfWord ? scalar.value : 0
        }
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

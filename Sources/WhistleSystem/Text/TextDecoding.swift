extension String {
    /// Reads bytes as UTF-8 if they are, and otherwise as Windows-1252, which covers Latin-1.
    package init(guessingEncodingOf bytes: some Collection<UInt8>) {
        self =
            String(validating: bytes, as: UTF8.self)
            ?? String(
                String.UnicodeScalarView(
                    bytes.map { (0x80..<0xA0).contains($0) ? String.windows1252[Int($0) - 0x80] : Unicode.Scalar($0) }))
    }

    /// Reads a text file however it was saved: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
    package init(textFile bytes: [UInt8]) {
        let isLittleEndian: Bool =
            bytes.starts(with: [0xFF, 0xFE]) || (bytes.count > 1 && bytes[0] != 0 && bytes[1] == 0)
        let isBigEndian: Bool = bytes.starts(with: [0xFE, 0xFF]) || (bytes.count > 1 && bytes[0] == 0 && bytes[1] != 0)
        guard isLittleEndian || isBigEndian else {
            let isMarked: Bool = bytes.starts(with: [0xEF, 0xBB, 0xBF])
            let text: String = String(decoding: bytes.dropFirst(isMarked ? 3 : 0), as: UTF8.self)
            // One bad byte does not make the rest Windows-1252.
            let balance: Int = text.unicodeScalars.reduce(0) { $0 + ($1.isASCII ? 0 : $1 == "\u{FFFD}" ? -1 : 1) }
            self = isMarked || balance > 0 ? text : String(guessingEncodingOf: bytes)
            return
        }
        let units: [UInt16] = stride(from: 0, to: bytes.count - 1, by: 2).map { index in
            let unit: UInt16 = UInt16(bytes[index]) << 8 | UInt16(bytes[index + 1])
            return isLittleEndian ? unit.byteSwapped : unit
        }
        self.init(decoding: units.drop { $0 == 0xFEFF }, as: UTF16.self)
    }

    private static let windows1252: [Unicode.Scalar] = Array(
        "€\u{FFFD}‚ƒ„…†‡ˆ‰Š‹Œ\u{FFFD}Ž\u{FFFD}\u{FFFD}‘’“”•–—˜™š›œ\u{FFFD}žŸ".unicodeScalars)
}

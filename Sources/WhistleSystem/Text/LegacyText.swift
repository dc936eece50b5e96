extension String {
    /// Reads UTF-8, UTF-16 or Windows-1252, which covers Latin-1, with or without a byte-order mark.
    ///
    /// It is only for what other programs saved: sheets, scores, tags and files' names. Everything else is UTF-8.
    /// A typed passphrase comes this way too, so a change here could lock someone out. Do not extend it.
    package init(legacyText source: some Collection<UInt8>) {
        let bytes: [UInt8] = Array(source)
        let isLittleEndian: Bool =
            bytes.starts(with: [0xFF, 0xFE]) || (bytes.count > 1 && bytes[0] != 0 && bytes[1] == 0)
        let isBigEndian: Bool = bytes.starts(with: [0xFE, 0xFF]) || (bytes.count > 1 && bytes[0] == 0 && bytes[1] != 0)
        if isLittleEndian || isBigEndian {
            let units: [UInt16] = stride(from: 0, to: bytes.count - 1, by: 2).map { index in
                let unit: UInt16 = UInt16(bytes[index]) << 8 | UInt16(bytes[index + 1])
                return isLittleEndian ? unit.byteSwapped : unit
            }
            self.init(decoding: units.drop { $0 == 0xFEFF }, as: UTF16.self)
            return
        }
        let isMarked: Bool = bytes.starts(with: [0xEF, 0xBB, 0xBF])
        self.init(decoding: bytes.dropFirst(isMarked ? 3 : 0), as: UTF8.self)
        if isMarked || utf8.elementsEqual(bytes) { return }
        // One bad byte does not make the rest Windows-1252.
        let balance: Int = unicodeScalars.reduce(0) { $0 + ($1.isASCII ? 0 : $1 == "\u{FFFD}" ? -1 : 1) }
        if balance > 0 { return }
        let scalars: [Unicode.Scalar] = bytes.map {
            (0x80..<0xA0).contains($0) ? String.windows1252[Int($0) - 0x80] : Unicode.Scalar($0)
        }
        self = String(String.UnicodeScalarView(scalars))
    }

    private static let windows1252: [Unicode.Scalar] = Array(
        "€\u{FFFD}‚ƒ„…†‡ˆ‰Š‹Œ\u{FFFD}Ž\u{FFFD}\u{FFFD}‘’“”•–—˜™š›œ\u{FFFD}žŸ".unicodeScalars)
}

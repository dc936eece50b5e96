/// A file's text, read in the encoding that it declares, or else as UTF-8. Nothing is guessed.
package struct DecodedText {
    /// Without a byte order mark, and with U+FFFD for what could not be read.
    package let text: String
    package let encoding: TextEncoding
    /// Whether every byte could be read.
    package let isWhole: Bool

    /// UTF-32's come first, since one starts as UTF-16's does.
    private static let marks: [(bytes: [UInt8], name: String)] = [
        ([0xFF, 0xFE, 0, 0], "UTF-32LE"), ([0, 0, 0xFE, 0xFF], "UTF-32BE"), ([0xEF, 0xBB, 0xBF], "UTF-8"),
        ([0xFF, 0xFE], "UTF-16LE"), ([0xFE, 0xFF], "UTF-16BE"),
    ]

    /// A byte order mark outranks `declared`, which is what the file's own format says.
    ///
    /// `chosen` is what a person gave. It is only for a file that is not what it claims to be, so that one choice can
    /// be made for a whole folder without spoiling the files that were right.
    package init(_ bytes: [UInt8], declared: TextEncoding? = nil, chosen: TextEncoding? = nil) {
        if let mark = DecodedText.marks.first(where: { bytes.starts(with: $0.bytes) }),
            let marked = TextEncoding(name: mark.name)
        {
            self.init(bytes.dropFirst(mark.bytes.count), in: marked)
            return
        }
        let own = DecodedText(bytes[...], in: declared ?? .utf8)
        self = own.isWhole ? own : chosen.map { DecodedText(bytes[...], in: $0) } ?? own
    }

    private init(_ bytes: ArraySlice<UInt8>, in encoding: TextEncoding) {
        let decoded: (text: String, isWhole: Bool) = encoding.decode(bytes)
        // UTF-16 with no mark can be valid UTF-8, but text has NULs only as padding at its end.
        let hasNULs: Bool = decoded.text.utf8.prefix(1000).reversed().drop { $0 == 0 }.contains(0)
        self.text = decoded.text
        self.encoding = encoding
        self.isWhole = decoded.isWhole && !hasNULs
    }

    /// The line of the first thing that could not be read, counted from 1.
    package var firstBadLine: Int { text.prefix { $0 != "\u{FFFD}" && $0 != "\0" }.count(where: \.isNewline) + 1 }
}

extension TextEncoding {
    /// What a file names in a header that was read as ASCII. Nil for an unknown name, and for one such as UTF-16, in
    /// which that header could not have been written.
    package init?(declaredAs name: some StringProtocol) {
        guard let named = TextEncoding(name: name.trimmed), named.decode("Ab".utf8).text == "Ab" else { return nil }
        self = named
    }
}

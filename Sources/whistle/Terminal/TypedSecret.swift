import WhistleKit

extension String {
    /// A passphrase or password, from the bytes that a terminal or a pipe sent.
    ///
    /// Keys and hashes have been made from the result, so any change here locks someone out. It is no way to read text.
    init(typedSecret bytes: [UInt8]) {
        let isLittleEndian: Bool =
            bytes.starts(with: [0xFF, 0xFE]) || (bytes.count > 1 && bytes[0] != 0 && bytes[1] == 0)
        let isBigEndian: Bool = bytes.starts(with: [0xFE, 0xFF]) || (bytes.count > 1 && bytes[0] == 0 && bytes[1] != 0)
        if isLittleEndian || isBigEndian {
            let encoding: TextEncoding = isLittleEndian ? .utf16LittleEndian : .utf16BigEndian
            let text: String = encoding.decode(bytes.dropLast(bytes.count % 2)).text
            self = String(String.UnicodeScalarView(text.unicodeScalars.drop { $0 == "\u{FEFF}" }))
            return
        }
        let isMarked: Bool = bytes.starts(with: [0xEF, 0xBB, 0xBF])
        let (text, isWhole): (String, Bool) = TextEncoding.utf8.decode(bytes.dropFirst(isMarked ? 3 : 0))
        let balance: Int = text.unicodeScalars.reduce(0) { $0 + ($1.isASCII ? 0 : $1 == "\u{FFFD}" ? -1 : 1) }
        self = isMarked || isWhole || balance > 0 ? text : TextEncoding.windows1252.decode(bytes).text
    }
}

import FoundationEssentials

extension [UInt8] {
    /// Where the bytes of `text` first occur.
    package func offset(of text: String) -> Int? {
        indices.first { self[$0...].starts(with: text.utf8) }
    }

    package func has(_ text: String, at offset: Int) -> Bool { dropFirst(offset).starts(with: text.utf8) }

    package func littleEndian(at offset: Int, count: Int) -> Int {
        dropFirst(offset).prefix(count).reversed().reduce(0) { $0 << 8 | Int($1) }
    }

    private static let hexDigits: [UInt8] = Array("0123456789abcdef".utf8)

    package var hex: String {
        String(decoding: flatMap { [Self.hexDigits[Int($0 >> 4)], Self.hexDigits[Int($0 & 15)]] }, as: UTF8.self)
    }

    /// Reads lower-case hex.
    package init?(hex: some StringProtocol) {
        let digits: [Int] = hex.utf8.compactMap(Self.hexDigits.firstIndex)
        guard digits.count == hex.utf8.count, digits.count.isMultiple(of: 2) else { return nil }
        self = stride(from: 0, to: digits.count, by: 2).map { UInt8(digits[$0] << 4 | digits[$0 + 1]) }
    }

    /// Without padding.
    package var base64URL: String {
        String(Data(self).base64EncodedString().compactMap { ["+": "-", "/": "_", "=": nil][$0] ?? $0 })
    }

    package init?(base64URL text: String) {
        let plain = String(text.compactMap { ["-": "+", "_": "/", "=": nil][$0] ?? $0 })
        guard let data: Data = Data(base64Encoded: plain + String(repeating: "=", count: -plain.count & 3)) else {
            return nil
        }
        self.init(data)
    }

    package static func random(count: Int) -> [UInt8] { (0..<count).map { _ in UInt8.random(in: .min ... .max) } }
}

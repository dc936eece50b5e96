import WhistleStorage
import WhistleSystem

/// `SQL` with numbered placeholders, and its values in PostgreSQL's binary form.
struct PostgresStatement {
    private(set) var text: String = ""
    private var bytes: [UInt8] = []
    private var ranges: [Range<Int>] = []

    /// Each placeholder is cast to its value's type, and a null is written out, so that PostgreSQL has nothing to infer.
    init(_ sql: SQL) {
        let pieces: [Substring.UTF8View] = sql.text[...].utf8.split(
            separator: UInt8(ascii: "?"), omittingEmptySubsequences: false)
        text.reserveCapacity(sql.text.utf8.count + 12 * sql.parameters.count)
        for (index, piece) in pieces.enumerated() {
            text += Substring(piece)
            if index < sql.parameters.count { text += add(sql.parameters[index]) }
        }
    }

    /// The best plan for a search depends on how common its words are, so it is planned each time.
    var isWorthKeeping: Bool { ranges.count < 200 && !text.utf8.contains(UInt8(ascii: "@")) }

    func withParameters<Value>(_ body: (Int32, [UnsafePointer<CChar>?], [Int32], [Int32]) -> Value) -> Value {
        // One byte more, since a null pointer would turn empty text into NULL.
        (bytes + [0]).withUnsafeBytes { buffer in
            body(
                Int32(ranges.count),
                ranges.map { (buffer.baseAddress?.advanced(by: $0.lowerBound))?.assumingMemoryBound(to: CChar.self) },
                ranges.map { Int32($0.count) }, ranges.map { _ in 1 })
        }
    }

    private mutating func add(_ value: SQLValue) -> String {
        let (start, type): (Int, String)
        start = bytes.count
        switch value {
        case .null: return "NULL"
        case .integer(let number):
            withUnsafeBytes(of: number.bigEndian) { bytes += $0 }
            type = "int8"
        case .text(let text):
            // PostgreSQL's text cannot hold a NUL. Nothing that is stored has one, so this only has to match nothing.
            bytes +=
                text.utf8.contains(0)
                ? String(text.unicodeScalars.map { $0 == "\0" ? "\u{FFFD}" : Character($0) }).utf8 : text.utf8
            type = "text"
        case .bytes(let raw):
            bytes += raw
            type = "bytea"
        }
        ranges.append(start..<bytes.count)
        return "$\(ranges.count)::\(type)"
    }
}

extension SQLValue {
    init(binary bytes: UnsafeRawBufferPointer, ofType type: UInt32) {
        func signed(_ range: Range<Int>) -> Int {
            bytes[range].dropFirst().reduce(Int(Int8(truncatingIfNeeded: bytes[range.lowerBound]))) {
                $0 << 8 | Int($1)
            }
        }
        switch type {
        // Booleans, and the three sizes of integer.
        case 16, 20, 21, 23: self = .integer(signed(0..<bytes.count))
        case 17: self = .bytes(Array(bytes))
        // A sum is numeric: the count of its digits, the first one's weight, a sign, a scale, then digits in base 10,000.
        case 1700:
            let digits: [Int] = (0..<max(0, signed(2..<4) + 1)).map {
                $0 < signed(0..<2) ? signed(8 + 2 * $0..<10 + 2 * $0) : 0
            }
            self = .integer(digits.reduce(0) { $0 &* 10_000 &+ $1 } &* (signed(4..<6) == 0 ? 1 : -1))
        default: self = .text(String(decoding: bytes, as: UTF8.self))
        }
    }
}

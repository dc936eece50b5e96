import WhistleKit

/// Markup. Only literals become markup: whatever is interpolated is escaped, for text and for a quoted attribute alike.
struct HTML: ExpressibleByStringInterpolation, Sendable {
    private(set) var bytes: [UInt8] = []

    init(stringLiteral text: StaticString) { append(literal: text) }
    init(stringInterpolation: StringInterpolation) { self = stringInterpolation.html }

    struct StringInterpolation: StringInterpolationProtocol {
        var html: HTML = ""

        init(literalCapacity: Int, interpolationCount: Int) { html.bytes.reserveCapacity(literalCapacity) }

        mutating func appendLiteral(_ text: StaticString) { html.append(literal: text) }
        mutating func appendInterpolation(_ piece: HTML) { html.bytes += piece.bytes }
        mutating func appendInterpolation(_ pieces: [HTML]) { for piece in pieces { appendInterpolation(piece) } }
        mutating func appendInterpolation(_ value: some CustomStringConvertible) {
            html.append(text: value.description)
        }

        mutating func appendInterpolation(if condition: Bool, _ piece: @autoclosure () throws -> HTML) rethrows {
            if condition { appendInterpolation(try piece()) }
        }

        mutating func appendInterpolation<Value>(with value: Value?, _ piece: (Value) -> HTML) {
            if let value { appendInterpolation(piece(value)) }
        }

        /// Someone's words within a line of ours, which their direction of writing must not reorder.
        mutating func appendInterpolation(words text: String) { appendInterpolation("<bdi>\(text)</bdi>" as HTML) }
    }

    private mutating func append(literal text: StaticString) { text.withUTF8Buffer { bytes += $0 } }

    private mutating func append(text: String) {
        for byte in text.utf8 {
            switch Unicode.Scalar(byte) {
            case "&", "<", ">", "\"", "'": bytes += "&#\(byte);".utf8
            default: bytes.append(byte)
            }
        }
    }
}

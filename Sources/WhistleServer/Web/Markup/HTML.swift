import WhistleKit

/// Markup. Only literals become markup: whatever is interpolated is escaped, for text and for a quoted attribute alike.
/// An array literal is its parts in order, without those that are nil.
struct HTML: ExpressibleByStringInterpolation, ExpressibleByArrayLiteral, Sendable {
    private(set) var bytes: [UInt8] = []

    init(stringLiteral text: StaticString) { append(literal: text) }
    init(stringInterpolation: StringInterpolation) { self = stringInterpolation.html }
    init(arrayLiteral parts: HTML?...) { self.init(parts) }

    init(_ parts: [HTML?], separator: HTML = "\n") {
        for case let part? in parts where !part.bytes.isEmpty {
            if !bytes.isEmpty { bytes += separator.bytes }
            bytes += part.bytes
        }
    }

    struct StringInterpolation: StringInterpolationProtocol {
        var html: HTML = ""

        init(literalCapacity: Int, interpolationCount: Int) { html.bytes.reserveCapacity(literalCapacity) }

        mutating func appendLiteral(_ text: StaticString) { html.append(literal: text) }
        mutating func appendInterpolation(_ piece: HTML?) { html.bytes += piece?.bytes ?? [] }
        mutating func appendInterpolation(_ pieces: [HTML]) { for piece in pieces { html.bytes += piece.bytes } }
        mutating func appendInterpolation(_ value: some CustomStringConvertible) {
            html.append(text: value.description)
        }

        /// An attribute with no value, such as `checked`.
        mutating func appendInterpolation(_ name: StaticString, if isSet: Bool) {
            if isSet { appendInterpolation(" \(name)" as HTML) }
        }

        /// An attribute, unless its value is nil or empty.
        mutating func appendInterpolation(_ name: StaticString, is value: String?) {
            if let value, !value.isEmpty { appendInterpolation(" \(name)=\"\(value)\"" as HTML) }
        }

        /// Someone's words within a line of ours, which their direction of writing must not reorder.
        mutating func appendInterpolation(words text: String) { appendInterpolation("<bdi>\(text)</bdi>" as HTML) }

        /// Words for a screen reader alone, such as which row a button belongs to.
        mutating func appendInterpolation(unseen text: String) {
            appendInterpolation("<span class=\"unseen\">\(text)</span>" as HTML)
        }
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

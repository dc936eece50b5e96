import WhistleKit

/// One line for a terminal. Whatever is interpolated is made harmless, so nobody's words can send it a command.
struct Text: ExpressibleByStringInterpolation, Sendable {
    /// The raw value is the SGR code.
    enum Style: String, Sendable {
        case plain = "0"
        case bold = "1"
        case dim = "2"
        case red = "31"
        case green = "32"
        case yellow = "33"
        case cyan = "36"
        case blackOnWhite = "30;107"
    }

    private var spans: [(text: String, style: Style)] = []

    init(stringLiteral text: String) { spans = [(Text.harmless(text), .plain)] }

    init(stringInterpolation: StringInterpolation) { self = stringInterpolation.line }

    struct StringInterpolation: StringInterpolationProtocol {
        var line: Text = ""

        init(literalCapacity: Int, interpolationCount: Int) {}

        mutating func appendLiteral(_ text: String) { appendInterpolation(text) }

        mutating func appendInterpolation(_ value: some CustomStringConvertible, _ style: Style = .plain) {
            line.spans.append((Text.harmless(value.description), style))
        }

        mutating func appendInterpolation(_ text: Text) { line.spans += text.spans }
    }

    var columns: Int { spans.reduce(0) { $0 + $1.text.columns } }

    func rendered(inColour: Bool) -> String {
        spans.map { inColour && $1 != .plain && !$0.isEmpty ? "\u{1B}[\($1.rawValue)m\($0)\u{1B}[0m" : $0 }.joined()
    }

    /// Ends with an ellipsis if it is wider than `width`.
    func cut(to width: Int) -> Text {
        guard columns > width else { return self }
        var result: Text = ""
        var room: Int = width - 1
        for (text, style) in spans {
            let kept: Substring = text.prefix { character in
                room -= character.columns
                return room >= 0
            }
            result.spans.append((String(kept), style))
        }
        return "\(result)…"
    }

    func padded(to width: Int, onLeft: Bool = false) -> Text {
        let padding = String(repeating: " ", count: max(0, width - columns))
        return onLeft ? "\(padding)\(self)" : "\(self)\(padding)"
    }

    private static func harmless(_ text: String) -> String {
        if text.utf8.allSatisfy({ (0x20..<0x7F).contains($0) }) { return text }
        let scalars: [Unicode.Scalar] = text.unicodeScalars.map { scalar in
            guard scalar.steersTerminal else { return scalar }
            return scalar.properties.isWhitespace ? " " : "\u{FFFD}"
        }
        return String(String.UnicodeScalarView(scalars))
    }
}

extension StringProtocol {
    var columns: Int { reduce(0) { $0 + $1.columns } }
}

extension String {
    var quotedForShell: String { "'" + unicodeScalars.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'" }
}

/// A problem's hint, with the command that it suggests kept apart: `"\(command: "whistle list") shows the IDs."`
package struct Advice: Sendable {
    package private(set) var text: String
    /// The first that the text names.
    package private(set) var command: String?

    package init(text: String, command: String?) {
        self.text = text
        self.command = command
    }
}

extension Advice: ExpressibleByStringInterpolation, StringInterpolationProtocol {
    package init(stringLiteral text: String) { self.init(text: text, command: nil) }

    package init(literalCapacity: Int, interpolationCount: Int) { self = "" }

    package init(stringInterpolation: Advice) { self = stringInterpolation }

    package mutating func appendLiteral(_ literal: String) { text += literal }

    package mutating func appendInterpolation(_ value: some CustomStringConvertible) { text += value.description }

    package mutating func appendInterpolation(_ other: Advice) {
        text += other.text
        command = command ?? other.command
    }

    package mutating func appendInterpolation(command: String) {
        appendInterpolation(Advice(text: "`\(command)`", command: command))
    }
}

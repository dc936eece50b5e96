import WhistleKit

/// A parsed command line. The parser has seen to it that every required operand is there.
struct Input: Sendable {
    let command: Command
    let operands: [Argument]
    let values: [String: [Argument]]

    func has(_ option: Option) -> Bool { values[option.name] != nil }

    func texts(_ option: Option) -> [String] { values[option.name, default: []].map(\.text) }

    /// The last one given.
    func text(_ option: Option) -> String? { texts(option).last }

    func path(_ option: Option) -> LocalPath? { values[option.name]?.last?.path }

    /// Reads an option's value. `expected` completes "--name needs …".
    func value<Value>(_ option: Option, expected: String, _ read: (String) -> Value?) throws -> Value? {
        try text(option).map { text in
            guard let value: Value = read(text) else {
                throw Problem(.usage, "--\(option.name) cannot be '\(text)'.", hint: "It needs \(expected).")
            }
            return value
        }
    }

    func count(_ option: Option) throws -> Int? {
        try value(option, expected: "a whole number, 1 or more") { Int($0).flatMap { $0 > 0 ? $0 : nil } }
    }

    /// One of the words that the option declares.
    func choice<Value: OpenSet>(_ option: Option) throws -> Value? {
        try value(option, expected: Spelling.list(option.completion.words)) { text in
            option.completion.words.contains(text.lowercased()) ? Value(rawValue: text.lowercased()) : nil
        }
    }

    /// For an option that is `yes` or `no`.
    func yesOrNo(_ option: Option) throws -> Bool? { try value(option, expected: "yes or no", Bool.init(yesOrNo:)) }

    func forbid(_ first: Option, with second: Option) throws {
        guard has(first), has(second) else { return }
        throw Problem(.usage, "--\(first.name) and --\(second.name) cannot be used together.", hint: "Leave one out.")
    }
}

extension Completion {
    static func oneOf(_ values: [some OpenSet]) -> Completion { .words(values.map(\.rawValue)) }
}

extension Bool {
    init?(yesOrNo text: String) {
        guard let value: Bool = ["yes": true, "on": true, "no": false, "off": false][text.lowercased()] else {
            return nil
        }
        self = value
    }
}

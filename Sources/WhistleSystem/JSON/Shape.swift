import FoundationEssentials

/// The form that a type takes as JSON. It is found from the type's own decoding, so the two cannot disagree.
package indirect enum Shape: Equatable, Sendable {
    package struct Field: Equatable, Sendable {
        package let name: String
        package let shape: Shape

        package init(_ name: String, _ shape: Shape) {
            self.name = name
            self.shape = shape
        }
    }

    case text
    /// Text, with the values that this version knows.
    case choice([String])
    case identifier
    case date
    case integer
    case number
    case flag
    case anything
    case optional(Shape)
    case list(Shape)
    case map(Shape)
    case record(name: String, [Field])

    package var fields: [Field] { if case .record(_, let fields) = self { fields } else { [] } }

    package var required: Shape { if case .optional(let shape) = self { shape } else { self } }

    package var isOptional: Bool { self != required }

    /// Reads a value from a query or a form. Text that does not fit stays text, for `check` to refuse.
    package func value(fromText text: String) -> JSONValue {
        switch required {
        case .text, .choice, .identifier, .date: .text(text)
        default: (try? JSON.decode(from: text)) ?? .text(text)
        }
    }

    /// Refuses a value of another form. An unknown key is refused too: a misspelt "visibility" must not publish.
    package func check(_ value: JSONValue, at path: String = "") throws {
        switch (self, value) {
        case (.anything, _), (.optional, .null), (.flag, .flag), (.integer, .integer), (.number, .integer),
            (.number, .number), (.text, .text), (.choice, .text), (.identifier, .text), (.date, .text):
            return
        case (.optional(let shape), _): try shape.check(value, at: path)
        case (.list(let shape), .list(let items)):
            for (index, item) in items.enumerated() { try shape.check(item, at: "\(path)[\(index)]") }
        case (.map(let shape), .object(let members)):
            for (key, member) in members { try shape.check(member, at: "\(path).\(key)") }
        case (.record, .object(let members)): try check(members, under: path.isEmpty ? "" : path + ".")
        default:
            throw Problem(
                .invalidInput, "\(path.isEmpty ? "The body" : "'\(path)'") is not \(noun).", hint: "Send it as \(noun)."
            )
        }
    }

    private func check(_ members: [String: JSONValue], under prefix: String) throws {
        let names: [String] = fields.map(\.name)
        if let unknown: String = members.keys.filter({ !names.contains($0) }).min() {
            let choices: String = names.isEmpty ? "Leave it out." : "Use \(Spelling.list(names))."
            throw Problem(
                .invalidInput, "'\(prefix)\(unknown)' is not part of this request.",
                hint: Spelling.hint(for: unknown, among: names, otherwise: choices))
        }
        for field in fields where !field.shape.isOptional || members[field.name] != nil {
            guard let member: JSONValue = members[field.name] else {
                throw Problem(
                    .invalidInput, "'\(prefix)\(field.name)' is missing.", hint: "Send it as \(field.shape.noun).")
            }
            try field.shape.check(member, at: prefix + field.name)
        }
    }

    private var noun: String {
        switch required {
        case .integer: "a whole number"
        case .number: "a number"
        case .flag: "true or false"
        case .list: "a JSON list"
        case .map, .record: "a JSON object"
        default: "text"
        }
    }
}

/// Any JSON, for code that reshapes a record without knowing its type.
package enum JSONValue: Hashable, Sendable {
    case null
    case flag(Bool)
    case integer(Int)
    case number(Double)
    case text(String)
    case list([JSONValue])
    case object([String: JSONValue])

    package init(encoding value: some Encodable) throws {
        do { self = try JSON.decode(from: JSON.text(value)) } catch is EncodingError {
            throw Problem(.invalidInput, "A number is infinite, or is not a number.", hint: "Give an ordinary one.")
        }
    }

    package subscript(key: String) -> JSONValue? { members?[key] }

    package var members: [String: JSONValue]? { if case .object(let members) = self { members } else { nil } }

    /// As a query or a form would carry it: text as it is, and anything else as JSON.
    package func plainText() throws -> String { if case .text(let text) = self { text } else { try JSON.text(self) } }

    /// Without the null members of any object, at any depth.
    package var withoutNulls: JSONValue {
        switch self {
        case .list(let items): .list(items.map(\.withoutNulls))
        case .object(let members): .object(members.filter { $0.value != .null }.mapValues(\.withoutNulls))
        default: self
        }
    }
}

extension JSONValue: Codable {
    package init(from decoder: any Decoder) throws {
        let value: any SingleValueDecodingContainer = try decoder.singleValueContainer()
        if value.decodeNil() {
            self = .null
        } else if let members: KeyedDecodingContainer<AnyKey> = try? decoder.container(keyedBy: AnyKey.self) {
            let pairs: [(String, JSONValue)] = try members.allKeys.map {
                ($0.stringValue, try members.decode(JSONValue.self, forKey: $0))
            }
            self = .object(Dictionary(pairs) { first, _ in first })
        } else if (try? decoder.unkeyedContainer()) != nil {
            self = .list(try value.decode([JSONValue].self))
        } else if let text: String = try? value.decode(String.self) {
            self = .text(text)
        } else if let number: Double = try? value.decode(Double.self) {
            self = (try? value.decode(Int.self)).map(JSONValue.integer) ?? .number(number)
        } else {
            self = .flag(try value.decode(Bool.self))
        }
    }

    package func encode(to encoder: any Encoder) throws {
        var value: any SingleValueEncodingContainer = encoder.singleValueContainer()
        switch self {
        case .null: try value.encodeNil()
        case .flag(let flag): try value.encode(flag)
        case .integer(let number): try value.encode(number)
        case .number(let number): try value.encode(number)
        case .text(let text): try value.encode(text)
        case .list(let items): try value.encode(items)
        case .object(let members): try value.encode(members)
        }
    }
}

extension JSONValue: ExpressibleByStringInterpolation, ExpressibleByBooleanLiteral, ExpressibleByArrayLiteral,
    ExpressibleByDictionaryLiteral
{
    package init(stringLiteral text: String) { self = .text(text) }
    package init(booleanLiteral flag: Bool) { self = .flag(flag) }
    package init(arrayLiteral items: JSONValue...) { self = .list(items) }
    package init(dictionaryLiteral members: (String, JSONValue)...) {
        self = .object(Dictionary(members) { _, last in last })
    }
}

/// A key that is not known until the program runs.
package struct AnyKey: CodingKey {
    package let stringValue: String
    package var intValue: Int? { nil }

    package init(stringValue: String) { self.stringValue = stringValue }
    package init?(intValue: Int) { nil }
}

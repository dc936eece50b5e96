import FoundationEssentials

/// JSON as Whistle writes it everywhere: keys in order, and times in UTC to the millisecond.
package enum JSON {
    package static func text(_ value: some Encodable) throws -> String {
        String(decoding: try bytes(value), as: UTF8.self)
    }

    package static func bytes(_ value: some Encodable) throws -> [UInt8] {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        encoder.dateEncodingStrategy = .custom { date, encoder in try date.isoText.encode(to: encoder) }
        return Array(try encoder.encode(value))
    }

    package static func decode<Value: Decodable>(_ type: Value.Type = Value.self, from text: String) throws -> Value {
        try decode(type, from: text.utf8)
    }

    package static func decode<Value: Decodable>(
        _ type: Value.Type = Value.self, from bytes: some Sequence<UInt8>
    ) throws -> Value {
        let decoder = JSONDecoder()
        decoder.dateDecodingStrategy = .custom { decoder in
            let text = try String(from: decoder)
            guard let date: Date = Date(yearFirst: text) else {
                throw Problem(.invalidInput, "'\(text)' is not a date.", hint: "Write it as 2026-03-01T09:30:00Z.")
            }
            return date
        }
        return try decoder.decode(type, from: Data(bytes))
    }
}

/// Synthesised `Codable` conformances in this module pick these overloads, so a record always has all its keys,
/// with `null` for what is absent, where Swift would leave the key out.
extension KeyedEncodingContainer {
    mutating func encodeIfPresent<Value: Encodable>(_ value: Value?, forKey key: Key) throws {
        if let value { try encode(value, forKey: key) } else { try encodeNil(forKey: key) }
    }

    mutating func encodeIfPresent(_ value: String?, forKey key: Key) throws {
        if let value { try encode(value, forKey: key) } else { try encodeNil(forKey: key) }
    }

    mutating func encodeIfPresent(_ value: Int?, forKey key: Key) throws {
        if let value { try encode(value, forKey: key) } else { try encodeNil(forKey: key) }
    }
}

/// These too. They write the same text as the general ones would, without an encoder for each value.
extension KeyedEncodingContainer {
    mutating func encode(_ value: some OpenSet, forKey key: Key) throws { try encode(value.rawValue, forKey: key) }

    mutating func encode<Record>(_ value: RecordID<Record>, forKey key: Key) throws {
        try encode(value.rawValue, forKey: key)
    }
}

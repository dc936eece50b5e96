/// The place for one value in a `JSONWriter`'s output.
struct JSONSlot: Encoder, SingleValueEncodingContainer {
    let writer: JSONWriter
    let depth: Int

    var codingPath: [any CodingKey] { [] }
    var userInfo: [CodingUserInfoKey: Any] { [:] }

    func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        writer.open("{", at: depth)
        return KeyedEncodingContainer(Members(slot: self))
    }

    func unkeyedContainer() -> any UnkeyedEncodingContainer {
        writer.open("[", at: depth)
        return Items(slot: self)
    }

    func singleValueContainer() -> any SingleValueEncodingContainer { self }

    func encodeNil() { writer.write(raw: "null") }
    func encode(_ value: Bool) { writer.write(raw: value ? "true" : "false") }
    func encode(_ value: String) { writer.write(text: value) }
    func encode(_ value: Int) { writer.write(raw: String(value)) }
    func encode(_ value: Double) { writer.write(number: value) }
    func encode(_ value: Float) { writer.write(number: value) }
    func encode(_ value: some Encodable & FixedWidthInteger) { writer.write(raw: String(value)) }
    func encode(_ value: some Encodable) throws { try writer.write(value) }

    /// The place for the next value in this one.
    fileprivate func next(_ key: String? = nil) -> JSONSlot {
        writer.beginItem(in: depth, key: key)
        return JSONSlot(writer: writer, depth: depth + 1)
    }
}

private struct Members<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let slot: JSONSlot

    var codingPath: [any CodingKey] { [] }

    func encodeNil(forKey key: Key) { slot.next(key.stringValue).encodeNil() }
    func encode(_ value: String, forKey key: Key) { slot.next(key.stringValue).encode(value) }
    func encode(_ value: Int, forKey key: Key) { slot.next(key.stringValue).encode(value) }
    func encode(_ value: some Encodable, forKey key: Key) throws { try slot.next(key.stringValue).encode(value) }

    func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
        slot.next(key.stringValue).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
        slot.next(key.stringValue).unkeyedContainer()
    }

    func superEncoder() -> any Encoder { slot.next("super") }
    func superEncoder(forKey key: Key) -> any Encoder { slot.next(key.stringValue) }
}

private struct Items: UnkeyedEncodingContainer {
    let slot: JSONSlot
    var count: Int = 0

    var codingPath: [any CodingKey] { [] }

    mutating func encodeNil() { next().encodeNil() }
    mutating func encode(_ value: some Encodable) throws { try next().encode(value) }

    mutating func nestedContainer<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        next().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { next().unkeyedContainer() }
    mutating func superEncoder() -> any Encoder { next() }

    private mutating func next() -> JSONSlot {
        count += 1
        return slot.next()
    }
}

import FoundationEssentials

/// A type whose decoding is its own, and so cannot be probed.
package protocol Shaped {
    static var shape: Shape { get throws }
    /// Any valid value.
    static var specimen: Self { get }
}

/// An open set that can say which values this version knows.
package protocol ListedSet: OpenSet {
    static var all: [Self] { get }
}

/// A record with fields that take more values than their types list.
package protocol WithWiderChoices {
    static var choices: [String: [String]] { get }
}

extension Shape {
    package init<Value: Decodable>(of type: Value.Type) throws { self = try probe(type).shape }
}

/// Decodes a value from nothing, and notes what it asks for.
private func probe<Value: Decodable>(_ type: Value.Type) throws -> (shape: Shape, specimen: Value) {
    if let shaped = type as? any Shaped.Type, let specimen: Value = shaped.specimen as? Value {
        return (try shaped.shape, specimen)
    }
    if let set = type as? any OpenSet.Type, let specimen: Value = set.init(rawValue: "") as? Value {
        let names: [String]? = (type as? any ListedSet.Type)?.all.map(\.description)
        return (names.map(Shape.choice) ?? .text, specimen)
    }
    let recorder = Recorder(choices: (type as? any WithWiderChoices.Type)?.choices ?? [:])
    let specimen = try Value(from: recorder)
    // "WhistleKit.Page<WhistleKit.Whistle>" is PageWhistle.
    let words: [Substring] = String(reflecting: type).split { "<>, ".contains($0) }.flatMap {
        $0.split(separator: ".").dropFirst()
    }
    return (.record(name: words.joined(), recorder.fields), specimen)
}

private let unsupported: Problem = Problem(.system, "A type's shape cannot be probed.", hint: "Make it `Shaped`.")

private final class Recorder: Decoder {
    let choices: [String: [String]]
    var fields: [Shape.Field] = []
    /// Asking whether a key is null is how `decodeIfPresent` shows itself.
    var optionalKeys: Set<String> = []

    init(choices: [String: [String]]) { self.choices = choices }

    var codingPath: [any CodingKey] { [] }
    var userInfo: [CodingUserInfoKey: Any] { [:] }

    func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> {
        KeyedDecodingContainer(Keys(recorder: self))
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer { throw unsupported }
    func singleValueContainer() throws -> any SingleValueDecodingContainer { throw unsupported }
}

private struct Keys<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let recorder: Recorder

    var codingPath: [any CodingKey] { [] }
    var allKeys: [Key] { [] }

    func contains(_ key: Key) -> Bool { true }

    func decodeNil(forKey key: Key) -> Bool {
        recorder.optionalKeys.insert(key.stringValue)
        return false
    }

    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
        let (probed, specimen): (Shape, Value) = try probe(type)
        let shape: Shape = recorder.choices[key.stringValue].map(Shape.choice) ?? probed
        let isOptional: Bool = recorder.optionalKeys.contains(key.stringValue)
        recorder.fields.append(Shape.Field(key.stringValue, isOptional ? .optional(shape) : shape))
        return specimen
    }

    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) throws -> KeyedDecodingContainer<Inner> {
        throw unsupported
    }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer { throw unsupported }
    func superDecoder() throws -> any Decoder { throw unsupported }
    func superDecoder(forKey key: Key) throws -> any Decoder { throw unsupported }
}

import Glibc
import WhistleKit

/// A record's JSON object with more keys.
struct JSONWithExtraKeys: Encodable {
    private let base: (any Encodable)?
    private let extras: KeyValuePairs<String, any Encodable>

    init(_ base: (any Encodable)? = nil, _ extras: KeyValuePairs<String, any Encodable>) {
        self.base = base
        self.extras = extras
    }

    func encode(to encoder: any Encoder) throws {
        try base?.encode(to: encoder)
        var container: KeyedEncodingContainer<AnyKey> = encoder.container(keyedBy: AnyKey.self)
        for (key, value) in extras { try container.encode(value, forKey: AnyKey(stringValue: key)) }
    }
}

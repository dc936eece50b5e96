/// The ID of a record: twelve random characters of Crockford's base 32. A whistle's ID and a suggestion's cannot be mixed up.
public struct RecordID<Record>: RawRepresentable, Hashable, Codable, Sendable, CustomStringConvertible {
    /// In lower case.
    public let rawValue: String

    /// Reads a whole ID in any case, taking `i` and `l` for 1 and `o` for 0.
    public init?(rawValue: String) {
        guard let text: String = IDText.normalised(rawValue), text.utf8.count == IDText.length else { return nil }
        self.rawValue = text
    }

    public init(from decoder: any Decoder) throws {
        let text = try String(from: decoder)
        guard let id: RecordID = RecordID(rawValue: text) else {
            throw Problem(.notFound, "'\(text.prefix(40))' is not an ID.", hint: "Give all twelve characters of it.")
        }
        self = id
    }

    init() { self.init(bytes: .random(count: IDText.length)) }

    /// The same ID for the same text, in every library.
    init(derivedFrom text: String) throws { self.init(bytes: [UInt8](hex: try Digest.of(text)) ?? []) }

    private init(bytes: [UInt8]) {
        rawValue = String(decoding: bytes.prefix(IDText.length).map { IDText.digits[Int($0) % 32] }, as: UTF8.self)
    }

    public var description: String { rawValue }
}

extension RecordID: SQLConvertible {}

extension RecordID: Shaped {
    package static var shape: Shape { .identifier }
    package static var specimen: RecordID { RecordID() }
}

private enum IDText {
    static let length: Int = 12
    static let digits: [UInt8] = Array("0123456789abcdefghjkmnpqrstvwxyz".utf8)

    private static let digitBits: UInt128 = digits.reduce(0) { $0 | 1 << $1 }

    private static func isDigit(_ byte: UInt8) -> Bool { digitBits >> byte & 1 == 1 }

    static func normalised(_ typed: String) -> String? {
        guard (1...length).contains(typed.utf8.count) else { return nil }
        if typed.utf8.allSatisfy(isDigit) { return typed }
        let lookalikes: [Character: Character] = ["i": "1", "l": "1", "o": "0"]
        let text = String(typed.lowercased().map { lookalikes[$0] ?? $0 })
        return text.utf8.allSatisfy(isDigit) ? text : nil
    }
}

extension RecordID {
    package static func couldStart(with typed: String) -> Bool { IDText.normalised(typed) != nil }

    /// Whether this ID starts with what someone typed.
    package func starts(with typed: String) -> Bool { IDText.normalised(typed).map(rawValue.hasPrefix) ?? false }

    /// The one ID in `column` that starts with `typed`, among the rows of `source` (a FROM and a WHERE clause).
    /// Nil when there is none.
    static func resolve(_ typed: String, column: SQL, in source: SQL, transaction: any Transaction) throws -> RecordID?
    {
        if let whole: RecordID = RecordID(rawValue: typed) { return whole }
        guard let prefix: String = IDText.normalised(typed) else { return nil }
        let found: [RecordID] = try transaction.values(
            "SELECT DISTINCT \(column) \(source) AND \(column) >= \(prefix) AND \(column) < \(prefix + "~") ORDER BY \(column) LIMIT 5"
        )
        guard found.count <= 1 else {
            throw Problem(
                .ambiguous,
                "More than one ID starts with '\(typed)': \(found.map(\.rawValue).joined(separator: ", ")).",
                hint: "Type more of it.")
        }
        return found.first
    }
}

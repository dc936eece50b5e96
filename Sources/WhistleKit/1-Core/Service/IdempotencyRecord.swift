import FoundationEssentials

/// Makes a write safe to send twice. Its response is saved in the same transaction, encrypted under its key, of which
/// only a hash is kept. So a repeat gets the first reply, while the library holds no readable copy of what is deleted.
struct IdempotencyRecord {
    let key: String
    /// Tells a repeat from another request under the same key.
    let fingerprint: String

    /// A response holds copies of records, so it goes after this long. The key stays, and still stops a repeat.
    static let responseSeconds: Double = 7 * 86400

    init(key: String, for request: some Encodable, bytes: AssetID? = nil) throws {
        guard (1...200).contains(key.utf8.count), key.utf8.allSatisfy({ $0 >= 0x20 && $0 < 0x7F }) else {
            throw Problem(
                .invalidInput, "The idempotency key is not 1 to 200 ASCII characters.", hint: "Use a random UUID.")
        }
        self.key = key
        // Without nulls, so that a later version's new options do not change it.
        let body: String = try JSON.text(JSONValue(encoding: request).withoutNulls)
        fingerprint = try Digest.of("\(type(of: request)) \(body) \(bytes?.rawValue ?? "")")
    }

    /// Starts a stored key's hash. No key does, and earlier versions stored the key itself.
    static let hashMark: String = "№"

    static func storedName(of key: String) throws -> String { hashMark + (try Digest.of(key)) }

    static func forgetResponses(where condition: SQL, in transaction: any Transaction) throws {
        try transaction.execute("UPDATE receipt SET response = NULL WHERE response IS NOT NULL AND \(condition)")
    }
}

extension Context {
    /// Does the work and saves its response, unless there is one from before.
    func once<Response: Codable>(_ idempotency: IdempotencyRecord?, _ work: () throws -> Response) throws -> Response {
        guard let idempotency else { return try work() }
        if let earlier: Response = try response(to: idempotency) { return earlier }
        let response: Response = try work()
        try transaction.execute(
            .insert(
                into: "receipt",
                [
                    "person": access.author(), "request_key": IdempotencyRecord.storedName(of: idempotency.key),
                    "fingerprint": idempotency.fingerprint,
                    "response": Data(KeyedBox(secret: idempotency.key).seal(JSON.bytes(response)))
                        .base64EncodedString(),
                    "created_at": now,
                ]))
        return response
    }

    /// Nil when the key is new.
    func response<Response: Codable>(to idempotency: IdempotencyRecord) throws -> Response? {
        guard let row: Row = try receiptRow(key: idempotency.key) else { return nil }
        guard try row["fingerprint"] == idempotency.fingerprint else {
            throw Problem(
                .keyReused, "The idempotency key has been used for another request.",
                hint: "Use a new key for each request, and the same one only to repeat it.")
        }
        var text: String? = try row["response"]
        if try row["request_key"] != idempotency.key, let sealed: Data = text.flatMap({ Data(base64Encoded: $0) }) {
            text = try KeyedBox(secret: idempotency.key).open(Array(sealed)).map { String(decoding: $0, as: UTF8.self) }
        }
        // One that an earlier version saved may lack a field, and is then as good as gone.
        guard let saved: StoredJSON<Response> = StoredJSON(sqlValue: text.sqlValue) else {
            throw Problem(
                .alreadyDone, "This was already done, on \((try row["created_at"] as Date).isoText.prefix(10)).",
                hint: "It was not done again.")
        }
        return saved.value
    }

    func receiptRow(key: String) throws -> Row? {
        // A key that could pass for a hash is refused before it is used.
        if key.hasPrefix(IdempotencyRecord.hashMark) { return nil }
        return try transaction.rows(
            "SELECT * FROM receipt WHERE person = \(access.caller) AND request_key IN (\(IdempotencyRecord.storedName(of: key)), \(key))"
        ).first
    }
}

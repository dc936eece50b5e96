/// Gives the caller's salt, which is made on first use. With one salt, one derivation opens all of their whistles.
package struct PrepareSealing: Request {
    package struct Response: Codable, Hashable, Sendable {
        /// In hex.
        package let salt: String
        /// The envelope of their oldest sealed whistle, to try a passphrase on; nil when they have none.
        package let envelope: String?
    }

    package init() {}
}

extension PrepareSealing: WriteOperation {
    func run(in context: Context) throws -> Response {
        try context.adoptSalt(.random(count: SealKey.saltLength))
        let salt: [UInt8] =
            try context.transaction.value("SELECT salt FROM person WHERE seq = \(context.access.caller)") ?? []
        return Response(
            salt: salt.hex,
            envelope: try context.transaction.value(
                "SELECT envelope FROM whistle w WHERE \(context.access.owns) AND envelope IS NOT NULL ORDER BY seq LIMIT 1"
            ))
    }
}

extension Context {
    /// It becomes the caller's if they have none, as when their first sealed whistle comes from an export.
    func adoptSalt(_ salt: [UInt8]) throws {
        try transaction.execute("UPDATE person SET salt = \(salt) WHERE seq = \(access.author()) AND salt IS NULL")
    }
}

import FoundationEssentials
import WhistleStorage
import WhistleSystem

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

extension WhistleDetails {
    /// A library keeps nothing of a sealed whistle's in the clear, whatever a client sends.
    func checkSeal() throws {
        guard let envelope else { return }
        do { _ = try Envelope(envelope, name: "the whistle") } catch {
            throw Problem(
                .invalidInput, "The envelope is not one that this version of Whistle knows.",
                hint: "Seal it with the command line.")
        }
        guard visibility == .private else {
            throw Problem.sealed(to: channel == nil ? "be \(visibility)" : "be in a channel")
        }
        guard title == nil, comment == nil, fields.isEmpty, recordedAt == nil else {
            throw Problem(
                .sealed, "A sealed whistle's title, comment, fields and date are under its seal.",
                hint: "Edit it on the command line, with the passphrase.")
        }
    }
}

extension StoredWhistle {
    /// `action` completes "A sealed whistle cannot …".
    func requireUnsealed(to action: String) throws {
        if record.sealed { throw Problem.sealed(to: action) }
    }
}

extension Problem {
    static func sealed(to action: String) -> Problem {
        Problem(
            .sealed, "A sealed whistle cannot \(action).",
            hint: "Download it with the passphrase, and upload that unsealed.")
    }

    package static func needsPassphrase(_ id: Whistle.ID) -> Problem {
        Problem(
            .sealed, "Whistle \(id) is sealed.",
            hint: "Open it on the command line: type its passphrase there, or set WHISTLE_PASSPHRASE.")
    }
}

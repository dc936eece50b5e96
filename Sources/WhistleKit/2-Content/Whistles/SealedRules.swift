import FoundationEssentials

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
        guard self == WhistleDetails(genre: genre, visibility: visibility, envelope: envelope) else {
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

import Glibc
import WhistleKit

/// `WHISTLE_PASSPHRASE`, which is kept from the players, decoders and commands that this process starts.
enum Passphrase {
    fileprivate static let fromEnvironment: Locked<String?> = Locked(nil)

    static var isSet: Bool { fromEnvironment.withLock { $0 != nil } }

    /// Call before any other thread can be reading the environment.
    static func takeFromEnvironment() {
        fromEnvironment.withLock { $0 = environmentVariable("WHISTLE_PASSPHRASE") }
        unsetenv("WHISTLE_PASSPHRASE")
    }
}

extension Session {
    /// Under the variable's passphrase, or one typed in reply to the question. Nil when there is neither.
    func vault(for library: any WhistleService, asking question: Text?) async throws -> Vault? {
        let passphrase: String? =
            if let set: String = Passphrase.fromEnvironment.withLock({ $0 }) { set } else {
                try await askUnseen(question)
            }
        return passphrase.map { Vault(library, passphrase: $0) }
    }

    /// The whistle, opened if it is sealed, and what opened it.
    func unsealed(_ whistle: Whistle, in library: any WhistleService) async throws -> (whistle: Whistle, vault: Vault?)
    {
        guard whistle.sealed else { return (whistle, nil) }
        guard let vault: Vault = try await vault(for: library, asking: "Passphrase:") else {
            throw Problem.needsPassphrase(whistle.id)
        }
        return (try await vault.open(whistle), vault)
    }

    /// A first passphrase is typed twice. A later one is tried on an earlier whistle.
    func vaultForSealing(in library: any WhistleService) async throws -> Vault {
        if let vault: Vault = try await vault(for: library, asking: nil) { return vault }
        guard let passphrase: String = try await askUnseen("Passphrase:") else { throw Problem.noPassphrase }
        let vault = Vault(library, passphrase: passphrase)
        guard try await vault.isNew else { return vault }
        try vault.checkStrength()
        console.explain("If you lose this passphrase, nobody can open what it seals.")
        guard try await askUnseen("Again:") == passphrase else {
            throw Problem(.invalidInput, "The two passphrases differ.", hint: "Nothing was sealed. Try again.")
        }
        return vault
    }

    /// On the terminal, since standard input may be carrying a recording or IDs.
    private func askUnseen(_ question: Text?) async throws -> String? {
        guard let question, !console.printsJSON, let keyboard: Keyboard = try Keyboard.terminal() else { return nil }
        return try await Interruption.cancelling { [console] in try await keyboard.askUnseen(question, on: console) }?
            .nonEmpty
    }
}

extension Problem {
    static let noPassphrase: Problem = Problem(
        .sealed, "This needs a passphrase.", hint: "Type it on a terminal, or set WHISTLE_PASSPHRASE.")
}

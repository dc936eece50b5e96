/// Gets the caller's own account.
public struct WhoAmI: Request {
    public typealias Response = Account

    public init() {}
}

extension WhoAmI: ReadOperation {
    func run(in context: Context) throws -> Account {
        guard context.access.person != nil || !context.access.isHost else {
            throw Problem(.notFound, "This library does not know you yet.", hint: "It will once you add something.")
        }
        return try context.account(of: context.access.author())
    }
}

/// Sets the caller's password. Replacing one needs the old one, and revokes their other logins.
public struct SetPassword: Request {
    public typealias Response = Account
    public let password: String

    /// The one that it replaces, if there is one.
    public var current: String?

    /// Takes the new password, of at least 8 characters.
    public init(_ password: String) { self.password = password }

    public init(_ password: String, replacing current: String?) {
        self.password = password
        self.current = current
    }
}

extension SetPassword: SecretOperation {
    func perform(in library: Library) throws -> Account {
        /// The host can be anyone, and so has nothing to prove.
        func hashToMatch(in context: Context) throws -> String? {
            context.access.isHost
                ? nil
                : try context.transaction.value(
                    "SELECT password_hash FROM person WHERE seq = \(context.access.author())")
        }
        let refusal = Problem(
            .forbidden,
            current == nil ? "Changing a password needs the current one." : "That is not your current password.",
            hint: "Nothing was changed. If you have forgotten it, ask an administrator for a recovery link.")
        let old: String? = try library.read(hashToMatch)
        if let old, !PasswordHash.matches(current ?? "", hash: old) { throw refusal }
        let hash: String = try SetPassword.hash(password)
        return try library.write { context in
            let person: Int = try context.access.author()
            guard try hashToMatch(in: context) == old else { throw refusal }
            if try context.account(of: person).hasPassword {
                try context.credentials.revokeAll(of: person, except: context.access.token)
            }
            try context.transaction.execute(
                "UPDATE person SET password_hash = \(hash), is_removed = 0 WHERE seq = \(person)")
            return try context.account(of: person)
        }
    }

    static func hash(_ password: String) throws -> String {
        guard password.utf8.count <= 4096, password.count >= 8 else {
            throw Problem(
                .invalidInput, "A password needs at least 8 characters, and at most 4,096 bytes.",
                hint: "A few unrelated words make a good one.")
        }
        return try PasswordHash.make(password)
    }
}

/// Changes the caller's name. The old one stays theirs, so that nobody can pass for them.
public struct Rename: Request {
    public typealias Response = Account
    public let name: String

    public init(to name: String) { self.name = name }
}

extension Rename: WriteOperation {
    func run(in context: Context) throws -> Account {
        let person: Int = try context.access.author()
        try context.rename(person, to: name)
        return try context.account(of: person)
    }
}

/// Gets the caller's own account.
public struct WhoAmI: Request {
    public typealias Response = Account

    /// Makes the request, which has no options.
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

/// Sets the caller's password. Replacing one revokes their other logins.
public struct SetPassword: Request {
    public typealias Response = Account
    public let password: String

    /// Takes the new password, of at least 8 characters.
    public init(_ password: String) { self.password = password }
}

extension SetPassword: SecretOperation {
    func perform(in library: Library) throws -> Account {
        try library.read { if !$0.access.isHost { _ = try $0.access.author() } }
        let hash: String = try SetPassword.hash(password)
        return try library.write { context in
            let person: Int = try context.access.author()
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

    /// Takes the new name.
    public init(to name: String) { self.name = name }
}

extension Rename: WriteOperation {
    func run(in context: Context) throws -> Account {
        let person: Int = try context.access.author()
        try context.rename(person, to: name)
        return try context.account(of: person)
    }
}

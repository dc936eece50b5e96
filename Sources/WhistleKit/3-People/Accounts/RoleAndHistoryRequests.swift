/// Makes someone a member, a moderator or an administrator. For administrators.
public struct SetRole: Request {
    public typealias Response = Account

    public let name: String
    public let role: Role

    public init(of name: String, to role: Role) {
        self.name = name
        self.role = role
    }
}

extension SetRole: WriteOperation {
    func run(in context: Context) throws -> Account {
        try context.access.requireAdministrator(to: "change roles")
        try role.require(among: Role.all, called: "role")
        let person: Int = try context.people.require(name)
        let account: Account = try context.account(of: person)
        if account.role == role { return account }
        guard !account.isBanned || role == .member else {
            throw Problem(.invalidInput, "\(account.name) is banned.", hint: "Lift the ban first.")
        }
        if account.role == .admin { try context.people.requireAnotherAdministrator(than: person) }
        try context.transaction.execute("UPDATE person SET role = \(role) WHERE seq = \(person)")
        // A recovery link is only as good as its maker's role.
        try context.transaction.execute("DELETE FROM credential WHERE made_by = \(person)")
        if role != .admin { try context.credentials.endInvitations(by: person) }
        try context.log(.changedRole, about: person, reason: role.rawValue)
        return try context.account(of: person)
    }
}

/// Frees the room that a person's earlier revisions and saved replies take. For themselves and administrators.
public struct DropHistory: Request {
    public typealias Response = Account
    public let name: String

    public init(of name: String) { self.name = name }
}

extension DropHistory: WriteOperation {
    func run(in context: Context) throws -> Account {
        let person: Int = try context.selfOrAnyoneForAdministrators(name, to: "drop someone else's history")
        try context.quota.dropHistory(of: person)
        if context.access.isAdministrator { try context.quota.restartCountOfChanges(of: person) }
        try context.transaction.noteDeletedWords()
        return try context.account(of: person)
    }
}

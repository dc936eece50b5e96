/// Makes an account for someone, whatever the sign-up policy. For administrators.
public struct AddUser: Request {
    public typealias Response = Login
    public var name: String
    /// A member when nil.
    public var role: Role?

    /// With no role, it is a member's.
    public init(_ name: String, role: Role? = nil) {
        self.name = name
        self.role = role
    }
}

extension AddUser: SecretOperation {
    func perform(in library: Library) throws -> Login {
        try library.write { context in
            try context.access.requireAdministrator(to: "add people")
            try role?.require(among: Role.all, called: "role")
            return try context.logIn(context.people.add(name, role: role ?? .member))
        }
    }
}

/// Lists everyone whom the library knows, by name. For administrators.
public struct ListUsers: PagedRequest {
    public typealias Item = Account
    public typealias Response = Page<Account>
    public var limit: Int?
    public var after: String?

    public init(limit: Int? = nil) { self.limit = limit }
}

extension ListUsers: ReadOperation {
    func run(in context: Context) throws -> Page<Account> {
        try context.access.requireAdministrator(to: "list people")
        return try Keyset(name: "name", key: "p.name_key", tiebreak: "p.seq", isDescending: false).page(
            for: self, columns: Account.columns, from: Quota.tables, where: ["1 = 1"], in: context
        ) { try Account($0, policy: context.policy()) }
    }
}

/// Closes an account: its logins, password, follows and inbox go. Its whistles, guesses and name stay, and a new
/// token or link from the host opens it again. For administrators.
public struct RemoveUser: Request {
    public typealias Response = Account
    public let name: String

    public init(_ name: String) { self.name = name }
}

extension RemoveUser: WriteOperation {
    func run(in context: Context) throws -> Account {
        try context.access.requireAdministrator(to: "remove people")
        let person: Int = try context.people.require(name)
        guard !context.access.isPerson(person) else {
            throw Problem(.invalidInput, "You cannot remove yourself.", hint: "Ask another administrator.")
        }
        for channel: Int in try context.transaction.values("SELECT seq FROM channel WHERE owner = \(person)") {
            _ = try context.channelTable.passOn(channel, from: person)
        }
        let statements: [SQL] = [
            "DELETE FROM credential WHERE \(person) IN (person, made_by)",
            "DELETE FROM follow WHERE follower = \(person)",
            "DELETE FROM notice WHERE person = \(person)",
            "UPDATE person SET is_removed = 1, password_hash = NULL, follows_everything = NULL WHERE seq = \(person)",
        ]
        for statement in statements { try context.transaction.execute(statement) }
        return try context.account(of: person)
    }
}

/// Makes another token. The host can for anyone, and others only for themselves.
public struct IssueToken: Request {
    public typealias Response = Login
    public let name: String

    public init(for name: String) { self.name = name }
}

extension IssueToken: SecretOperation {
    func perform(in library: Library) throws -> Login { try library.write { try $0.logIn($0.personToAdmit(name)) } }
}

/// Makes a link that logs in once, within three days. The host can for anyone, and others only for themselves.
public struct IssueLoginLink: Request {
    public typealias Response = OneTimeCode
    public let name: String
    /// For an account that someone else has got into: also ends its other logins and links, and removes its password.
    /// Only the host can do that.
    public var reset: Bool?

    public init(for name: String) { self.name = name }
}

extension IssueLoginLink: SecretOperation {
    func perform(in library: Library) throws -> OneTimeCode {
        try library.write { context in
            let person: Int = try context.personToAdmit(name)
            if reset == true {
                try context.requireHostToRemovePassword(of: person)
                try context.credentials.endEveryWayIn(for: person, except: context.access.token)
            }
            let (code, expiry) = try context.credentials.issue(.link, for: person)
            return OneTimeCode(code: code, path: "/login?code=\(code)", expiresAt: expiry)
        }
    }
}

/// Logs a person out everywhere. For themselves and administrators.
public struct RevokeTokens: Request {
    public typealias Response = Revocation
    public let name: String

    public init(of name: String) { self.name = name }
}

extension RevokeTokens: SecretOperation {
    func perform(in library: Library) throws -> Revocation {
        try library.write { context in
            let person: Int = try context.selfOrAnyoneForAdministrators(name, to: "revoke someone else's logins")
            return Revocation(revoked: try context.credentials.revokeAll(of: person))
        }
    }
}

extension Context {
    /// The right is checked first here and below, so that a refusal does not tell whether the name is anyone's.
    fileprivate func personToAdmit(_ name: String) throws -> Int {
        try access.requireMayBecome(people.find(name))
        try requireNoRecentRecovery()
        return try people.require(name)
    }

    /// `action` completes "Only an administrator can …".
    func selfOrAnyoneForAdministrators(_ name: String, to action: String) throws -> Int {
        if try !access.isPerson(people.find(name)) { try access.requireAdministrator(to: action) }
        return try people.require(name)
    }
}

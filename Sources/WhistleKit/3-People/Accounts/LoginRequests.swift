/// Makes an account. A name is enough, and `SetPassword` can add a password later.
public struct SignUp: Request {
    public typealias Response = Login
    public var name: String
    public var password: String?
    /// An invitation's code, where sign-up needs one.
    public var invitation: String?
    /// A random secret of 32 characters or more. If the reply is lost, sending it again gives the same login.
    public var attempt: String?

    /// `invitation` is the code from an invitation's link.
    public init(_ name: String, password: String? = nil, invitation: String? = nil) {
        self.name = name
        self.password = password
        self.invitation = invitation
    }
}

extension SignUp: SecretOperation {
    func perform(in library: Library) throws -> Login {
        let policy: SignUpPolicy = try library.acting(withToken: nil).read { try $0.policy().signUp }
        guard policy == .open || (policy == .invite && invitation != nil) else {
            throw policy == .invite
                ? Problem(.forbidden, "Signing up here needs an invitation.", hint: "Ask the host for one.")
                : Problem(.forbidden, "Sign-up is closed here.", hint: "Ask the host for an account.")
        }
        let hash: String? = try password.map(SetPassword.hash)
        return try library.writeUnsigned { context in
            try context.logIn(attempt: attempt, at: name.trimmed.folded) {
                // First, so that someone with no invitation learns no names.
                let invited: Row? =
                    try policy == .invite
                    ? context.invitation(invitation ?? "") : invitation.flatMap(context.findInvitation)
                let person: Int = try context.people.add(name, role: .member)
                try context.transaction.execute("UPDATE person SET password_hash = \(hash) WHERE seq = \(person)")
                if let invited {
                    try context.useUp(invited)
                    try context.joinChannel(of: invited, as: person)
                }
                return person
            }
        }
    }
}

/// Exchanges a name and a password for a token.
public struct LogIn: Request {
    public typealias Response = Login
    public var name: String
    public var password: String

    public init(_ name: String, password: String) {
        self.name = name
        self.password = password
    }
}

extension LogIn: SecretOperation {
    func perform(in library: Library) throws -> Login {
        func stored(in context: Context) throws -> String? {
            try context.transaction.value("SELECT password_hash FROM person WHERE seq = \(context.people.find(name))")
        }
        let refusal = Problem(
            .unauthenticated, "The name or the password is wrong, or that account has no password.",
            hint: "Try again, or ask an administrator for a recovery link.")
        guard let hash: String = try library.acting(withToken: nil).read(stored),
            PasswordHash.matches(password, hash: hash)
        else { throw refusal }
        return try library.writeUnsigned { context in
            // It may have been changed while the old one was being checked.
            guard try stored(in: context) == hash else { throw refusal }
            return try context.logIn(context.people.require(name))
        }
    }
}

/// Logs in with the code from `IssueLoginLink`, which then stops working.
public struct UseLoginLink: Request {
    public typealias Response = Login
    public let code: String
    /// As in `SignUp`.
    public var attempt: String?

    public init(code: String) { self.code = code }
}

extension UseLoginLink: SecretOperation {
    func perform(in library: Library) throws -> Login {
        try library.writeUnsigned { context in
            try context.logIn(attempt: attempt, at: code) {
                let (person, maker): (Int, Int?) = try context.credentials.redeem(link: code)
                if let maker { try context.recover(person, by: maker) }
                return person
            }
        }
    }
}

/// Revokes the token that it is sent with, or all of the caller's.
public struct LogOut: Request {
    public typealias Response = Revocation
    public var everywhere: Bool?

    /// Ends this login, or with `everywhere` all of the caller's.
    public init(everywhere: Bool = false) { self.everywhere = everywhere }
}

extension LogOut: SecretOperation {
    func perform(in library: Library) throws -> Revocation {
        try library.write(evenIfBanned: true) { context in
            Revocation(
                revoked: try everywhere == true
                    ? context.credentials.revokeAll(of: context.access.author())
                    : context.transaction.execute("DELETE FROM credential WHERE seq = \(context.access.token)"))
        }
    }
}

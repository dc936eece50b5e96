import FoundationEssentials

extension Context {
    func account(of person: Int) throws -> Account {
        guard
            let row: Row = try transaction.rows(
                "SELECT \(Account.columns) FROM \(Quota.tables) WHERE p.seq = \(person)"
            ).first
        else { throw Problem(.notFound, "The account is gone.", hint: "Sign up again.") }
        var account = try Account(row, policy: policy())
        account.recoveries = try recoveries(of: person)
        return account
    }

    func logIn(_ person: Int, token: String? = nil) throws -> Login {
        try transaction.execute("UPDATE person SET is_removed = 0, active_at = \(now) WHERE seq = \(person)")
        let account: Account = try account(of: person)
        return Login(
            name: account.name, role: account.role,
            token: try credentials.issue(.token, for: person, secret: token).secret)
    }

    /// For a way in that works only once. The token is derived from the client's secret, so a repeat can be given the
    /// same one though it was never stored. `goal` keeps one secret from giving two people one token.
    func logIn(attempt: String?, at goal: String, admit: () throws -> Int) throws -> Login {
        guard let attempt else { return try logIn(admit()) }
        guard attempt.count >= 32 else {
            throw Problem(
                .invalidInput, "The attempt is too short to be a secret.", hint: "Use 32 random characters or more.")
        }
        let token: String = "wt_" + (try Digest.of("\(attempt) \(goal)").prefix(40))
        guard let person: Int = try credentials.holder(of: token)?.person else {
            return try logIn(admit(), token: token)
        }
        let account: Account = try account(of: person)
        return Login(name: account.name, role: account.role, token: token)
    }
}

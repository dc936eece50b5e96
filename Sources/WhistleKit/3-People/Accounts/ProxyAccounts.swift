/// Accounts for the people whom a site's proxy logs in.
extension Library {
    /// The same library, as the person whom the proxy names. The first time, that name is tied to an account for good,
    /// so that a later change of anyone's nickname cannot put one person in another's account.
    package func acting(forProxied name: String) throws -> Library {
        let isTied: SQL = "SELECT 1 FROM person WHERE proxy_name = \(name)"
        if try !database.read({ try $0.exists(isTied) }) {
            try writeUnsigned { context in
                if try context.transaction.exists(isTied) { return }
                let person: Int = try context.takeOverAccount(called: name) ?? context.addAccount(like: name)
                try context.transaction.execute("UPDATE person SET proxy_name = \(name) WHERE seq = \(person)")
            }
        }
        return acting(for: .proxied(name))
    }
}

extension Context {
    /// Its other ways in end, since someone else may have signed up under that name.
    fileprivate func takeOverAccount(called name: String) throws -> Int? {
        let untied: SQL = "SELECT seq FROM person WHERE seq = \(try people.find(name)) AND proxy_name IS NULL"
        guard let person: Int = try transaction.value(untied) else { return nil }
        try credentials.endEveryWayIn(for: person)
        return person
    }

    /// With a number after the name, if that is taken.
    fileprivate func addAccount(like name: String) throws -> Int {
        guard try policy().signUp != .closed else {
            throw Problem(
                .forbidden, "Sign-up is closed here, and '\(name)' has no account.", hint: "Ask the host for one.")
        }
        let stem = String(String.UnicodeScalarView(name.unicodeScalars.prefix(36)))
        for number in 1..<100 {
            do {
                return try people.add(number == 1 ? stem : "\(stem) \(number)", role: .member)
            } catch let problem as Problem where problem.code == .alreadyExists { continue }
        }
        return try people.add(stem, role: .member)
    }
}

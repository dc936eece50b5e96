/// Whom a library takes a request to come from.
package enum Caller: Hashable, Sendable {
    /// Whoever opened the folder, under any name that they like.
    case host
    case token(String)
    /// Whoever a trusted proxy says that it is, by the proxy's own name for them.
    case proxied(String)
    /// Someone for whom the library reads a push or a feed.
    case person(Int)
    /// A passer-by, or the library doing its own jobs.
    case visitor
}

extension Library {
    /// Looked up in each transaction, so that a revoked token stops working at once.
    func access(in transaction: any Transaction, addingHost: Bool) throws -> Access {
        var access: Access = try identify(in: transaction, addingHost: addingHost)
        access.isShutOut = try access.isBanned && transaction.sitePolicy().access != .everyone
        return access
    }

    private func identify(in transaction: any Transaction, addingHost: Bool) throws -> Access {
        switch caller {
        case .visitor: return Access(person: nil)
        case .token(let token): return try Credentials(transaction: transaction).access(for: token)
        case .proxied(let name): return try People(transaction: transaction).access(forProxied: name)
        case .person(let person): return try Access(of: person, in: transaction)
        case .host:
            let people = People(transaction: transaction)
            let person: Int? = try addingHost ? people.findOrAdd(user, limits: options.limits) : people.find(user)
            return try Access(of: person, in: transaction, isHost: true)
        }
    }

    func acting(asPerson person: Int) -> Library { acting(for: .person(person)) }

    package func acting(for caller: Caller) -> Library {
        var other: Library = self
        other.caller = caller
        return other
    }
}

extension People {
    fileprivate func access(forProxied name: String) throws -> Access {
        guard
            let person: Int = try transaction.value(
                "SELECT seq FROM person WHERE proxy_name = \(name) AND is_removed = 0")
        else {
            throw Problem(
                .forbidden, "The account of '\(name)' has been closed.", hint: "Ask the host to open it again.")
        }
        var access = try Access(of: person, in: transaction)
        access.isProxied = true
        return access
    }
}

extension Access {
    fileprivate init(of person: Int?, in transaction: any Transaction, isHost: Bool = false) throws {
        let row: Row? = try transaction.rows("SELECT role, is_banned FROM person WHERE seq = \(person)").first
        try self.init(
            person: person, role: row?["role"] ?? .member, isBanned: row?["is_banned"] ?? false, isHost: isHost)
    }
}

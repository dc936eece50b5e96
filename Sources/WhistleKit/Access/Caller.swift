/// Whom a library takes a request to come from.
enum Caller: Sendable {
    /// Whoever opened the folder, under any name that they like.
    case host
    case token(String)
    /// A passer-by, or the library doing its own jobs.
    case visitor
}

extension Library {
    /// Looked up in each transaction, so that a revoked token stops working at once.
    func access(in transaction: any Transaction, addingHost: Bool) throws -> Access {
        switch caller {
        case .visitor: return Access(person: nil)
        case .token(let token): return try Credentials(transaction: transaction).access(for: token)
        case .host:
            let people: People = People(transaction: transaction)
            let person: Int? = try addingHost ? people.findOrAdd(user, limits: options.limits) : people.find(user)
            let row: Row? = try transaction.rows("SELECT role, is_banned FROM person WHERE seq = \(person)").first
            return try Access(
                person: person, role: row?["role"] ?? .member, isBanned: row?["is_banned"] ?? false, isHost: true)
        }
    }
}

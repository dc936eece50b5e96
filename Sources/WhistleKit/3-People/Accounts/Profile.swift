import FoundationEssentials

/// What anyone may know of a person. The counts are of whistles that the caller could list, which `ListWhistles`
/// gives under `user` and `solvedBy`.
public struct Profile: Codable, Hashable, Sendable {
    public let name: String
    public let joinedAt: Date?
    public let whistles: Int
    /// Whistles on which their suggestion was accepted.
    public let answers: Int
    /// Whether the caller follows them.
    public let followed: Bool
}

/// Gets what the caller may know of a person.
public struct GetProfile: Request {
    public typealias Response = Profile
    public let name: String

    public init(of name: String) { self.name = name }
}

extension GetProfile: ReadOperation {
    func run(in context: Context) throws -> Profile {
        try context.access.requireAdmitted()
        let person: Int = try context.directory.acquaintance(name)
        let access: Access = context.access
        let account: Account = try context.account(of: person)
        func count(_ condition: SQL) throws -> Int {
            try context.transaction.count("SELECT count(*) FROM whistle w WHERE \(condition) AND \(access.mayList)")
        }
        return try Profile(
            name: account.name, joinedAt: account.joinedAt, whistles: count("w.owner = \(person)"),
            answers: count(WhistleTable.isSolved(by: person)),
            followed: context.transaction.exists(
                "SELECT 1 FROM follow WHERE person = \(person) AND follower = \(access.caller)"))
    }
}

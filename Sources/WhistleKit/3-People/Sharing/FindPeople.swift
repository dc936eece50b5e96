/// Searches the names of people who allow it. For members.
public struct FindPeople: PagedRequest {
    /// Someone who allows others to find them.
    public struct Person: Codable, Hashable, Identifiable, Sendable {
        public var id: String { name }
        public let name: String
    }

    public typealias Item = Person
    public typealias Response = Page<Person>

    /// Any part of a name, in any case and with any accents.
    public var search: String?
    public var limit: Int?
    public var after: String?

    public init(_ search: String? = nil, limit: Int? = nil) {
        self.search = search
        self.limit = limit
    }
}

extension FindPeople: ReadOperation {
    func run(in context: Context) throws -> Page<Person> {
        try context.access.requireGoodStanding()
        let part: String = (try context.limits.title(search, called: "search") ?? "").folded.map {
            "%_!".contains($0) ? "!\($0)" : "\($0)"
        }.joined()
        return try Keyset(name: "name", key: "p.name_key", tiebreak: "p.seq", isDescending: false).page(
            for: self, columns: "p.name", from: "person p",
            where: [
                "\(try context.policy().isFindable) AND p.is_banned = 0 AND p.is_removed = 0",
                "p.name_key LIKE \("%\(part)%" as String) ESCAPE '!'",
            ], in: context
        ) { Person(name: try $0["name"]) }
    }
}

/// Says whether others may find the caller by name, to share with them or invite them.
/// Until they say, they can be found only on a site that is for members.
public struct SetFindable: Request {
    public typealias Response = Account

    public let findable: Bool

    public init(_ findable: Bool) { self.findable = findable }
}

extension SetFindable: WriteOperation {
    var isOpenToTheBanned: Bool { !findable }

    func run(in context: Context) throws -> Account {
        try context.transaction.execute(
            "UPDATE person SET is_findable = \(findable), has_chosen_findable = 1 WHERE seq = \(context.access.author())"
        )
        return try context.account(of: context.access.author())
    }
}

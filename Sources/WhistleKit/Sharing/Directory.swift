import WhistleStorage
import WhistleSystem

/// Whom the caller can reach by name. Someone who cannot be reached is as missing as someone who never was.
struct Directory {
    let context: Context

    /// To share with or invite: they allow it, or are already in a private channel with the caller, or have shared with them.
    func addressee(_ name: String) throws -> Int {
        guard let person: Int = try context.people.find(name), try canAddress(person) else {
            throw Problem(
                .notFound, "Nobody called '\(name)' can be found.",
                hint:
                    "Check the spelling, or ask them to allow it on their Account page, or with `whistle findable on`.")
        }
        return person
    }

    /// To look at or follow: that, or their name is on something that the caller can see.
    func acquaintance(_ name: String) throws -> Int {
        let (person, access): (Int, Access) = (try context.people.named(name), context.access)
        let signs: [SQL] = [
            "SELECT 1 FROM whistle w WHERE w.owner = \(person) AND \(access.mayOpen)",
            "SELECT 1 FROM \(SuggestionTable.tables) JOIN vote v ON v.suggestion = s.seq WHERE v.voter = \(person) AND \(access.mayOpen)",
            "SELECT 1 FROM \(MessageTable.tables) WHERE m.author = \(person) AND \(access.mayReadMessage(givenID: true))",
            "SELECT 1 FROM channel ch WHERE ch.owner = \(person) AND \(access.mayKnowChannel)",
            "SELECT 1 FROM membership x JOIN membership own ON own.channel = x.channel WHERE x.person = \(person) AND own.person = \(access.caller)",
            "SELECT 1 FROM follow WHERE person = \(person) AND follower = \(access.caller)",
        ]
        guard try access.hasModeratorsRole || canAddress(person) || signs.contains(where: context.transaction.exists)
        else {
            throw Problem.nobody(called: name)
        }
        return person
    }

    /// An administrator can list everyone anyway.
    private func canAddress(_ person: Int) throws -> Bool {
        let caller: SQL = context.access.caller
        return try context.access.isAdministrator || context.access.isPerson(person)
            || context.transaction.exists(
                """
                SELECT 1 FROM person WHERE seq = \(person) AND is_findable = 1
                UNION ALL SELECT 1 FROM share x JOIN whistle w ON w.seq = x.whistle
                WHERE (x.person = \(caller) AND w.owner = \(person)) OR (x.person = \(person) AND w.owner = \(caller))
                UNION ALL SELECT 1 FROM membership x JOIN membership own ON own.channel = x.channel JOIN channel ch ON ch.seq = x.channel
                WHERE x.person = \(person) AND own.person = \(caller) AND ch.is_private = 1 AND x.is_invited + own.is_invited = 0
                """)
    }
}

/// Searches the names of people who allow it. For members.
public struct FindPeople: PagedRequest {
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

    public init(_ search: String? = nil, limit: Int? = nil) { (self.search, self.limit) = (search, limit) }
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
                "p.is_findable = 1 AND p.is_banned = 0 AND p.is_removed = 0",
                "p.name_key LIKE \("%\(part)%" as String) ESCAPE '!'",
            ], in: context
        ) { rows in try rows.map { Person(name: try $0["name"]) } }
    }
}

/// Says whether others may find the caller by name, to share with them or invite them. Nobody can until they allow it.
public struct SetFindable: Request {
    public typealias Response = Account

    public let findable: Bool

    public init(_ findable: Bool) { self.findable = findable }
}

extension SetFindable: WriteOperation {
    var isOpenToTheBanned: Bool { !findable }

    func run(in context: Context) throws -> Account {
        try context.transaction.execute(
            "UPDATE person SET is_findable = \(findable) WHERE seq = \(context.access.author())")
        return try context.account(of: context.access.author())
    }
}

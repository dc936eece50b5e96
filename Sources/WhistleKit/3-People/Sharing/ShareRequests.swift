/// Who has been let in to a whistle, apart from those whom its visibility admits.
public struct Shares: Codable, Hashable, Sendable {
    public let whistle: Whistle.ID
    public let users: [String]
    /// Nil when it has none that works. Only `ListShares` has it.
    public internal(set) var guestLink: GuestLink?
}

/// Opens the caller's private whistle to someone who can be found. They can list it, listen, guess and comment.
public struct Share: Request {
    public typealias Response = Shares

    public let whistle: Whistle.ID
    public let user: String

    public init(_ whistle: Whistle.ID, with user: String) {
        self.whistle = whistle
        self.user = user
    }
}

extension Share: WriteOperation {
    func run(in context: Context) throws -> Shares {
        let own: StoredWhistle = try context.whistles.requireOwned([whistle], to: "share it")[0]
        try own.requireUnsealed(to: "be shared")
        guard own.record.visibility == .private else {
            throw Problem(
                .invalidInput, "Only a private whistle can be shared with chosen people.",
                hint: "Make it private first, or send them its link.")
        }
        let person: Int = try context.directory.addressee(user)
        guard person != own.owner else { throw Problem(.invalidInput, "That is you.", hint: "Name someone else.") }
        try context.limits.checkPage(context.shares(of: own).users.count + 1, of: "A whistle's list of people")
        try context.whistles.share(own.seq, with: person)
        return try context.shares(of: own)
    }
}

/// Closes a whistle to someone again. They can also do that themselves. Their guesses and comments stay.
public struct Unshare: Request {
    /// Empty for anyone but the owner.
    public typealias Response = Shares

    public let whistle: Whistle.ID
    public let user: String

    public init(_ whistle: Whistle.ID, from user: String) {
        self.whistle = whistle
        self.user = user
    }
}

extension Unshare: WriteOperation {
    func run(in context: Context) throws -> Shares {
        let target: StoredWhistle = try context.whistles.requireVisible(whistle)
        let person: Int? = try context.people.find(user)
        if !context.access.isPerson(person) { try context.access.requireOwner(of: target, to: "stop sharing it") }
        guard try context.whistles.unshare(target.seq, from: person) else {
            throw Problem(
                .notFound, "Whistle \(whistle) is not shared with '\(user)'.",
                advice: "\(command: "whistle share \(whistle)") says who has it.")
        }
        return context.access.isPerson(target.owner)
            ? try context.shares(of: target) : Shares(whistle: whistle, users: [])
    }
}

/// Says who a whistle is shared with, and gives its guest link. For its owner.
public struct ListShares: Request {
    public typealias Response = Shares

    public let whistle: Whistle.ID

    public init(of whistle: Whistle.ID) { self.whistle = whistle }
}

extension ListShares: ReadOperation {
    func run(in context: Context) throws -> Shares {
        let own: StoredWhistle = try context.whistles.requireOwned([whistle], to: "see who has it")[0]
        var shares: Shares = try context.shares(of: own)
        shares.guestLink = try context.guestLink(where: "c.whistle = \(own.seq)").map {
            GuestLink(code: $0.code, expiresAt: $0.expiresAt)
        }
        return shares
    }
}

extension Context {
    fileprivate func shares(of whistle: StoredWhistle) throws -> Shares {
        Shares(
            whistle: whistle.record.id,
            users: try transaction.values(
                "SELECT p.name FROM share x JOIN person p ON p.seq = x.person WHERE x.whistle = \(whistle.seq) ORDER BY p.name_key"
            ))
    }
}

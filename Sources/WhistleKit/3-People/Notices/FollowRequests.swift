/// Something to be told about. Exactly one part is set.
public struct Subscription: Codable, Hashable, Sendable {
    public let genre: String?
    /// A person's name.
    public let user: String?
    public let whistle: Whistle.ID?
    /// Every new public question. `ListFollows` leaves this one out, since the caller's `Account` has it.
    public var everything: Bool?
}

/// Asks to hear of new public whistles in a genre or by a person, of every new public question, or of the guesses and
/// answer on one whistle.
/// Askers and guessers follow their whistles unasked.
public struct Follow: Request {
    public typealias Response = Subscription
    public let genre: String?
    public let user: String?
    public let whistle: Whistle.ID?
    /// Every new public question, in place of one of those three.
    public var everything: Bool?

    /// Names what to follow, which must be exactly one of the three.
    public init(genre: String? = nil, user: String? = nil, whistle: Whistle.ID? = nil) {
        self.genre = genre
        self.user = user
        self.whistle = whistle
    }
}

/// Stops the notices. A whistle stays unfollowed even if the caller guesses on it again.
public struct Unfollow: Request {
    public typealias Response = Subscription
    public let genre: String?
    public let user: String?
    public let whistle: Whistle.ID?
    /// Every new public question, in place of one of those three. What else the caller follows stays.
    public var everything: Bool?

    /// Names what to stop following, which must be exactly one of the three.
    public init(genre: String? = nil, user: String? = nil, whistle: Whistle.ID? = nil) {
        self.genre = genre
        self.user = user
        self.whistle = whistle
    }
}

extension Follow: WriteOperation {
    func run(in context: Context) throws -> Subscription { try save(isMuted: false, in: context) }

    fileprivate func save(isMuted: Bool, in context: Context) throws -> Subscription {
        guard [genre != nil, user != nil, whistle != nil, everything == true].count(where: { $0 }) == 1 else {
            throw Problem(
                .invalidInput, "That is not one thing to follow.",
                hint: "Give a genre, a user, a whistle or everything.")
        }
        let follower: Int = try context.access.author()
        if everything == true {
            try context.transaction.execute(
                "UPDATE person SET follows_everything = \(!isMuted) WHERE seq = \(follower)")
            return Subscription(genre: nil, user: nil, whistle: nil, everything: true)
        }
        let genre: String? = try genre.map(context.genres.require)
        let person: Int? = try user.map(context.directory.acquaintance)
        guard person != follower else {
            throw Problem(.invalidInput, "That is you.", hint: "Nobody is told of their own actions.")
        }
        let target: Int? = try whistle.map { try context.whistles.requireVisible($0).seq }
        try context.transaction.execute(
            "DELETE FROM follow WHERE follower = \(follower) AND (genre = \(genre) OR person = \(person) OR whistle = \(target))"
        )
        if !isMuted || target != nil {
            try context.transaction.execute(
                .insert(
                    into: "follow",
                    ["follower": follower, "genre": genre, "person": person, "whistle": target, "is_muted": isMuted]))
        }
        return Subscription(genre: genre, user: try person.map(context.people.name), whistle: whistle)
    }
}

extension Unfollow: WriteOperation {
    /// The opposite of that request.
    package init(_ follow: Follow) {
        self.init(genre: follow.genre, user: follow.user, whistle: follow.whistle)
        everything = follow.everything
    }

    func run(in context: Context) throws -> Subscription {
        var follow = Follow(genre: genre, user: user, whistle: whistle)
        follow.everything = everything
        return try follow.save(isMuted: true, in: context)
    }
}

/// Lists what the caller follows: genres, then people, then whistles. Their own whistles go without saying.
public struct ListFollows: PagedRequest {
    public typealias Item = Subscription
    public typealias Response = Page<Subscription>
    public var limit: Int?
    public var after: String?

    public init(limit: Int? = nil) { self.limit = limit }
}

extension ListFollows: ReadOperation {
    func run(in context: Context) throws -> Page<Subscription> {
        try context.access.requireAccount()
        let rank: SQL = "CASE WHEN f.genre IS NOT NULL THEN 0 WHEN f.person IS NOT NULL THEN 1 ELSE 2 END"
        return try Keyset(name: "kind", key: rank, tiebreak: "f.seq", isDescending: false).page(
            for: self, columns: "f.genre, p.name, w.id",
            from: "follow f LEFT JOIN person p ON p.seq = f.person LEFT JOIN whistle w ON w.seq = f.whistle",
            where: [
                "f.follower = \(context.access.caller) AND f.is_muted = 0",
                "(w.seq IS NULL OR (\(context.access.mayOpen) AND NOT \(context.access.owns)))",
            ], in: context
        ) { try Subscription(genre: $0["genre"], user: $0["name"], whistle: $0["id"]) }
    }
}

/// Whether the caller is told of a whistle's guesses and its answer.
public struct IsFollowing: Request {
    public typealias Response = Bool
    public let whistle: Whistle.ID

    public init(_ whistle: Whistle.ID) { self.whistle = whistle }
}

extension IsFollowing: ReadOperation {
    func run(in context: Context) throws -> Bool {
        try context.access.requireAccount()
        let target: StoredWhistle = try context.whistles.requireVisible(whistle)
        let isMuted: Bool? = try context.transaction.value(
            "SELECT is_muted FROM follow WHERE whistle = \(target.seq) AND follower = \(context.access.caller)")
        return isMuted.map(!) ?? context.access.isPerson(target.owner)
    }
}

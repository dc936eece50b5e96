/// Makes a secret address at which a feed reader can have the caller's inbox, in place of any earlier one.
public struct IssueFeed: Request {
    /// The secret address of an Atom feed.
    public struct Response: Codable, Hashable, Sendable {
        /// What follows the server's address. It is shown only this once.
        public let path: String
    }

    public init() {}
}

extension IssueFeed: SecretOperation {
    func perform(in library: Library) throws -> Response {
        try library.write { context in
            _ = try RevokeFeed().run(in: context)
            return Response(
                path: "/feed/" + (try context.credentials.issue(.feed, for: context.access.author()).secret))
        }
    }
}

/// Stops the address of the caller's Atom feed from working.
public struct RevokeFeed: Request {
    public typealias Response = Revocation

    public init() {}
}

extension RevokeFeed: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> Revocation {
        Revocation(
            revoked: try context.transaction.execute(
                "DELETE FROM credential WHERE person = \(try context.access.author()) AND kind = \(Credentials.Kind.feed)"
            ))
    }
}

extension Library {
    /// The latest notices of whoever the feed is for. Reading them marks none as read.
    package func notices(ofFeed secret: String) throws -> [Notice] {
        let person: Int? = try database.read {
            try $0.value(
                """
                SELECT person FROM credential c JOIN person p ON p.seq = c.person
                WHERE digest = \(Digest.of(secret)) AND kind = \(Credentials.Kind.feed) AND p.is_banned = 0
                """)
        }
        guard let person else {
            throw Problem(
                .notFound, "There is no such feed.", hint: "It may have been revoked. Make another under Account.")
        }
        return try acting(asPerson: person).run(ListNotices()).items
    }
}

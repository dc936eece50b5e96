/// What a client should know of a library before it sends anything.
public struct DescribeLibrary: Request {
    /// A library's address, rules and limits.
    public struct Response: Codable, Hashable, Sendable {
        /// The public address that its host has set.
        public let url: String?
        public let signUp: SignUpPolicy
        public let limits: Limits
        /// The site's. Nil from an older server.
        public let name: String?
        /// Nil from an older server.
        public let searchLinks: [SearchLink]?
        /// The key that a browser subscribes to pushes with, in base64url. Nil where none are sent.
        public let pushKey: String?
    }

    public init() {}
}

extension DescribeLibrary: ReadOperation {
    func run(in context: Context) throws -> Response {
        let policy: SitePolicy = try context.policy()
        return Response(
            url: context.hosting.url?.description, signUp: policy.signUp, limits: context.limits, name: policy.name,
            searchLinks: context.hosting.searchLinks,
            pushKey: context.hosting.pushHosts.isEmpty ? nil : try context.transaction.pushKey()?.publicKey.base64URL)
    }
}

extension Transaction {
    /// The first server makes it, and it stays with the library, since every subscription is tied to it.
    func pushKey() throws -> CurveKey? { try value("SELECT private_key FROM push_key").map(CurveKey.init(stored:)) }

    func addPushKeyIfMissing() throws {
        try execute(
            "\(SQL.insert(into: "push_key", ["slot": 1, "private_key": CurveKey().stored])) ON CONFLICT DO NOTHING")
    }
}

/// What a client should know of a library before it sends anything.
public struct DescribeLibrary: Request {
    public struct Response: Codable, Hashable, Sendable {
        /// The public address that its host has set.
        public let url: String?
        public let signUp: SignUpPolicy
        public let limits: Limits
    }

    public init() {}
}

extension DescribeLibrary: ReadOperation {
    func run(in context: Context) throws -> Response {
        Response(url: context.hosting.url, signUp: context.hosting.signUp, limits: context.limits)
    }
}

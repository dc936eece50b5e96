import WhistleHTTP
import WhistleKit

/// One method on one path.
struct Endpoint: Sendable {
    let method: String
    /// A segment in braces matches anything, and is passed on under that name.
    let path: String
    /// Nil for what is not part of the API.
    let description: OperationDescription?
    /// Tried first, on the network's thread, before anyone knows who is asking. It must not use the database.
    let answerAtOnce: (@Sendable (RequestContext) throws -> HTTPResponse?)?
    /// Called on a reader's thread, before any body is read.
    let react: @Sendable (RequestContext) throws -> Reaction

    /// All that a passer-by may have of a site that is for members, apart from what is the same on every site.
    /// The address of a feed or of a guest link is itself a member's secret.
    private static let waysIn: Set<String> = Set(
        [
            "/login", "/signup", "/trust", "/manifest.webmanifest", "/feed/{secret}", "/healthz", "/readyz",
            "/healthz/connection", "/g/{code}",
        ]
            + ["/login", "/login/link", "/signup", "/invitations/look", "/library"].map { Route.prefix + $0 }
            + ["", "/audio", "/guesses"].map { Route.prefix + "/guests/{code}" + $0 })

    var isWayIn: Bool { Endpoint.waysIn.contains(path) }

    init(
        _ method: String, _ path: String, description: OperationDescription? = nil,
        answerAtOnce: (@Sendable (RequestContext) throws -> HTTPResponse?)? = nil,
        react: @escaping @Sendable (RequestContext) throws -> Reaction
    ) {
        self.answerAtOnce = answerAtOnce
        self.method = method
        self.path = path
        self.description = description
        self.react = react
    }

    /// For what is the same for everyone, and works whatever is wrong with the library.
    static func fixed(_ path: String, _ respond: @escaping @Sendable (RequestContext) throws -> HTTPResponse)
        -> Endpoint
    {
        Endpoint("GET", path, answerAtOnce: respond, react: { .reply(try respond($0)) })
    }
}

struct Router: Sendable {
    private enum Segment {
        case literal(String)
        case parameter(String)
    }

    struct Match {
        let endpoint: Endpoint
        let parameters: [String: String]
    }

    /// The path is known, but not with that method.
    struct WrongMethod: Error { let allowed: [String] }

    /// By their number of segments.
    private let patterns: [Int: [(segments: [Segment], endpoint: Endpoint)]]

    init(_ endpoints: [Endpoint]) {
        let parsed: [(segments: [Segment], endpoint: Endpoint)] = endpoints.map { endpoint in
            let segments: [Segment] = endpoint.path.split(separator: "/").map {
                $0.hasPrefix("{") ? .parameter(String($0.dropFirst().dropLast())) : .literal(String($0))
            }
            return (segments, endpoint)
        }
        patterns = Dictionary(grouping: parsed, by: \.segments.count)
    }

    func match(_ request: HTTPRequest) throws -> Match {
        var allowed: [String] = []
        for (segments, endpoint) in patterns[request.path.count] ?? [] {
            let fits: Bool = segments.indices.reversed().allSatisfy { index in
                if case .literal(let text) = segments[index] { text == request.path[index] } else { true }
            }
            guard fits else { continue }
            guard endpoint.method == (request.method == "HEAD" ? "GET" : request.method) else {
                allowed.append(endpoint.method)
                continue
            }
            var parameters: [String: String] = [:]
            for case (.parameter(let name), let value) in zip(segments, request.path) { parameters[name] = value }
            return Match(endpoint: endpoint, parameters: parameters)
        }
        guard allowed.isEmpty else { throw WrongMethod(allowed: allowed) }
        let hint: String =
            request.path.first == "api"
            ? "\(Route.prefix)/openapi.json describes the API." : "The link may be cut short."
        throw Problem(.notFound, "There is nothing at this address.", hint: hint)
    }
}

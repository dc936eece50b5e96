/// Where a request is found over HTTP. The server, the client and the API's description are all made from this.
package struct Route: Sendable {
    package enum Method: String, Sendable {
        case get = "GET"
        case post = "POST"
        case put = "PUT"
        case patch = "PATCH"
        case delete = "DELETE"

        /// Whether the request's fields go in a JSON body, and not in the query.
        package var hasBody: Bool { self != .get && self != .delete }
    }

    /// Which of a server's workers and rate limits it uses.
    package enum Cost: Sendable { case read, write, matching, login }

    package static let prefix: String = "/api/v1"

    package let method: Method
    /// A segment in braces is the request's field of that name.
    package let path: String
    package let request: any Request.Type
    package let summary: String
    package let cost: Cost

    init(_ method: Method, _ path: String, _ request: any Request.Type, _ summary: String, cost: Cost? = nil) {
        self.method = method
        self.path = path
        self.request = request
        self.summary = summary
        self.cost = cost ?? (method == .get ? .read : .write)
    }

    package var name: String { Route.name(of: request) }

    package var pathFields: [String] {
        path.split(separator: "/").filter { $0.hasPrefix("{") }.map { String($0.dropFirst().dropLast()) }
    }

    /// Whether an idempotency key makes it safe to repeat.
    package var takesKey: Bool { cost == .write && request is any Operation.Type }

    package var requestShape: Shape { get throws { try Route.shapes[name]?.get() ?? .anything } }

    package var responseShape: Shape { get throws { try request.responseShape } }

    /// Reads a request that came from outside.
    package func request(from value: JSONValue) throws -> any Request {
        try requestShape.check(value)
        if case .list(let items) = value {
            for (index, item) in items.enumerated() {
                try Route.named(item["request"]?.plainText() ?? "").requestShape
                    .check(item["body"] ?? .null, at: "[\(index)].body")
            }
        }
        return try request.init(checked: value)
    }

    static func name(of type: any Request.Type) -> String { String(describing: type) }

    package static func of(_ type: any Request.Type) throws -> Route {
        guard let route: Route = all.first(where: { $0.request == type }) else { throw unknown(name(of: type)) }
        return route
    }

    static func named(_ name: String) throws -> Route {
        guard let route: Route = byName[name] else { throw unknown(name) }
        return route
    }

    static func unknown(_ name: String) -> Problem {
        Problem(
            .invalidInput, "'\(name)' is not a request that Whistle can run here.", hint: "Use one of WhistleKit's own."
        )
    }

    private static let byName: [String: Route] = Dictionary(all.map { ($0.name, $0) }) { first, _ in first }

    private static let shapes: [String: Result<Shape, any Error>] = byName.mapValues { route in
        Result { try route.request.ownShape }
    }
}

extension Request {
    fileprivate static var ownShape: Shape { get throws { try Shape(of: self) } }
    fileprivate static var responseShape: Shape { get throws { try Shape(of: Response.self) } }
}

extension Decodable {
    /// From fields that came from outside, which must have the shape.
    package init(members: [String: JSONValue], shaped shape: Shape) throws {
        try shape.check(.object(members))
        try self.init(checked: .object(members))
    }

    /// From a value whose shape has been checked, which leaves only IDs, dates and the size of numbers to be wrong.
    package init(checked value: JSONValue) throws {
        do {
            self = try JSON.decode(from: JSON.text(value))
        } catch is DecodingError {
            throw Problem(.invalidInput, "A number in the request is out of range.", hint: "Send a smaller one.")
        }
    }
}

import WhistleHTTP
import WhistleKit

/// Everything under `/api/v1`.
enum API {
    static func endpoints(under base: String = "") throws -> [Endpoint] {
        let requests: [Endpoint] = try Route.Topic.allCases.flatMap { topic in
            try Route.routes(about: topic).map { try Endpoint($0, topic: topic) }
        }
        let described: [Endpoint] =
            try requests + [
                .upload(), .identifyRecording(), .audio, .original, .notes, .suggestionAudio, .tuneAudio, .guestAudio,
                .events(),
            ]
        let document = try HTTPResponse(json: OpenAPI.document(for: described, under: base))
        return described + [.fixed(Route.prefix + "/openapi.json") { _ in document }]
    }
}

extension Endpoint {
    /// The one way in which every request of WhistleKit's is served.
    fileprivate init(_ route: Route, topic: Route.Topic) throws {
        let shape: Shape = try route.requestShape
        self.init(
            route.method.rawValue, Route.prefix + route.path, description: try OperationDescription(route, topic: topic)
        ) {
            context in
            try context.spend(route.cost)
            let fromAddress: [String: JSONValue] = try context.request.query.members(
                for: route.method.hasBody ? .anything : shape, besides: context.parameters)
            guard route.method.hasBody else {
                return try context.answer(route.cost) { try context.perform(route, .object(fromAddress)) }
            }
            guard context.request.query.pairs.isEmpty else {
                throw Problem(.invalidInput, "This request takes nothing in its query.", hint: "Send a JSON body.")
            }
            return try context.readingBody { bytes in
                try context.answer(route.cost) {
                    try context.perform(route, JSONValue(body: bytes, adding: fromAddress))
                }
            }
        }
    }
}

extension RequestContext {
    var idempotencyKey: String? { request.headers["idempotency-key"] }

    func spend(_ cost: Route.Cost) throws {
        switch cost {
        case .read: break
        case .write, .matching: try spendWrites()
        case .login: try server.rateLimits.logins.spend(for: address.rateLimitKey)
        }
    }

    /// Runs a request that `spend` has allowed, and charges what only its contents can show.
    func perform<Asked: Request>(_ asked: Asked, key: String? = nil) throws -> Asked.Response {
        if let batch: Batch = asked as? Batch, batch.requests.count > 1 {
            try spendWrites(min(batch.requests.count, library.options.limits.pageSize) - 1)
        }
        if let login: LogIn = asked as? LogIn {
            try server.rateLimits.passwordAttempts.spend(for: Digest.of(login.name.trimmed.folded))
        }
        if (asked as? SetPassword)?.current != nil, let name: String = account?.name {
            try server.rateLimits.passwordAttempts.spend(for: Digest.of(name.folded))
        }
        return try library.run(asked, key: key, request.cancellation)
    }

    fileprivate func perform(_ route: Route, _ value: JSONValue) throws -> HTTPResponse {
        func respond(to asked: some Request) throws -> HTTPResponse {
            let response: any Encodable = try perform(asked, key: idempotencyKey)
            guard let page = response as? Page<Whistle> else { return try HTTPResponse(json: response) }
            return HTTPResponse(encodedJSON: try server.listed.json(of: page))
        }
        let asked: any Request = try route.request(from: value)
        return try respond(to: asked)
    }

    /// Gathers a small body. One that says it is too large is refused unread.
    func readingBody(then react: @escaping ([UInt8]) throws -> Reaction) throws -> Reaction {
        var body: [UInt8] = []
        try checkTextSize(request.contentLength ?? 0)
        let share: BodyBudget.Share = try server.unfinishedBodies.share(for: self)
        return .read(
            take: { [self] block in
                try checkTextSize(body.count + block.count)
                try share.take(block.count)
                body += block
            }, finish: { try react(body) })
    }

    func checkTextSize(_ bytes: Int) throws {
        guard bytes > server.options.maximumJSONBytes else { return }
        throw Refusal(
            status: 413,
            Problem(
                .limitExceeded,
                "The request is larger than the limit of \(ByteCount.text(server.options.maximumJSONBytes)).",
                hint: "Split it up, or ask the host to change the setting server.json-size."))
    }
}

extension Parameters {
    /// The pairs as the fields of a record, with those that the path gave.
    package func members(for shape: Shape, besides fromPath: [String: String] = [:]) throws -> [String: JSONValue] {
        var members: [String: JSONValue] = [:]
        for (name, text) in fromPath.map({ ($0, $1) }) + pairs {
            let value: JSONValue = (shape.fields.first { $0.name == name }?.shape ?? .text).value(fromText: text)
            guard members.updateValue(value, forKey: name) == nil else { throw Problem.givenTwice(name) }
        }
        return members
    }
}

extension JSONValue {
    /// Whatever the Content-Type, so that `curl -d` is enough. An empty body is an empty object.
    fileprivate init(body: [UInt8], adding fromPath: [String: JSONValue]) throws {
        guard let text: String = String(validating: body, as: UTF8.self),
            let value: JSONValue = text.allSatisfy(\.isWhitespace) ? [:] : try? JSON.decode(from: text)
        else {
            throw Problem(
                .invalidInput, "The body is not JSON in UTF-8.",
                hint: "Send an object, such as {\"title\": \"Take Five\"}.")
        }
        self = value
        guard let members: [String: JSONValue] = value.members else { return }
        if let name: String = fromPath.keys.first(where: { members[$0] != nil }) { throw Problem.givenTwice(name) }
        self = .object(members.merging(fromPath) { first, _ in first })
    }
}

extension Problem {
    static func givenTwice(_ name: String) -> Problem {
        Problem(.invalidInput, "'\(name)' is given twice.", hint: "Give it once.")
    }
}

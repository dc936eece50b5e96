/// A list of requests that are saved together or not at all.
public struct Batch: Request {
    /// The response to each request, in order.
    public struct Response: Sendable {
        public var responses: [any Codable & Sendable] { answers.map(\.value) }
        fileprivate let answers: [(request: String, value: any Codable & Sendable)]
    }

    public var requests: [any Request]

    /// Takes the requests in the order in which they run.
    public init(_ requests: [any Request]) { self.requests = requests }
}

extension WhistleService {
    /// Performs the requests as one `Batch`, and gives each its own type of response.
    ///
    ///     let (guess, page) = try await service.performTogether(AddSuggestion(to: id, title: "Taps"), ListWhistles())
    @discardableResult
    public func performTogether<each Asked: Request>(_ request: repeat each Asked) async throws -> (
        repeat (each Asked).Response
    ) {
        var requests: [any Request] = []
        repeat requests.append(each request)
        var responses: ArraySlice<any Codable & Sendable> = try await perform(Batch(requests)).responses[...]
        return (repeat try (each Asked).takeResponse(from: &responses))
    }

    /// Performs any number of requests of one type as one `Batch`.
    @discardableResult
    public func performTogether<Asked: Request>(_ requests: [Asked]) async throws -> [Asked.Response] {
        var responses: ArraySlice<any Codable & Sendable> = try await perform(Batch(requests)).responses[...]
        return try requests.map { _ in try Asked.takeResponse(from: &responses) }
    }
}

extension Batch: Operation {
    var writes: Bool { requests.contains { ($0 as? any Operation)?.writes == true } }

    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        try library.options.limits.checkPage(requests.count, of: "A batch")
        for request in requests { try Batch.operation(for: request).prepare(in: library, cancellation) }
    }

    func run(in context: Context) throws -> Response {
        var bytes: Int = 0
        return Response(
            answers: try requests.map { request in
                let operation: any Operation = try Batch.operation(for: request)
                // A read sees all that follows from the writes before it.
                if !operation.writes { try context.runFollowers() }
                let response: any Codable & Sendable = try operation.run(in: context)
                if context.limits.isServed { bytes += try JSON.bytes(response).count }
                try context.limits.checkReply(bytes: bytes)
                return (Route.name(of: type(of: request)), response)
            })
    }

    /// Batches do not nest, which keeps their size within the limit. On a server, matching and logins have their own.
    private static func operation(for request: any Request) throws -> any Operation {
        let route: Route = try Route.of(type(of: request))
        guard let operation: any Operation = request as? any Operation, !(request is Batch),
            [.read, .write].contains(route.cost)
        else {
            throw Problem(.invalidInput, "\(route.name) cannot be part of a batch.", hint: "Send it by itself.")
        }
        return operation
    }
}

/// A batch is written as `[{"request": NAME, "body": …}]`, and so is its response.
private enum ItemKey: CodingKey { case request, body }

private func encodeItems(_ items: [(String, any Encodable)], to encoder: any Encoder) throws {
    var list: any UnkeyedEncodingContainer = encoder.unkeyedContainer()
    for (name, body) in items {
        var item: KeyedEncodingContainer<ItemKey> = list.nestedContainer(keyedBy: ItemKey.self)
        try item.encode(name, forKey: .request)
        try item.encode(body, forKey: .body)
    }
}

private func decodeItems<Item>(from decoder: any Decoder, _ read: (any Request.Type, any Decoder) throws -> Item)
    throws -> [Item]
{
    var list: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
    var items: [Item] = []
    while !list.isAtEnd {
        let item: KeyedDecodingContainer<ItemKey> = try list.nestedContainer(keyedBy: ItemKey.self)
        let type: any Request.Type = try Route.named(item.decode(String.self, forKey: .request)).request
        items.append(try read(type, item.superDecoder(forKey: .body)))
    }
    return items
}

extension Batch: Codable {
    public init(from decoder: any Decoder) throws {
        requests = try decodeItems(from: decoder) { type, body in try type.init(from: body) }
    }

    public func encode(to encoder: any Encoder) throws {
        try encodeItems(requests.map { (Route.name(of: type(of: $0)), $0) }, to: encoder)
    }
}

extension Batch.Response: Codable {
    public init(from decoder: any Decoder) throws {
        answers = try decodeItems(from: decoder) { type, body in
            (Route.name(of: type), try type.decodeResponse(from: body))
        }
    }

    public func encode(to encoder: any Encoder) throws {
        try encodeItems(answers.map { ($0.request, $0.value) }, to: encoder)
    }
}

extension Request {
    fileprivate static func takeResponse(from responses: inout ArraySlice<any Codable & Sendable>) throws -> Response {
        guard let response: Response = responses.popFirst() as? Response else {
            throw Problem(.system, "The reply to a batch does not fit its requests.", hint: "Tell the server's host.")
        }
        return response
    }

    fileprivate static func decodeResponse(from decoder: any Decoder) throws -> any Codable & Sendable {
        try Response(from: decoder)
    }
}

extension Batch: Shaped {
    package static var shape: Shape {
        .list(.record(name: "BatchItem", [.init("request", .choice(Route.all.map(\.name))), .init("body", .anything)]))
    }

    package static var specimen: Batch { Batch([]) }
}

extension Batch.Response: Shaped {
    package static var shape: Shape { Batch.shape }
    package static var specimen: Batch.Response { Batch.Response(answers: []) }
}

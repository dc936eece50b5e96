/// A list of requests that are saved together or not at all.
public struct Batch: Request {
    /// The response to each request, in order.
    public struct Response: Sendable {
        public var responses: [any Codable & Sendable] { answers.map(\.value) }
        fileprivate let answers: [(request: String, value: any Codable & Sendable)]
    }

    public var requests: [any Request]

    public init(_ requests: [any Request]) { self.requests = requests }
}

extension Batch: Operation {
    var writes: Bool { requests.contains { ($0 as? any Operation)?.writes == true } }

    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        for request in requests { try Operations.operation(for: request).prepare(in: library, cancellation) }
    }

    func run(in context: Context) throws -> Response {
        try context.limits.checkPage(requests.count, of: "A batch")
        return Response(
            answers: try requests.map { request in
                let name: String = Operations.name(of: type(of: request))
                // Batches do not nest, which keeps their size within the limit.
                _ = try Operations.type(named: name)
                return (name, try Operations.operation(for: request).run(in: context))
            })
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

private func decodeItems<Item>(from decoder: any Decoder, _ read: (any Operation.Type, any Decoder) throws -> Item)
    throws -> [Item]
{
    var list: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
    var items: [Item] = []
    while !list.isAtEnd {
        let item: KeyedDecodingContainer<ItemKey> = try list.nestedContainer(keyedBy: ItemKey.self)
        let type: any Operation.Type = try Operations.type(named: item.decode(String.self, forKey: .request))
        items.append(try read(type, item.superDecoder(forKey: .body)))
    }
    return items
}

extension Batch: Codable {
    public init(from decoder: any Decoder) throws {
        requests = try decodeItems(from: decoder) { type, body in try type.init(from: body) }
    }

    public func encode(to encoder: any Encoder) throws {
        try encodeItems(requests.map { (Operations.name(of: type(of: $0)), $0) }, to: encoder)
    }
}

extension Batch.Response: Codable {
    public init(from decoder: any Decoder) throws {
        answers = try decodeItems(from: decoder) { type, body in
            (Operations.name(of: type), try type.decodeResponse(from: body))
        }
    }

    public func encode(to encoder: any Encoder) throws {
        try encodeItems(answers.map { ($0.request, $0.value) }, to: encoder)
    }
}

extension Request {
    fileprivate static func decodeResponse(from decoder: any Decoder) throws -> any Codable & Sendable {
        try Response(from: decoder)
    }
}

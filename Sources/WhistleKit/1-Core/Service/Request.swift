/// One thing that a person can ask of a `WhistleService`. Whistle's own requests are the only ones it runs.
///
/// A request is plain data, and does nothing until it is performed. Its type says what comes back:
///
///     let guess: Suggestion = try await service.perform(AddSuggestion(to: whistle.id, title: "Greensleeves"))
///     try await service.perform(AcceptSuggestion(guess.id))
public protocol Request: Codable, Sendable {
    associatedtype Response: Codable & Sendable
}

/// The work behind a request.
protocol Operation: Request {
    /// Whether it needs a write transaction.
    var writes: Bool { get }
    /// For what takes away only the caller's own.
    var isOpenToTheBanned: Bool { get }

    /// Slow work that must come first, outside the transaction.
    func prepare(in library: Library, _ cancellation: Cancellation) throws
    /// Changes only the database, since a transaction may be run again.
    func run(in context: Context) throws -> Response
}

extension Operation {
    var isOpenToTheBanned: Bool { false }

    func prepare(in library: Library, _ cancellation: Cancellation) throws {}
}

protocol ReadOperation: Operation {}
protocol WriteOperation: Operation {}

extension ReadOperation {
    var writes: Bool { false }
}

extension WriteOperation {
    var writes: Bool { true }
}

/// The work behind a request that carries or returns a secret, or that may have no account behind it. It leaves no
/// idempotency record, which would store the secret.
/// It cannot be in a batch, which would let one call try many passwords.
protocol SecretOperation: Request {
    func perform(in library: Library) throws -> Response
}

extension Library {
    /// `perform`, on this thread. A write that has been done before under the same `key` gives its first response.
    package func run<Asked: Request>(
        _ request: Asked, key: String? = nil, _ cancellation: Cancellation = Cancellation()
    ) throws -> Asked.Response {
        let response: Any? =
            if let secret: any SecretOperation = request as? any SecretOperation {
                try secret.perform(in: self)
            } else if let operation: any Operation = request as? any Operation {
                try run(operation: operation, key: key, cancellation)
            } else {
                nil
            }
        guard let typed: Asked.Response = response as? Asked.Response else {
            throw Route.unknown(Route.name(of: Asked.self))
        }
        return typed
    }

    private func run<Asked: Operation>(operation: Asked, key: String?, _ cancellation: Cancellation) throws
        -> Asked.Response
    {
        try operation.prepare(in: self, cancellation)
        guard operation.writes else {
            return try read { context in
                context.cancellation = cancellation
                return try operation.run(in: context)
            }
        }
        let idempotency: IdempotencyRecord? = try key.map { try IdempotencyRecord(key: $0, for: operation) }
        return try write(evenIfBanned: operation.isOpenToTheBanned) { context in
            try context.once(idempotency) { try operation.run(in: context) }
        }
    }
}

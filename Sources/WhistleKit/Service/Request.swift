/// One thing that a person can ask of a `WhistleService`. Whistle's own requests are the only ones it runs.
public protocol Request: Codable, Sendable {
    associatedtype Response: Codable & Sendable
}

/// The work behind a request.
protocol Operation: Request {
    /// Whether it needs a write transaction.
    var writes: Bool { get }
    /// Slow work that must come first, outside the transaction.
    func prepare(in library: Library, _ cancellation: Cancellation) throws
    /// Changes only the database, since a transaction may be run again.
    func run(in context: Context) throws -> Response
}

extension Operation {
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

/// Every request, under the name by which a saved batch refers to it.
enum Operations {
    private static let all: [any Operation.Type] = [
        GetWhistle.self, GetWaveform.self, ListWhistles.self, ResolveWhistleID.self, EditWhistles.self,
        PreviewDeletion.self, DeleteWhistles.self, ListGenres.self, AddGenre.self, AddSuggestion.self,
        ListSuggestions.self, ResolveSuggestionID.self, Vote.self, Withdraw.self, AcceptSuggestion.self,
        RejectSuggestion.self, ReopenWhistle.self, GetMelody.self, Identify.self, AddTunes.self, RemoveTunes.self,
        RemoveTunebook.self, ListTunebooks.self, ListTunes.self, GetTune.self, ResolveTuneID.self,
    ]

    static func name(of type: any Request.Type) -> String { String(describing: type) }

    static func type(named name: String) throws -> any Operation.Type {
        guard let type: any Operation.Type = all.first(where: { Operations.name(of: $0) == name }) else {
            throw unknown(name)
        }
        return type
    }

    static func operation(for request: any Request) throws -> any Operation {
        guard let operation: any Operation = request as? any Operation else {
            throw unknown(name(of: Swift.type(of: request)))
        }
        return operation
    }

    static func unknown(_ name: String) -> Problem {
        Problem(
            .invalidInput, "'\(name)' is not a request that Whistle can run here.", hint: "Use one of WhistleKit's own."
        )
    }
}

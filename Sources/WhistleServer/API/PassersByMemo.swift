import WhistleKit

/// Answers that every passer-by would get alike, kept only until anything in the library changes.
final class PassersByMemo<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private let capacity: Int
    private let state: Locked<(version: DatabaseVersion?, values: [Key: Value])> = Locked((nil, [:]))

    init(capacity: Int) { self.capacity = capacity }

    func recall(_ key: Key, for visit: Visit) -> Value? {
        guard visit.token == nil, let version: DatabaseVersion = visit.library.version else { return nil }
        return state.withLock { $0.version == version ? $0.values[key] : nil }
    }

    func remember(
        _ key: Key, for visit: Visit, if isWorthIt: (Value) -> Bool = { _ in true }, _ find: () throws -> Value
    )
        rethrows -> Value
    {
        // Read before the lookup, so that a write in between can only make the answer look older than it is.
        guard visit.token == nil, let version: DatabaseVersion = visit.library.version else { return try find() }
        let value: Value = try find()
        guard isWorthIt(value) else { return value }
        state.withLock { state in
            if state.version != version || state.values.count >= capacity { state = (version, [:]) }
            state.values[key] = value
        }
        return value
    }
}

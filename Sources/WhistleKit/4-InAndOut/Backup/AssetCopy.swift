/// Copies assets from one store to another on all cores, and verifies each on the way.
struct AssetCopy: Sendable {
    struct Outcome: Sendable {
        var copied: Int = 0
        var bytes: Int = 0
        /// Missing from the source or changed in it, and not in the target either.
        var damaged: [AssetID] = []
    }

    typealias Item = (id: AssetID, bytes: Int)

    private enum Finding: Sendable {
        case sound
        case staged(StagedAsset)
        case damaged(AssetID)
    }

    let source: any AssetStore
    /// Nil only verifies the source.
    let target: (store: any AssetStore, area: StagingArea)?
    /// Whether what the target has already is hashed. If not, the right size will do.
    let verifiesTarget: Bool

    /// `progress` is told how many are done.
    func run(_ items: [Item], _ cancellation: Cancellation, progress: (Int) throws -> Void) throws -> Outcome {
        var outcome = Outcome()
        var done: Int = 0
        for batch in items.split(intoRunsOf: 200, weighing: 1_000_000_000, by: \.bytes) {
            var staged: [StagedAsset] = []
            for finding in batch.parallelMap({ item in Result { try examine(item, cancellation) } }) {
                switch try finding.get() {
                case .sound: break
                case .staged(let copy): staged.append(copy)
                case .damaged(let id): outcome.damaged.append(id)
                }
            }
            try target?.store.store(staged)
            outcome.copied += staged.count
            outcome.bytes += staged.reduce(0) { $0 + $1.size }
            done += batch.count
            try progress(done)
        }
        return outcome
    }

    private func examine(_ item: Item, _ cancellation: Cancellation) throws -> Finding {
        try cancellation.check()
        func isSound(in store: any AssetStore) throws -> Bool {
            try store.open(item.id).map { try AssetID(of: $0, cancellation: cancellation) } == item.id
        }
        guard let (store, area) = target else { return try isSound(in: source) ? .sound : .damaged(item.id) }
        if try store.size(of: item.id) == item.bytes, try !verifiesTarget || isSound(in: store) { return .sound }
        let copy: StagedAsset? = try source.open(item.id).map { try area.stage($0) { _ in try cancellation.check() } }
        return copy.flatMap { $0.id == item.id ? .staged($0) : nil } ?? .damaged(item.id)
    }
}

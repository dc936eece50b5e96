/// Where one library's melody indexes are kept.
struct MelodyIndexes: Sendable {
    /// Nil for a library that is not on disk.
    let folder: LocalPath?
    let onWarning: @Sendable (Problem) -> Void

    func open(_ name: String, source: some MelodySource) throws -> MelodyIndex {
        do {
            return try MelodyIndex.open(folder.map { $0 / name }, source: source)
        } catch let problem as Problem where folder != nil && problem.code != .damaged {
            // An index is only a copy, so a full or read-only cache slows a search but does not stop it.
            onWarning(problem)
            return try MelodyIndex.open(nil, source: source)
        }
    }
}

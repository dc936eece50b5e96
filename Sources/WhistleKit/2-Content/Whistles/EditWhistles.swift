/// Makes the same changes to the caller's own whistles, to all of them or to none.
/// Only the details named change, so two people's edits of different details merge.
public struct EditWhistles: Request {
    public typealias Response = [Whistle]
    public let ids: [Whistle.ID]
    public var changes: WhistleChanges
    /// Refuses the edit, with a `Conflict`, if a whistle is no longer at this revision.
    public var ifRevision: Int?

    /// With `ifRevision`, a whistle that has moved on is a conflict.
    public init(_ ids: [Whistle.ID], changes: WhistleChanges, ifRevision: Int? = nil) {
        self.ids = ids
        self.changes = changes
        self.ifRevision = ifRevision
    }
}

/// The three sides of a stale edit.
public struct Conflict: Codable, Hashable, Sendable {
    /// The ancestor with the refused changes made.
    public let attempted: Whistle
    public let current: Whistle
    /// The revision that the edit started from; nil if there never was one with that number.
    public let ancestor: Whistle?
}

extension Problem {
    /// Set when the code is `conflict`.
    public var conflict: Conflict? { attachment as? Conflict }
}

extension EditWhistles: WriteOperation {
    func run(in context: Context) throws -> [Whistle] {
        let edited: [Whistle] = try context.whistles.requireOwned(ids, to: "edit it").map { whistle in
            if let ifRevision, ifRevision != whistle.record.revision {
                throw try conflict(with: whistle, since: ifRevision, in: context)
            }
            return try context.edits.save(whistle.details.applying(changes, in: context), on: whistle)
        }
        // A misspelt name would leave in sight the field that was to be hidden.
        let known: Set<String> = Set(edited.flatMap(\.fields.keys).map(\.asHeading))
        if !edited.isEmpty,
            let unknown: String = changes.shownFields?.keys.filter({ !known.contains($0.asHeading) }).min()
        {
            throw Problem(
                .invalidInput, "There is no field '\(unknown.prefix(60))' to show or hide.",
                hint: Spelling.hint(
                    for: unknown, among: known.sorted(), otherwise: "Nothing was changed. Check its name."))
        }
        return edited
    }

    private func conflict(with whistle: StoredWhistle, since revision: Int, in context: Context) throws -> Problem {
        let current: Whistle = whistle.record
        let ancestor: Whistle? = try context.whistles.details(of: whistle, atRevision: revision).map {
            current.with($0, revision: revision)
        }
        let base: Whistle = ancestor ?? current
        var problem = Problem(
            .conflict, "Whistle \(current.id) is at revision \(current.revision), not \(revision).",
            hint: "Nothing was changed. Look at it again, then repeat the edit from revision \(current.revision).")
        problem.attachment = Conflict(
            attempted: base.with(try base.details.applying(changes, in: context), revision: base.revision),
            current: current, ancestor: ancestor)
        return problem
    }
}

/// Changes one whistle, as `EditWhistles` does several.
public struct EditWhistle: Request {
    public typealias Response = Whistle
    public let id: Whistle.ID
    public var changes: WhistleChanges
    public var ifRevision: Int?

    /// With `ifRevision`, a whistle that has moved on is a conflict.
    public init(_ id: Whistle.ID, changes: WhistleChanges, ifRevision: Int? = nil) {
        self.id = id
        self.changes = changes
        self.ifRevision = ifRevision
    }
}

extension EditWhistle: WriteOperation {
    func run(in context: Context) throws -> Whistle {
        try EditWhistles([id], changes: changes, ifRevision: ifRevision).run(in: context)[0]
    }
}

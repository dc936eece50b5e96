/// Takes back one of the caller's edits, on all of its whistles. A detail that has changed again since stays as it is.
/// The undo is an edit too, and can be undone.
public struct UndoEdit: Request {
    /// What an undo changed and what it left.
    public struct Response: Codable, Hashable, Sendable {
        /// As it was before the undo.
        public let edit: PastEdit
        /// Those that it changed.
        public let restored: [Whistle.ID]
        /// Those on which it left something that had changed since.
        public let spared: [Whistle.ID]
        /// Those that more people can hear afterwards, or whose fields more people can read.
        public let exposed: [Whistle.ID]
    }

    public let id: PastEdit.ID
    /// Says what would change, and saves nothing.
    public var dryRun: Bool?

    /// A dry run only says what would change.
    public init(_ id: PastEdit.ID, dryRun: Bool = false) {
        self.id = id
        self.dryRun = dryRun
    }
}

extension UndoEdit: Operation {
    var writes: Bool { dryRun != true }

    func run(in context: Context) throws -> Response {
        try context.access.requireAccount()
        let find: SQL =
            "SELECT \(PastEdit.columns) FROM edit e WHERE e.id = \(id) AND e.owner = \(context.access.caller)"
        guard let row: Row = try context.transaction.rows(find).first else { throw Problem.noEdit(id.rawValue) }
        let edit = try PastEdit(row, in: context.transaction)
        guard !edit.isUndone else {
            throw Problem(.alreadyDone, "Edit \(id) has been undone already.", hint: "Nothing was changed.")
        }
        let outcome: EditReversal.Outcome = try EditReversal(context: context, writes: writes).run(on: row["seq"])
        return Response(edit: edit, restored: outcome.restored, spared: outcome.spared, exposed: outcome.exposed)
    }
}

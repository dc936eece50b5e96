import FoundationEssentials

/// Lists the caller's imports, newest first.
public struct ListImports: PagedRequest {
    public typealias Item = PastImport
    public typealias Response = Page<PastImport>

    public var limit: Int?
    public var after: String?

    public init(limit: Int? = nil) { self.limit = limit }
}

extension ListImports: ReadOperation {
    func run(in context: Context) throws -> Page<PastImport> {
        try context.access.requireAccount()
        return try Keyset.newestFirst(by: "r.seq").page(
            for: self,
            columns:
                """
                r.*, (SELECT count(*) FROM whistle WHERE import_run = r.seq) AS whistles, \
                (SELECT count(DISTINCT x.whistle) \(ImportMemory.sheetSteps)) AS updated
                """,
            from: "import_run r", where: ["r.owner = \(context.access.caller)"], in: context
        ) {
            try PastImport(
                id: $0["id"], source: $0["source"], createdAt: $0["created_at"], whistles: $0["whistles"],
                updated: $0["updated"])
        }
    }
}

/// Deletes the whistles that an import added, but for those that have since been edited, published or answered.
/// Importing the files again brings them back. It also undoes what its sheet changed on earlier whistles.
public struct UndoImport: Request {
    /// A whistle that an undo leaves, and why.
    public struct Spared: Codable, Hashable, Sendable {
        public let whistle: Whistle.ID
        /// What has happened to it, such as "edited".
        public let reason: String
    }

    /// What an undo deleted and what it left.
    public struct Response: Codable, Hashable, Sendable {
        public let deleted: [Whistle.ID]
        public let spared: [Spared]
        /// The earlier whistles that are as they were before its sheet. Nil from an older server.
        public let restored: [Whistle.ID]?
    }

    public let id: PastImport.ID
    /// Says what would go, and deletes nothing.
    public var dryRun: Bool?

    /// A dry run only says what would go.
    public init(_ id: PastImport.ID, dryRun: Bool = false) {
        self.id = id
        self.dryRun = dryRun
    }
}

extension UndoImport: Operation {
    var writes: Bool { dryRun != true }

    func run(in context: Context) throws -> Response {
        let run: Int = try context.importRun(id)
        let rows: [Row] = try context.transaction.rows(
            "SELECT id, since_import FROM whistle WHERE import_run = \(run) ORDER BY seq")
        var deleted: [Whistle.ID] = []
        var spared: [Spared] = []
        for row in rows {
            if let reason: String = try row["since_import"] {
                spared.append(Spared(whistle: try row["id"], reason: reason))
            } else {
                deleted.append(try row["id"])
            }
        }
        let sheet: Int? = try context.transaction.value(
            """
            SELECT e.seq FROM edit e JOIN import_run r ON r.owner = e.owner AND r.occasion = e.occasion \
            WHERE r.seq = \(run) AND e.is_undone = 0
            """
        )
        let reversal: EditReversal.Outcome? = try sheet.map(EditReversal(context: context, writes: writes).run)
        spared += (reversal?.spared ?? []).map { Spared(whistle: $0, reason: "edited") }
        for id in deleted where writes {
            let whistle: StoredWhistle = try context.whistles.requireVisible(id)
            try context.whistles.delete(whistle, isUndo: true)
            try context.imports.forget(whistle.asset)
        }
        if writes { try context.imports.dropFinished(of: context.access.author()) }
        return Response(deleted: deleted, spared: spared, restored: reversal?.restored ?? [])
    }
}

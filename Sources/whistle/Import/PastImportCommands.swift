import WhistleKit

extension Command {
    static let imports: Command = Command(
        name: "imports", summary: "List your past imports, newest first.", options: Option.paging,
        examples: ["imports", "list --import last", "imports undo 4hx2"]
    ) { session in
        let columns: [Table.Column] = [
            .init(title: "ID"), .init(title: "WHEN", dropOrder: 1), .init(title: "WHISTLES", alignsRight: true),
            .init(title: "FROM", leastWidth: 24), .init(title: "UPDATED", alignsRight: true, dropOrder: 2),
        ]
        try await session.list(ListImports(), in: columns, ifEmpty: "You have no imports.") {
            ["\($0.id, .cyan)", "\($0.createdAt.localText)", "\($0.whistles)", "\($0.source)", "\($0.updated ?? 0)"]
        }
    }

    static let importsUndo: Command = Command(
        name: "imports undo",
        summary: "Delete the whistles that an import added, and take back what its sheet changed.",
        details: """
            It asks first, and spares those that have since been edited, published or answered. \
            IMPORT is an ID from `whistle imports`, or 'last'. Your own files are not touched.
            """,
        operands: [Operand("IMPORT")], options: [.yes, .dryRun],
        examples: ["imports undo last", "imports undo 4hx2 --dry-run"]
    ) { session in
        let console: Console = session.console
        let isDryRun: Bool = session.input.has(.dryRun)
        let library: any WhistleService = try await session.library()
        let past: PastImport = try await library.pastImport(session.operand(0))
        var result: UndoImport.Response = try await library.perform(UndoImport(past.id, dryRun: true))
        if !isDryRun {
            if !session.input.has(.yes), !result.deleted.isEmpty {
                try await console.confirmDeleting(
                    """
                    \(result.deleted.count) of the \(counted(past.whistles, "whistle")) imported from \(past.source) at \
                    \(past.createdAt.localText)
                    """
                )
            }
            result = try await library.perform(UndoImport(past.id))
        }
        let count: Int = result.restored?.count ?? 0
        let restored: String =
            count == 0 ? "" : " and \(isDryRun ? "restore" : "restored") \(count) that its sheet had changed"
        let spared: [Text] = result.spared.map {
            let change: String = $0.reason == "answered" ? "guessed on or answered" : $0.reason
            return "\("spared", .yellow)  \($0.whistle, .cyan)  It has since been \(change)."
        }
        let deleted: String = "\(isDryRun ? "Would delete" : "Deleted") \(counted(result.deleted.count, "whistle"))"
        let sparing: String = spared.isEmpty ? "" : ", sparing \(spared.count)"
        try console.show(result, spared + ["\(deleted)\(restored)\(sparing)."])
    }
}

extension WhistleService {
    /// By the start of its ID, or "last".
    func pastImport(_ typed: String) async throws -> PastImport {
        let imports: [PastImport] = try await all(ListImports())
        let found: [PastImport] =
            typed.lowercased() == "last" ? Array(imports.prefix(1)) : imports.filter { $0.id.starts(with: typed) }
        guard found.count <= 1 else {
            throw Problem(.ambiguous, "More than one import's ID starts with '\(typed)'.", hint: "Type more of it.")
        }
        guard let past: PastImport = found.first else { throw Problem.noImport(typed) }
        return past
    }
}

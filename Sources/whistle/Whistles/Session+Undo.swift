import WhistleKit

extension Session {
    func listEdits() async throws {
        let library: any WhistleService = try await library()
        let whistle: Whistle.ID? = try await ids(library.whistleID).first
        let columns: [Table.Column] = [
            .init(title: "ID"), .init(title: "WHEN", dropOrder: 1), .init(title: "CHANGED", leastWidth: 30),
        ]
        try await list(ListEdits(of: whistle), in: columns, ifEmpty: "You have no edits.") { edit in
            let remark: String = edit.isUndone ? " (undone)" : edit.isUndo ? " (an undo)" : ""
            return ["\(edit.id, .cyan)", "\(edit.createdAt.localText)", "\(edit.summary)\(remark, .dim)"]
        }
    }

    /// With no ID it takes the newest that still stands, so that doing it again goes further back.
    func undoEdit() async throws {
        let library: any WhistleService = try await library()
        let edit: PastEdit = try await pastEdit(input.operands.first?.text ?? "last", in: library)
        let isDryRun: Bool = input.has(.dryRun)
        var result: UndoEdit.Response = try await library.perform(UndoEdit(edit.id, dryRun: true))
        if !isDryRun {
            if !result.exposed.isEmpty {
                try await confirm(
                    "This lets more people hear or read \(counted(result.exposed.count, "whistle")). Undo it?")
            }
            let before: Set<Whistle.ID> = Set(result.restored)
            result = try await library.perform(UndoEdit(edit.id))
            for id in result.restored where !before.contains(id) {
                console.note(
                    "\(id, .cyan) is the new ID of a whistle that was public and is unlisted again. Its old link works only for you."
                )
            }
        }
        let spared: [Text] = result.spared.map {
            "\("spared", .yellow)  \($0, .cyan)  What has changed since stays as it is."
        }
        let verdict: String = "\(isDryRun ? "Would restore" : "Restored") \(counted(result.restored.count, "whistle"))"
        try console.show(
            result, spared + ["\(verdict). The edit of \(edit.createdAt.localText) had changed \(edit.summary)."])
    }

    private func pastEdit(_ typed: String, in library: any WhistleService) async throws -> PastEdit {
        let wantsLast: Bool = typed.lowercased() == "last"
        var found: [PastEdit] = []
        try await library.forEachPage(of: ListEdits()) { page in
            found += page.items.filter { wantsLast ? !$0.isUndo && !$0.isUndone : $0.id.starts(with: typed) }
            return found.isEmpty || !wantsLast
        }
        guard found.count <= 1 || wantsLast else {
            throw Problem(.ambiguous, "More than one edit's ID starts with '\(typed)'.", hint: "Type more of it.")
        }
        guard let edit: PastEdit = found.first else { throw Problem.noEdit(wantsLast ? nil : typed) }
        return edit
    }
}

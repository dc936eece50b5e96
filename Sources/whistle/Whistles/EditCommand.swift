import WhistleKit

extension Option {
    fileprivate static let ifRevision: Option = Option(
        "if-revision", value: "N", "Refuse if it has been edited since this revision.")
    fileprivate static let showField: Option = Option(
        "show-field", value: "NAME", "Let whoever can hear it read this field. Can be repeated.")
    fileprivate static let hideField: Option = Option(
        "hide-field", value: "NAME", "Keep this field to yourself. Can be repeated.")
    fileprivate static let undo: Option = Option("undo", "Take back your last edit, or the one whose ID is given.")
    fileprivate static let history: Option = Option("history", "List your edits, or those of one whistle.")
}

extension Command {
    static let edit: Command = Command(
        name: "edit", summary: "Change your whistles' details.",
        details: """
            Only the details that you name change, and an empty value clears one. \
            Use - to read IDs from standard input. Either every whistle changes or none does.

            An edit can be undone, however many whistles it changed. Whatever has changed again since stays as it is.
            """,
        operands: [Operand("ID", .any)],
        options: Option.details + [.showField, .hideField, .ifRevision, .undo, .history, .dryRun, .yes],
        examples: [
            "edit 7k3m --title 'Lift music' --field mood=calm",
            "list --path demos --all | whistle edit - --visibility public",
            "edit --undo",
        ]
    ) { session in
        let input: Input = session.input
        var changes: WhistleChanges = try input.details()
        let shown: [(String, Bool)] =
            input.texts(.showField).map { ($0, true) } + input.texts(.hideField).map { ($0, false) }
        if !shown.isEmpty { changes.shownFields = Dictionary(shown) { $1 } }
        if let mode: Option = [.undo, .history].first(where: input.has) {
            for option in Option.details + [.showField, .hideField, .ifRevision] {
                try input.forbid(option, with: mode)
            }
            try input.forbid(.undo, with: .history)
            guard input.operands.count <= 1 else {
                throw Problem(.usage, "--\(mode.name) takes one ID at most.", hint: "Leave the others out.")
            }
            return try await input.has(.undo) ? session.undoEdit() : session.listEdits()
        }
        guard !input.operands.isEmpty, !input.has(.dryRun) else {
            throw Problem(
                .usage, input.has(.dryRun) ? "--dry-run is for --undo." : "edit needs an ID.",
                advice: "See \(command: "whistle help edit").")
        }
        let revision: Int? = try session.input.count(.ifRevision)
        guard changes != WhistleChanges() else {
            throw Problem(
                .usage, "There is nothing to change.", hint: "Name a detail, such as --title or --visibility.")
        }
        let library: any WhistleService = try await session.library()
        let edited: [Whistle]
        let lastEdit: PastEdit.ID? =
            try await session.console.printsJSON ? nil : library.perform(ListEdits(limit: 1)).items.first?.id
        var asked: Set<Whistle.ID> = []
        do {
            let request = try await EditWhistles(
                session.ids(library.whistleID), changes: changes, ifRevision: revision)
            asked = Set(request.ids)
            let isUnderSeal: Bool =
                changes != changes.outsideSeal
            let sealed: Whistle? =
                isUnderSeal || Passphrase.isSet ? try await library.sealedWhistles(among: request.ids).first : nil
            edited =
                if let sealed, let vault: Vault = try await session.unsealed(sealed, in: library).vault {
                    try await vault.edit(request)
                } else { try await library.perform(request) }
        } catch let problem as Problem {
            session.console.report(problem)
            for line in problem.conflict?.comparison(for: changes) ?? [] { session.console.explain(line) }
            throw AlreadyReported()
        }
        if session.console.printsJSON { return try session.console.print(json: edited) }
        try session.console.print(
            edited.map { "\($0.id, .cyan)  \($0.displayName, .bold): \($0.placement), revision \($0.revision)" })
        if edited.contains(where: { !asked.contains($0.id) && $0.visibility == .unlisted }) {
            session.console.note(
                "A whistle that was public has a new ID now that it is unlisted. Its old link works only for you.")
        }
        let undo: String =
            try await library.perform(ListEdits(limit: 1)).items.first.flatMap {
                $0.id == lastEdit ? nil : " To take it back: \(session.suggested("edit --undo \($0.id)"))"
            } ?? ""
        session.console.note("Edited \(counted(edited.count, "whistle")).\(undo)")
    }
}

extension Conflict {
    /// Each detail that the edit named, and that is now something else.
    fileprivate func comparison(for changes: WhistleChanges) -> [Text] {
        let yours: [String: String] = attempted.detailTexts
        let theirs: [String: String] = current.detailTexts
        let differing: [String] = Set(yours.keys).union(theirs.keys).filter { yours[$0] != theirs[$0] }.sorted()
        return differing.filter(changes.names).map { key in
            let name = String(key.trimmingPrefix("fields."))
            func quoted(_ whistle: Whistle) -> String { whistle.detailTexts[key].map { "'\($0)'" } ?? "empty" }
            let before: String = ancestor.map { "was \(quoted($0)), " } ?? ""
            return "       \(name, .bold) \(before)is now \(quoted(current)), and yours is \(quoted(attempted))"
        }
    }
}

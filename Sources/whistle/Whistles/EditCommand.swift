import WhistleKit

extension Option {
    fileprivate static let ifRevision: Option = Option(
        "if-revision", value: "N", "Refuse if it has been edited since this revision.")
}

extension Command {
    static let edit: Command = Command(
        name: "edit", summary: "Change your whistles' details.",
        details: """
            Only the details that you name change, and an empty value clears one. \
            Use - to read IDs from standard input. Either every whistle changes or none does.
            """,
        operands: [Operand("ID", .oneOrMore)], options: Option.details + [.ifRevision],
        examples: [
            "edit 7k3m --title 'Lift music' --field mood=calm",
            "list --path demos --all | whistle edit - --visibility public",
        ]
    ) { session in
        let changes: WhistleChanges = try session.input.details()
        let revision: Int? = try session.input.count(.ifRevision)
        guard changes != WhistleChanges() else {
            throw Problem(
                .usage, "There is nothing to change.", hint: "Name a detail, such as --title or --visibility.")
        }
        let library: any WhistleService = try await session.library()
        let edited: [Whistle]
        do {
            let request = try await EditWhistles(
                session.ids(library.whistleID), changes: changes, ifRevision: revision)
            let isUnderSeal: Bool =
                changes
                != WhistleChanges(genre: changes.genre, visibility: changes.visibility, channel: changes.channel)
            let sealed: Whistle? =
                isUnderSeal || Passphrase.isSet ? try await library.sealedWhistles(among: request.ids).first : nil
            edited =
                if let sealed, let vault: Vault = try await session.unsealed(sealed, in: library).vault {
                    try await vault.edit(request)
                } else { try await library.perform(request) }
        } catch let problem as Problem {
            session.console.report(problem)
            for line in problem.conflict?.comparison ?? [] { session.console.note(line) }
            throw AlreadyReported()
        }
        if session.console.printsJSON { return try session.console.print(json: edited) }
        try session.console.print(
            edited.map { "\($0.id, .cyan)  \($0.displayName, .bold): \($0.placement), revision \($0.revision)" })
        session.console.note("Edited \(counted(edited.count, "whistle")).")
    }
}

extension Conflict {
    /// Each detail on which the three sides differ.
    fileprivate var comparison: [Text] {
        let details: [(name: String, read: (Whistle) -> String?)] =
            [
                ("title", \.title), ("comment", \.comment), ("genre", \.genre), ("visibility", \.placement),
                ("recorded", \.recordedAt?.localText),
            ]
            + Set(current.fields.keys).union(attempted.fields.keys).sorted().map { name in (name, { $0.fields[name] }) }
        return details.filter { $0.read(attempted) != $0.read(current) }.map { name, read in
            func quoted(_ whistle: Whistle) -> String { read(whistle).map { "'\($0)'" } ?? "empty" }
            let before: String = ancestor.map { "was \(quoted($0)), " } ?? ""
            return "       \(name, .bold) \(before)is now \(quoted(current)), and yours is \(quoted(attempted))"
        }
    }
}

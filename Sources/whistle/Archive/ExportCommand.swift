import WhistleKit

extension Option {
    fileprivate static let asFormat: Option = Option(
        "as-format", value: "FORMAT", "How to write the details, instead of JSON.", completing: .oneOf(ExportFormat.all)
    )
    fileprivate static let unseal: Option = Option("unseal", "Write sealed whistles unencrypted, as private ones.")
    fileprivate static let replace: Option = Option("force", letter: "f", "Replace the details in an earlier export.")
}

extension Command {
    static let export: Command = Command(
        name: "export", summary: "Save your whistles to a folder, with their suggestions.",
        details: """
            The original files go under recordings/, named by their titles, and the details go in one file beside it. \
            `whistle import` of a JSON export brings everything back, here or in another library.
            With no IDs it takes them all. Use - to read IDs from standard input.
            """,
        operands: [Operand("FOLDER", completing: .folders), Operand("ID", .any)],
        options: [.asFormat, .unseal, .replace],
        examples: [
            "export ~/whistles", "export for-excel --as-format csv",
            "list --path demos --all | whistle export demos-only -",
        ]
    ) { session in
        let input: Input = session.input
        let console: Console = session.console
        var request = Export(to: input.operands[0].path, format: try input.choice(.asFormat) ?? .json)
        let library: any WhistleService = try await session.library()
        request.overwrites = input.has(.replace)
        if input.operands.count > 1 { request.selection = try await session.ids(after: 1, library.whistleID) }
        if input.has(.unseal) {
            guard let vault: Vault = try await session.vault(for: library, asking: "Passphrase:") else {
                throw Problem.noPassphrase
            }
            request.vault = vault
        }
        var done: Int = 0
        let summary: Export.Summary = try await library.export(request) { step in
            done += 1
            if let problem: Problem = step.error { return console.report(problem) }
            try console.show(JSONWithExtraKeys(nil, ["id": step.id, "path": step.path]), [])
            console.status("\(counted(done, "whistle")) so far…")
        }
        let things: String = "\(counted(summary.whistles, "whistle")) and \(counted(summary.suggestions, "suggestion"))"
        if !console.printsJSON {
            try console.print(
                "Exported \(things, .bold) from \(try session.place()). Their details are in \(summary.path)")
        }
        if summary.sealed > 0 {
            console.explain(
                "\(counted(summary.sealed, "whistle is", "whistles are")) still sealed, and will need the passphrase.")
        }
        guard summary.failed > 0 else { return }
        console.warn("\(counted(summary.failed, "recording")) could not be written, though the details were.")
        throw AlreadyReported()
    }
}

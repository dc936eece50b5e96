import WhistleKit

extension Command {
    static let delete: Command = Command(
        name: "delete", summary: "Delete your whistles, with their suggestions and comments.",
        details: """
            It says what will go and asks first, so with no terminal it needs --yes. \
            A recording's bytes are freed unless another whistle uses them. \
            Use - to read IDs from standard input. Either every whistle goes or none does.
            """,
        operands: [Operand("ID", .oneOrMore)], options: [.yes],
        examples: ["delete 7k3m", "list --search 'mic test' --all | whistle delete - --yes"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let ids: [Whistle.ID] = try await session.ids(library.whistleID)
        if !session.input.has(.yes), !ids.isEmpty {
            try await confirm(library.perform(PreviewDeletion(of: ids)), on: session.console)
        }
        let deleted: [Deletion] = try await library.perform(DeleteWhistles(ids))
        if session.console.printsJSON {
            return try session.console.print(json: deleted.map { JSONWithExtraKeys($0, ["id": $0.whistle.id]) })
        }
        try session.console.print("Deleted \(describe(deleted)).")
    }

    private static func confirm(_ doomed: [Deletion], on console: Console) async throws {
        let names: [Text] = doomed.prefix(10).map { "\($0.whistle.id, .cyan)  \($0.whistle.displayName)" }
        try await console.confirmDeleting(
            describe(doomed), showing: names + (doomed.count > 10 ? ["and \(doomed.count - 10) more"] : []))
    }

    private static func describe(_ deletions: [Deletion]) -> String {
        func total(_ part: (Deletion) -> Int) -> Int { deletions.map(part).reduce(0, +) }
        let parts: [String?] = [
            counted(deletions.count, "whistle"),
            total(\.suggestions) > 0 ? counted(total(\.suggestions), "suggestion") : nil,
            total(\.votes) > 0 ? counted(total(\.votes), "vote") : nil,
            total { $0.comments ?? 0 } > 0 ? counted(total { $0.comments ?? 0 }, "comment") : nil,
            total(\.bytesFreed) > 0 ? "\(ByteCount.text(total(\.bytesFreed))) of audio" : nil,
        ]
        let isShared: Bool = !deletions.isEmpty && total(\.bytesFreed) == 0
        return Spelling.list(parts.compactMap { $0 }, joinedBy: "and")
            + (isShared ? " (another whistle keeps the audio)" : "")
    }
}

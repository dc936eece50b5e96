import WhistleKit

extension Option {
    fileprivate static let back: Option = Option("back", "From those stores to the folder instead.")
    fileprivate static let reopen: Option = Option(
        "reopen", "Use the old copy that a migration left behind, as a library of its own.")
    fileprivate static let despiteDamage: Option = Option("partial", "Go on even if some recordings are damaged.")
}

extension Command {
    static let migrate: Command = Command(
        name: "migrate", summary: "Copy a library from its folder to PostgreSQL and S3, or back.",
        details: """
            WHISTLE_DATABASE and WHISTLE_ASSETS name the stores, and either will do alone. \
            A server that is still running saves nothing more. \
            It verifies every hash and every table, replaces nothing, and carries on if it is run again.
            """,
        options: [.back, .despiteDamage, .reopen], examples: ["migrate", "migrate --back --library ~/whistle-again"]
    ) { session in
        let stores: Stores = try session.stores()
        if session.input.has(.reopen) {
            let name: String = try await Library.reopen(session.hostsFolder() ?? Library.defaultFolder, stores: stores)
            return try session.console.show(
                ["database": name], ["\(name, .bold) is a library again, as it was when it was migrated."])
        }
        guard !stores.areInFolder else {
            throw Problem(
                .usage, "migrate needs somewhere to go.",
                hint: "Set WHISTLE_DATABASE=postgresql://…, WHISTLE_ASSETS=s3://BUCKET/PREFIX, or both.")
        }
        let report: MigrationReport = try await Interruption.cancelling {
            try await Library.migrate(
                session.hostsFolder() ?? Library.defaultFolder, stores: stores, back: session.input.has(.back),
                allowsDamage: session.input.has(.despiteDamage), progress: session.console.showCount)
        }
        try session.console.show(
            report,
            [
                """
                The library's \(counted(report.whistles, "whistle is", "whistles are")) now in \
                \(report.database, .bold), with the recordings in \(report.assets, .bold).
                """,
                """
                Verified \(counted(report.rows, "row")) and \
                \(counted(report.recordings - report.damaged.count, "recording")). \
                Copied now: \(counted(report.copied, "recording")).
                """,
            ])
        if session.input.has(.back) { session.console.note("To use it, unset WHISTLE_DATABASE and WHISTLE_ASSETS.") }
        guard report.damaged.isEmpty else {
            throw Problem(
                .damaged, "It lacks \(counted(report.damaged.count, "damaged recording")).",
                advice: "\(command: "whistle check") names their whistles.")
        }
    }
}

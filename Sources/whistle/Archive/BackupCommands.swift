import WhistleKit

extension Option {
    fileprivate static let keep: Option = Option(
        "keep", value: "N", "Afterwards, remove all but the newest N snapshots.")
    fileprivate static let verify: Option = Option("verify", "Hash what the backup has already, and mend any damage.")
    fileprivate static let snapshot: Option = Option(
        "snapshot", value: "ID", "This one, instead of the newest. A day, such as 2026-03-01, will do.")
    fileprivate static let new: Option = Option(
        "new", "Start a backup here, though it looks as if its disk were missing.")
    fileprivate static let deleted: Option = Option(
        "deleted", "List instead the whistles that it has and the library lacks.")
    fileprivate static let partial: Option = Option("partial", "Restore even if some recordings are damaged.")
    fileprivate static let onlyVerify: Option = Option("dry-run", "Verify every hash, and restore nothing.")
}

extension Command {
    static let backup: Command = Command(
        name: "backup", summary: "Add a snapshot of the whole library to a backup folder.",
        details: """
            It holds everyone's whistles and accounts, as they were at one moment. The library can be served and \
            written to meanwhile. Only recordings that the folder lacks are copied.
            """,
        operands: [Operand("FOLDER", completing: .folders)], options: [.keep, .verify, .new],
        examples: ["backup /mnt/usb/whistle", "backup /mnt/usb/whistle --keep 30"]
    ) { session in
        var request = Backup(to: session.input.operands[0].path)
        request.keep = try session.input.count(.keep)
        request.verifies = session.input.has(.verify)
        request.startsAnew = session.input.has(.new)
        let library: Library = try await session.hostsLibrary(ifMissing: .fail)
        let report: Backup.Report = try await Interruption.cancelling { [request] in
            try await library.backUp(request, progress: session.console.showCount)
        }
        let pruned: String =
            report.removedSnapshots > 0 ? " Removed \(counted(report.removedSnapshots, "old snapshot"))." : ""
        try session.console.show(
            report,
            [
                "Saved snapshot \(report.snapshot.id, .cyan) of \(report.snapshot.library): \(report.snapshot.contents).",
                "Copied \(counted(report.copied, "new recording")) (\(ByteCount.text(report.copiedBytes))).\(pruned)",
            ])
        guard report.snapshot.missing.isEmpty else {
            throw Problem(
                .damaged,
                "The snapshot lacks \(counted(report.snapshot.missing.count, "recording")) that the library has lost or damaged.",
                advice: "\(command: "whistle check") says which, and how to mend them. Then back up again.")
        }
    }

    static let backups: Command = Command(
        name: "backups", summary: "List the snapshots in a backup folder.",
        operands: [Operand("FOLDER", completing: .folders)],
        options: [.deleted, .snapshot], examples: ["backups /mnt/usb/whistle", "backups /mnt/usb/whistle --deleted"]
    ) { session in
        if session.input.has(.deleted) { return try await session.listDeletedWhistles() }
        for snapshot in try BackupFolder(session.input.operands[0].path).snapshots()
        where snapshot.id.hasPrefix(session.input.text(.snapshot) ?? "") {
            let gaps: String = snapshot.missing.isEmpty ? "" : "  (\(snapshot.missing.count) missing)"
            try session.console.show(
                snapshot, ["\(snapshot.id, .cyan)  \(snapshot.contents), from \(snapshot.library)\(gaps, .red)"])
        }
    }

    static let restore: Command = Command(
        name: "restore", summary: "Make a library from a backup, or bring back some of its whistles.",
        details:
            """
            It verifies every hash, and never replaces a library: name a new folder with --library if yours is still there.

            With IDs, it brings only those whistles into the library that is there, as private ones, \
            each from the newest snapshot that has it. \
            Use - to read IDs from standard input.
            """,
        operands: [Operand("FOLDER", completing: .folders), Operand("ID", .any)],
        options: [.snapshot, .partial, .onlyVerify],
        examples: [
            "restore /mnt/usb/whistle --library ~/restored", "restore /mnt/usb/whistle --dry-run",
            "restore /mnt/usb/whistle 7k3m",
        ]
    ) { session in
        let input: Input = session.input
        if input.operands.count > 1 { return try await session.restoreWhistles() }
        var request = Restore(
            into: input.has(.onlyVerify) ? nil : try session.hostsFolder() ?? Library.defaultFolder)
        request.snapshot = input.text(.snapshot)
        request.allowsDamage = input.has(.partial)
        request.stores = try session.stores()

        let report: Restore.Report = try await Interruption.cancelling { [request] in
            try await BackupFolder(input.operands[0].path).restore(request, progress: session.console.showCount)
        }
        let library: String? = try request.library?.absolute().description
        let target: String = library.map { " to " + (request.stores.database == nil ? $0 : "WHISTLE_DATABASE") } ?? ""
        let verb: String = library == nil ? "Checked" : "Restored"
        try session.console.show(
            JSONWithExtraKeys(report, ["library": library]),
            ["\(verb) snapshot \(report.snapshot.id, .cyan)\(target): \(report.snapshot.contents)."])
        guard !report.damaged.isEmpty else { return session.console.note("Every hash is right.") }
        throw Problem(
            .damaged,
            "The backup has \(counted(report.damaged.count, "missing or damaged recording")), such as \(report.damaged[0]).",
            advice: library == nil
                ? "\(command: "whistle backup --verify") copies them again."
                : "\(command: "whistle check") names their whistles, and how to mend them.")
    }
}

extension Session {
    fileprivate func listDeletedWhistles() async throws {
        let saved: [SavedWhistle] = try await hostsLibrary(ifMissing: .fail).whistlesOnlyIn(
            BackupFolder(input.operands[0].path), snapshot: input.text(.snapshot))
        if console.printsJSON {
            return try console.print(json: saved.map { JSONWithExtraKeys($0.whistle, ["snapshot": $0.snapshot]) })
        }
        if saved.isEmpty { return console.note("The library has every whistle that the backup has.") }
        var table = Table([
            .init(title: "ID"), .init(title: "TITLE", leastWidth: 20),
            .init(title: "OWNER", leastWidth: 8, dropOrder: 1),
            .init(title: "LAST SNAPSHOT", dropOrder: 2),
        ])
        try table.print(
            saved.map {
                ["\($0.whistle.id, .cyan)", "\($0.whistle.displayName)", "\($0.whistle.owner)", "\($0.snapshot)"]
            }, on: console)
    }

    fileprivate func restoreWhistles() async throws {
        let isDryRun: Bool = input.has(.onlyVerify)
        let prefixes: [String] = try await ids(after: 1) { SharedLink($0)?.id.rawValue ?? $0 }
        var hasFailed: Bool = false
        try await hostsLibrary(ifMissing: .fail).restore(
            prefixes, from: BackupFolder(input.operands[0].path), snapshot: input.text(.snapshot), isDryRun: isDryRun
        ) { outcome in
            switch outcome {
            case .success(let result):
                let whistle: Whistle = result.whistle
                let verdict: String =
                    result.isDuplicate ? "is there already" : isDryRun ? "can be brought back" : "is back"
                let visibility: Visibility = isDryRun && !result.isDuplicate ? .private : whistle.visibility
                try console.show(
                    JSONWithExtraKeys(whistle, ["isDuplicate": result.isDuplicate]),
                    [
                        "\(whistle.id, .cyan)  \(whistle.displayName, .bold) \(verdict) (\(whistle.owner)'s, \(visibility))."
                    ])
            case .failure(let problem):
                console.report(problem)
                hasFailed = true
            }
        }
        if hasFailed { throw AlreadyReported() }
    }
}

extension Snapshot {
    fileprivate var contents: String {
        "\(counted(whistles, "whistle")) and \(counted(recordings, "recording")) (\(ByteCount.text(bytes)))"
    }
}

extension Console {
    @Sendable func showCount(_ done: Int, of total: Int) { status("\(done) of \(counted(total, "recording"))…") }
}

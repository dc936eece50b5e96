import WhistleKit

extension Option {
    fileprivate static let keep: Option = Option(
        "keep", value: "N", "Afterwards, remove all but the newest N snapshots.")
    fileprivate static let verify: Option = Option("verify", "Hash what the backup has already, and mend any damage.")
    fileprivate static let snapshot: Option = Option(
        "snapshot", value: "ID", "This one, instead of the newest. A day, such as 2026-03-01, will do.")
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
        operands: [Operand("FOLDER", completing: .folders)], options: [.keep, .verify],
        examples: ["backup /mnt/usb/whistle", "backup /mnt/usb/whistle --keep 30"]
    ) { session in
        var request = Backup(to: session.input.operands[0].path)
        request.keep = try session.input.count(.keep)
        request.verifies = session.input.has(.verify)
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
        examples: ["backups /mnt/usb/whistle"]
    ) { session in
        for snapshot in try BackupFolder(session.input.operands[0].path).snapshots() {
            let gaps: String = snapshot.missing.isEmpty ? "" : "  (\(snapshot.missing.count) missing)"
            try session.console.show(
                snapshot, ["\(snapshot.id, .cyan)  \(snapshot.contents), from \(snapshot.library)\(gaps, .red)"])
        }
    }

    static let restore: Command = Command(
        name: "restore", summary: "Make a library from a backup.",
        details:
            "It verifies every hash, and never replaces a library: name a new folder with --library if yours is still there.",
        operands: [Operand("FOLDER", completing: .folders)], options: [.snapshot, .partial, .onlyVerify],
        examples: ["restore /mnt/usb/whistle --library ~/restored", "restore /mnt/usb/whistle --dry-run"]
    ) { session in
        let input: Input = session.input
        var request = Restore(
            into: input.has(.onlyVerify) ? nil : try session.hostsFolder() ?? Library.defaultFolder)
        request.snapshot = input.text(.snapshot)
        request.allowsDamage = input.has(.partial)
        request.stores = try session.stores()
        request.cache = try session.cache()
        let report: Restore.Report = try await Interruption.cancelling { [request] in
            try await BackupFolder(input.operands[0].path).restore(request, progress: session.console.showCount)
        }
        let library: String? = try request.library?.absolute().description
        try session.console.show(
            JSONWithExtraKeys(report, ["library": library]),
            [
                "\(library == nil ? "Checked" : "Restored") snapshot \(report.snapshot.id, .cyan)\(library.map { " to " + (request.stores.database == nil ? $0 : "WHISTLE_DATABASE") } ?? ""): \(report.snapshot.contents)."
            ])
        guard !report.damaged.isEmpty else { return session.console.note("Every hash is right.") }
        throw Problem(
            .damaged,
            "The backup has \(counted(report.damaged.count, "missing or damaged recording")), such as \(report.damaged[0]).",
            hint: library == nil
                ? "`whistle backup --verify` copies them again."
                : "`whistle check` names their whistles, and how to mend them.")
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

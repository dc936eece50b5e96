import WhistleKit

extension Command {
    static let check: Command = Command(
        name: "check", summary: "Verify the database and every recording.",
        details: "It reads every stored byte. If it finds damage, it says how to repair it and exits with 1.",
        examples: ["check"]
    ) { session in
        let library: Library = try await session.hostsLibrary()
        let report: CheckReport = try await library.check()
        var lines: [Text] = report.damage.flatMap { ["\("damaged:", .red) \($0.message)", "         \($0.repair)"] }
        let checked: String = "\(counted(report.assets, "recording")) (\(ByteCount.text(report.bytes)))"
        lines.append(
            report.damage.isEmpty
                ? "Checked the database and \(checked) in \(library.name): \("all sound", .green)."
                : "Found \(counted(report.damage.count, "problem")).")
        if report.spare.files > 0 { lines.append("`whistle gc` would remove \(report.spare.text).") }
        try session.console.show(report, lines)
        if !report.damage.isEmpty { throw AlreadyReported() }
    }

    static let gc: Command = Command(
        name: "gc", summary: "Remove spare files, and every trace of what was deleted.",
        details: "It is safe while others use the library, though their writes wait while it rewrites the database.",
        options: [.dryRun], examples: ["gc", "gc --dry-run"]
    ) { session in
        let isDryRun: Bool = session.input.has(.dryRun)
        let library: Library = try await session.hostsLibrary()
        let bytesBefore: Int = try library.databaseBytes()
        let spare: SpareFiles = try await library.collectGarbage(isDryRun: isDryRun)
        let freed: Int = max(0, bytesBefore - (try library.databaseBytes()))
        var lines: [Text] = [
            spare.files == 0 ? "There are no spare files." : "\(isDryRun ? "Would remove" : "Removed") \(spare.text)."
        ]
        if !isDryRun {
            lines.append(
                "Freed \(ByteCount.text(spare.bytes + freed)), of which \(ByteCount.text(freed)) was in the database.")
        }
        try session.console.show(JSONWithExtraKeys(spare, ["databaseBytes": freed]), lines)
    }

    static let cache: Command = Command(
        name: "cache", summary: "Show how full the download cache is.",
        details:
            "It holds conversions, and audio from servers. When it outgrows the setting cache.limit, the least recently used go first.",
        examples: ["cache", "cache clear"]
    ) { session in
        try showCache(session)
    }

    static let cacheClear: Command = Command(
        name: "cache clear", summary: "Empty the download cache. Nothing is lost.", examples: ["cache clear"]
    ) { session in
        try session.cache().clear()
        try showCache(session)
    }

    static let genres: Command = Command(name: "genres", summary: "List the genres.", examples: ["genres"]) { session in
        for name in try await session.library().perform(ListGenres()) {
            try session.console.show(["name": name], ["\(name)"])
        }
    }

    static let genresAdd: Command = Command(
        name: "genres add", summary: "Add a genre to the library.", operands: [Operand("NAME")],
        examples: ["genres add 'Sea shanty'"]
    ) { session in
        let name: String = try await session.library(ifMissing: .create).perform(
            AddGenre(session.operand(0)))
        try session.console.show(["name": name], ["The library has the genre \(name, .bold)."])
    }

    private static func showCache(_ session: Session) throws {
        let cache: DownloadCache = try session.cache()
        let status: DownloadCache.Status = try cache.status()
        let use: String = "\(ByteCount.text(status.bytes)) of \(ByteCount.text(status.limit))"
        let indexBytes: Int = try cache.indexBytes()
        try session.console.show(
            JSONWithExtraKeys(status, ["path": cache.folder.description, "indexBytes": indexBytes]),
            [
                "\(use) in \(counted(status.entries, "entry", "entries")), at \(cache.folder)",
                "The matcher's indexes there take another \(ByteCount.text(indexBytes)), which the limit does not count.",
            ])
    }
}

extension SpareFiles {
    fileprivate var text: String { "\(counted(files, "spare file")) (\(ByteCount.text(bytes)))" }
}

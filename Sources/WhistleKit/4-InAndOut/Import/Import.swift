/// Folders, or single files, to bring into a library. They are only ever read.
public struct Import: Sendable {
    public var paths: [LocalPath]
    /// Applied to every new whistle. Unless they say otherwise it is private, with its file's genre and date.
    public var details: WhistleChanges
    /// Works out every outcome and stores nothing.
    public var isDryRun: Bool
    /// Brings back what the caller imported before and then deleted.
    public var again: Bool
    /// Whether a confident match becomes an automatic suggestion, as it does for an upload.
    public var identifies: Bool = false
    /// Whether bins, old versions and unfinished copies are imported too.
    public var includesLeftovers: Bool = false
    /// Whether to read even a file whose device, inode, size and times are as the last import found them.
    public var rehashes: Bool = false
    /// Details for each file. With a sheet, an export among the files is read as plain recordings.
    public var notes: NotesSheet?

    public init(
        _ paths: [LocalPath], details: WhistleChanges = WhistleChanges(), isDryRun: Bool = false, again: Bool = false
    ) {
        self.paths = paths
        self.details = details
        self.isDryRun = isDryRun
        self.again = again
    }
}

/// What became of one file.
public struct ImportedFile: Codable, Hashable, Sendable {
    /// Whether a file was imported, and if not, which kind of reason there was.
    public struct Outcome: OpenSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let imported: Outcome = Outcome(rawValue: "imported")
        /// The caller already has a whistle with these bytes, or has this memo under an earlier name or tags.
        public static let duplicate: Outcome = Outcome(rawValue: "duplicate")
        /// It is not a recording, the caller deleted it after an earlier import, or it is a row with no file.
        public static let skipped: Outcome = Outcome(rawValue: "skipped")
        /// It looks like a recording but cannot be stored.
        public static let failed: Outcome = Outcome(rawValue: "failed")
    }

    public let path: String
    public let outcome: Outcome
    /// The new whistle, or the one that it duplicates. A dry run has no ID for what it would add.
    public package(set) var id: Whistle.ID?
    public package(set) var reason: String?
    public package(set) var warnings: [String] = []
    /// Where its whistle's file was, if it has been renamed, moved or retagged since. The whistle now goes by this one.
    public internal(set) var formerPath: String?
    /// Its row in the notes sheet.
    public internal(set) var row: Int?
    /// The cells of that row that changed a whistle from before.
    public internal(set) var changed: [String] = []
    /// Whether it came with its record from an export.
    public internal(set) var fromExport: Bool = false
    /// True for a cloud placeholder or an archive, whose `reason` says how to get at its recordings.
    public internal(set) var outOfReach: Bool?

    static let noRowWarning: String = "The sheet has no row for it."

    var isHeld: Bool { outcome == .imported || outcome == .duplicate }
}

/// The files that an import has just dealt with, and how far it has come.
public struct ImportProgress: Sendable {
    /// The files that were settled since the last report, in order.
    public let files: [ImportedFile]
    public let filesDone: Int
    public let filesInAll: Int
    /// The share of the work that is done, from 0 to 1.
    public let fraction: Double
}

/// How many files had each outcome.
public struct ImportSummary: Codable, Hashable, Sendable {
    public private(set) var imported: Int = 0
    public private(set) var duplicates: Int = 0
    public private(set) var skipped: Int = 0
    public private(set) var failed: Int = 0
    /// Duplicates that the notes sheet changed.
    public private(set) var updated: Int = 0
    /// Duplicates that have been renamed, moved or retagged.
    public private(set) var followed: Int = 0
    public private(set) var filesWithoutRow: Int = 0
    public private(set) var rowsWithoutFile: Int = 0
    /// Cloud placeholders and archives, which are also counted as skipped or failed.
    public private(set) var outOfReach: Int = 0
    package private(set) var fromExports: Int = 0

    package init() {}

    package mutating func count(_ file: ImportedFile) {
        if !file.changed.isEmpty { updated += 1 }
        if file.outOfReach == true { outOfReach += 1 }
        if file.formerPath != nil { followed += 1 }
        if file.fromExport { fromExports += 1 }
        if file.warnings.contains(ImportedFile.noRowWarning) { filesWithoutRow += 1 }
        switch file.outcome {
        case .imported: imported += 1
        case .duplicate: duplicates += 1
        case .skipped where file.row != nil: rowsWithoutFile += 1
        case .skipped: skipped += 1
        default: failed += 1
        }
    }
}

extension Problem {
    /// Whether it would go wrong with every later file too.
    package var endsImport: Bool {
        [
            .cancelled, .diskFull, .damaged, .busy, .unreachable, .unauthenticated, .forbidden, .rateLimited,
            .quotaExceeded,
        ].contains(code)
    }
}

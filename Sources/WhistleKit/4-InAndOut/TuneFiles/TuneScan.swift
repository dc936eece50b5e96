/// A book to bring up to date with its folders, and any that it is to follow from now on.
public struct TuneScan: Sendable {
    public var book: String
    /// Folders, files and playlists to add. With any, files elsewhere are not read.
    public var paths: [LocalPath]
    /// Names, patterns such as `*.m4b`, and whole paths that are left out from now on.
    public var excluding: [String] = []
    /// Those that are no longer left out.
    public var including: [String] = []
    /// Lists the files that differ, and changes nothing.
    public var isDryRun: Bool = false
    /// Brings back the tunes that someone has removed.
    public var again: Bool = false
    /// For the scores, cue sheets, playlists and words that declare none and are not UTF-8. It is remembered.
    public var encoding: TextEncoding?
    public var limits: Limits = Limits()
    /// A server may be shut out of a folder that is there, so what it cannot see is not marked missing.
    package var isUnattended: Bool = false

    public init(book: String, adding paths: [LocalPath] = []) {
        self.book = book
        self.paths = paths
    }
}

/// What has become of some more of the files that are being added to a book.
public struct TuneProgress: Sendable {
    public internal(set) var added: [AddTunes.Added] = []
    /// Each names its file.
    public internal(set) var problems: [Problem] = []
    /// What was left out without having failed. Each names its file.
    public internal(set) var warnings: [Problem] = []
    /// Of those that have to be read, which leaves out the records that the book already has.
    public internal(set) var filesDone: Int = 0
    public internal(set) var filesInAll: Int = 0
    /// From 0 to 1, by size.
    public internal(set) var fraction: Double = 0
}

/// What a scan found.
public struct ScanReport: Codable, Hashable, Sendable {
    /// A file of music that is not as the last scan found it. A renamed one has gone, and is new.
    public struct File: Codable, Hashable, Sendable {
        /// How a file differs.
        public struct Change: OpenSet {
            public let rawValue: String

            public init(rawValue: String) { self.rawValue = rawValue }

            public static let new: Change = Change(rawValue: "new")
            public static let changed: Change = Change(rawValue: "changed")
            public static let gone: Change = Change(rawValue: "gone")
        }

        public let path: String
        public let change: Change
    }

    public let book: String
    public internal(set) var files: [File] = []
    /// The tunes that were left out because someone had removed them.
    public internal(set) var removedBefore: Int = 0
    /// The book afterwards. Nil for a dry run.
    public internal(set) var scan: BookScan?
}

extension WhistleService {
    /// Adds the tunes of records, scores, charts, playlists and tunebooks, and of those under folders, to a book, which
    /// then follows them.
    public func addTunes(
        in paths: [LocalPath], to book: String, limits: Limits = Limits(), progress: (TuneProgress) throws -> Void
    ) async throws {
        var scan = TuneScan(book: book, adding: paths)
        scan.limits = limits
        guard !paths.isEmpty else { throw Problem.noMusic }
        try await scanTunes(scan, progress: progress)
    }

    /// Brings a book up to date with its folders on this machine, where files are read on all cores. Cancelling the
    /// task stops it, and running it again carries on.
    @discardableResult public func scanTunes(_ scan: TuneScan, progress: (TuneProgress) throws -> Void = { _ in })
        async throws -> ScanReport
    { try await BookScanner(scan, in: self).run(progress) }

    /// The books that follow folders on this machine.
    package func followingBooks() async throws -> [BookScan] {
        var request = ListScans()
        request.machine = UserFolders.machineName
        return try await perform(request)
    }
}

/// A library in a folder on this machine, as one person sees it. Any number of processes may have it open.
public struct Library: WhistleService {
    /// How a library behaves, apart from what it holds.
    public struct Options: Sendable {
        public var limits: Limits = Limits()
        public var cache: DownloadCache = DownloadCache()
        /// Whether a missing library is made. If not, opening it fails with `Problem.Code.noLibrary`.
        public var createsIfMissing: Bool = true
        /// Told when tidying up fails after a change was saved. The work is tried again by `collectGarbage`.
        public var onWarning: @Sendable (Problem) -> Void = { _ in }
        package var hosting: Hosting = Hosting()
        package var stores: Stores = Stores()

        public init() {}
    }

    /// `whistle` in the user's data folder.
    public static var defaultFolder: LocalPath { UserFolders.data }

    public let folder: LocalPath
    /// Whom requests act as. It is a convenience and no security: whoever can open the folder can be anyone.
    public private(set) var user: String
    package internal(set) var options: Options
    var caller: Caller = .host
    let indexes: MelodyIndexes
    let database: any Database
    var assets: any AssetStore
    var decoder: any RecordingDecoder = InProcessDecoder()

    /// Opens the library in `folder`, migrating it if an older version wrote it. With no user, it is the login name.
    public static func open(_ folder: LocalPath = defaultFolder, as user: String? = nil, options: Options = Options())
        async throws -> Library
    {
        try await offload { _ in
            let layout: LibraryFolder = LibraryFolder(root: try folder.absolute())
            let (database, assets): (any Database, any AssetStore) = try layout.open(
                options.stores, creating: options.createsIfMissing)
            try Pairing.require(database, assets, areInFolder: options.stores.areInFolder)
            return try Library(
                layout, database: database, assets: assets, user, options,
                indexFolder: options.cache.indexFolder(for: layout.root.bytes))
        }
    }

    /// Stands in for a library that does not exist yet, so that reading it creates nothing.
    package static func empty(at folder: LocalPath, as user: String?, options: Options) throws -> Library {
        try Library(
            LibraryFolder(root: folder), database: SQLiteDatabase(nil, migrations: Schema.migrations),
            assets: FolderAssetStore(folder: LibraryFolder(root: folder).assets), user, options,
            indexFolder: nil)
    }

    private init(
        _ layout: LibraryFolder, database: any Database, assets: any AssetStore, _ user: String?, _ options: Options,
        indexFolder: LocalPath?
    ) throws {
        try StarterBook.install(in: database)
        try Library.finishMigrating(database)
        indexes = MelodyIndexes(folder: indexFolder, onWarning: options.onWarning)
        folder = layout.root
        self.assets = assets
        self.database = database
        self.user = user ?? UserFolders.loginName
        self.options = options
    }

    /// The same library, as someone else.
    public func acting(as user: String) -> Library {
        var other: Library = self
        other.user = user
        return other
    }

    @discardableResult
    public func perform<Asked: Request>(_ request: Asked) async throws -> Asked.Response {
        try await offload { try run(request, $0) }
    }

    /// Its folder, or its database if that is elsewhere.
    package var name: String { options.stores.database == nil ? folder.description : database.name }

    var stagingFolder: LocalPath { LibraryFolder(root: folder).staging }

    func read<Result>(_ body: (Context) throws -> Result) throws -> Result {
        try database.read { try body(Context($0, access: access(in: $0, addingHost: false), library: self)) }
    }

    /// Commits `body` in the caller's name, then does the jobs that it scheduled.
    func write<Result>(_ body: (Context) throws -> Result) throws -> Result { try write(evenIfBanned: false, body) }

    func write<Result>(evenIfBanned: Bool, _ body: (Context) throws -> Result) throws -> Result {
        try commit { context in
            try context.people.markActive(context.access.author(), at: context.now)
            if !evenIfBanned { try context.access.requireGoodStanding() }
            return try body(context)
        }
    }

    /// Commits `body` in nobody's name.
    func writeUnsigned<Result>(_ body: (Context) throws -> Result) throws -> Result {
        try acting(withToken: nil).commit(body)
    }

    private func commit<Result>(_ body: (Context) throws -> Result) throws -> Result {
        let (result, jobs): (Result, ClosedRange<Int>?) = try database.write { transaction in
            let context: Context = Context(
                transaction, access: try access(in: transaction, addingHost: true), library: self)
            let result: Result = try body(context)
            try context.changes.save()
            return (result, context.scheduledJobs)
        }
        guard let jobs else { return result }
        // On a server the other jobs are other requests', which are doing them.
        if case .host = caller { tidyUp { try finishJobs() } } else { tidyUp { try finishJobs(numbered: jobs) } }
        return result
    }

    /// For work whose failure must not make a saved change look failed, or hide the error that led to it.
    func tidyUp(_ work: () throws -> Void) {
        do { try work() } catch { options.onWarning(Problem(error)) }
    }
}

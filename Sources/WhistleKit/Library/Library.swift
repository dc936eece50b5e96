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

        public init() {}
    }

    /// `whistle` in the user's data folder.
    public static var defaultFolder: LocalPath { UserFolders.data }

    public let folder: LocalPath
    /// Whom requests act as. It is a convenience and no security: whoever can open the folder can be anyone.
    public private(set) var user: String
    let options: Options
    /// True for whoever opens the folder. A host turns it off for the people that it acts for.
    var isAdministrator: Bool = true
    let indexes: MelodyIndexes
    let database: any Database
    var assets: any AssetStore
    /// Judges and measures a recording. It is a value so that a host can move decoding out of its own process.
    var inspector: any Inspector = InProcessInspector()

    /// Opens the library in `folder`, migrating it if an older version wrote it. With no user, it is the login name.
    public static func open(_ folder: LocalPath = defaultFolder, as user: String? = nil, options: Options = Options())
        async throws -> Library
    {
        try await offload { _ in
            let layout: LibraryFolder = LibraryFolder(root: try folder.absolute())
            return try Library(
                layout, database: layout.openDatabase(creating: options.createsIfMissing), user, options,
                indexFolder: options.cache.indexFolder(for: layout.root.bytes))
        }
    }

    /// Stands in for a library that does not exist yet, so that reading it creates nothing.
    package static func empty(at folder: LocalPath, as user: String?, options: Options) throws -> Library {
        try Library(
            LibraryFolder(root: folder), database: SQLiteDatabase(nil, migrations: Schema.migrations), user, options,
            indexFolder: nil)
    }

    private init(
        _ layout: LibraryFolder, database: any Database, _ user: String?, _ options: Options, indexFolder: LocalPath?
    ) throws {
        try StarterBook.install(in: database)
        indexes = MelodyIndexes(folder: indexFolder, onWarning: options.onWarning)
        folder = layout.root
        assets = FolderAssetStore(folder: layout.assets)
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
        let operation: any Operation = try Operations.operation(for: request)
        return try await offload { cancellation in
            try operation.prepare(in: self, cancellation)
            let response: Any =
                try operation.writes ? write { try operation.run(in: $0) } : read { try operation.run(in: $0) }
            guard let typed: Asked.Response = response as? Asked.Response else {
                throw Operations.unknown(Operations.name(of: Asked.self))
            }
            return typed
        }
    }

    var stagingFolder: LocalPath { LibraryFolder(root: folder).staging }

    func read<Result>(_ body: (Context) throws -> Result) throws -> Result {
        try database.read { transaction in
            let access: Access = Access(
                person: try People(transaction: transaction).find(user), isAdministrator: isAdministrator)
            return try body(Context(transaction: transaction, access: access, limits: options.limits, indexes: indexes))
        }
    }

    /// Commits `body`, then does the jobs that it scheduled.
    func write<Result>(_ body: (Context) throws -> Result) throws -> Result {
        let (result, hasJobs): (Result, Bool) = try database.write { transaction in
            let access: Access = Access(
                person: try People(transaction: transaction).findOrAdd(user, limits: options.limits),
                isAdministrator: isAdministrator)
            let context: Context = Context(
                transaction: transaction, access: access, limits: options.limits, indexes: indexes)
            return (try body(context), context.hasScheduledJobs)
        }
        if hasJobs { tidyUp { try finishJobs() } }
        return result
    }

    /// For work whose failure must not make a saved change look failed, or hide the error that led to it.
    func tidyUp(_ work: () throws -> Void) {
        do { try work() } catch { options.onWarning(Problem(error)) }
    }
}

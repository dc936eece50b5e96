/// A library in a folder on this machine, as one person sees it. Any number of processes may have it open.
///
///     let library = try await Library.open("/home/ada/tunes", as: "ada")
///     let posted = try await library.upload(Upload("hum.wav"))
///     print(posted.suggestions.map(\.title))
public struct Library: WhistleService {
    /// How a library behaves, apart from what it holds.
    public struct Options: Sendable {
        public var limits: Limits = Limits()
        public var cache: DownloadCache = DownloadCache()
        /// Whether a missing library is made. If not, opening it fails with `Problem.Code.noLibrary`.
        public var createsIfMissing: Bool = true
        /// Told when tidying up fails after a change was saved. The work is tried again by `collectGarbage`.
        public var onWarning: @Sendable (Problem) -> Void = { _ in }
        /// Told before each part of a large library's index is built, which takes a few seconds.
        package var onIndexing: @Sendable () -> Void = {}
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
    package internal(set) var caller: Caller = .host
    let indexes: Indexes
    let database: any Database
    /// As it was when the library was opened.
    let label: StoreLabel
    var assets: any AssetStore
    var decoder: any RecordingDecoder = InProcessDecoder()
    /// One whistle can hold a megabyte of fields, so a page also ends when it has about this much text.
    package var pageBytes: Int = 1_000_000
    /// Set by a server, whose own threads do the jobs.
    package var wakeJobRunner: (@Sendable () -> Void)?

    /// Opens the library in `folder`, migrating it if an older version wrote it. With no user, it is the login name.
    public static func open(_ folder: LocalPath = defaultFolder, as user: String? = nil, options: Options = Options())
        async throws -> Library
    {
        try await offload { _ in
            let layout = LibraryFolder(root: try folder.absolute())
            let (database, assets): (any Database, any AssetStore) = try layout.open(
                options.stores, creating: options.createsIfMissing)
            try StoreLabel.require(database, assets, areInFolder: options.stores.areInFolder)
            // Libraries in PostgreSQL can share one folder.
            var indexFolder: LocalPath = try options.cache.indexFolder(for: layout.root.bytes)
            if options.stores.database != nil { indexFolder = try indexFolder / Digest.of(database.name) }
            return try Library(layout, database: database, assets: assets, user, options, indexFolder: indexFolder)
        }
    }

    /// Stands in for a library that does not exist yet, so that reading it creates nothing.
    package static func empty(at folder: LocalPath, as user: String?, options: Options) throws -> Library {
        try Library(
            LibraryFolder(root: folder), database: SQLiteDatabase(nil, migrations: Schema.migrations),
            assets: FolderAssetStore(folder: LibraryFolder(root: folder).assets), user, options,
            indexFolder: nil)
    }

    init(
        _ layout: LibraryFolder, database: any Database, assets: any AssetStore, _ user: String?, _ options: Options,
        indexFolder: LocalPath?
    ) throws {
        try StarterBook.install(in: database)
        label = try StoreLabel(of: database)
        indexes = Indexes(folder: indexFolder, onWarning: options.onWarning)
        folder = layout.root
        self.assets = assets
        self.database = database
        self.user = user ?? UserFolders.loginName
        self.options = options
        try finishMigrating()
    }

    /// The same library, as someone else.
    public func acting(as user: String) -> Library {
        var other: Library = self
        other.user = user
        return other
    }

    /// This library as a server offers it to a passer-by. The host is made known first, so that nobody else can
    /// sign up under the name by which the host's own commands act.
    package func served(limits: Limits, hosting: Hosting, decoder: any RecordingDecoder) throws -> Library {
        try write(evenIfBanned: true) { try $0.transaction.addPushKeyIfMissing() }
        var served: Library = acting(withToken: nil)
        served.options.limits = limits
        served.options.hosting = hosting
        served.options.limits.isServed = true
        served.options.onIndexing = {}
        served.decoder = decoder

        return served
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
            return try context.quota.enforcing { try body(context) }
        }
    }

    /// Commits `body` in nobody's name.
    func writeUnsigned<Result>(_ body: (Context) throws -> Result) throws -> Result {
        try acting(withToken: nil).commit(body)
    }

    private func commit<Result>(_ body: (Context) throws -> Result) throws -> Result {
        let (result, jobs): (Result, JobTable) = try database.write { transaction in
            try label.requireUnchanged(in: transaction)
            let context = Context(
                transaction, access: try access(in: transaction, addingHost: true), library: self)
            let result: Result = try body(context)
            try context.runFollowers()
            return (result, context.jobs)
        }
        startJobs(of: jobs)
        if !options.limits.isServed { tidyUp { try eraseDeletedWords(unlessDoneWithin: 10) } }
        return result
    }

    /// For the end of a program: leaves the database whole in its one file, unless someone else is using it.
    package func settle() {
        tidyUp { try eraseDeletedWords() }
        tidyUp { try database.settle(within: 0) }
    }

    /// For work whose failure must not make a saved change look failed, or hide the error that led to it.
    func tidyUp(_ work: () throws -> Void) {
        do { try work() } catch { options.onWarning(Problem(error)) }
    }
}

import FoundationEssentials

/// How a book follows its folders on one machine, and what its last scan there found.
public struct BookScan: Codable, Hashable, Sendable {
    /// What one scan did.
    public struct Outcome: Codable, Hashable, Sendable {
        public let scannedAt: Date
        /// Tunes that are new, or were listened to anew.
        public internal(set) var learnt: Int = 0
        /// Tunes whose files have been moved, renamed or changed.
        public internal(set) var updated: Int = 0
    }

    public let book: String
    /// Nil for the host's own machine, which is the one that a server scans.
    public let machine: String?
    /// The folders and single files.
    public let paths: [String]
    public let excluded: [String]
    /// Nil until a scan has come to its end.
    public let lastScan: Outcome?
    /// How many of the book's tunes have lost their files.
    public let missing: Int
    /// How many files are left out, or could not be read in full.
    public let problemCount: Int
    /// The first hundred reasons, each with its file.
    public let problems: [String]
}

/// Lists the books that follow folders, with the last scan of each. For administrators.
public struct ListScans: Request {
    public typealias Response = [BookScan]
    /// Only those that this caller can scan, from the machine of this name.
    package var machine: String?

    public init() {}
}

extension ListScans: ReadOperation {
    func run(in context: Context) throws -> [BookScan] {
        try context.access.requireAdministrator(to: "see where the music is kept")
        return try context.scans(where: machine.map { "c.machine = \(try context.machine(named: $0))" } ?? "1 = 1")
    }
}

extension Context {
    fileprivate func scans(where condition: SQL) throws -> [BookScan] {
        try transaction.rows(
            "SELECT c.*, b.name FROM collection c JOIN book b ON b.seq = c.book WHERE \(condition) ORDER BY b.name_key, c.machine"
        ).map { row in
            let places: MusicPlaces = try (row["places"] as StoredJSON).value
            let problems: SQL =
                "FROM collection_file WHERE collection = \(try row["seq"] as Int) AND problem IS NOT NULL"
            return try BookScan(
                book: row["name"], machine: (row["machine"] as String).nonEmpty, paths: places.roots.map(\.description),
                excluded: places.excluded, lastScan: (row["last_scan"] as StoredJSON<BookScan.Outcome>?)?.value,
                missing: transaction.count(
                    "SELECT count(*) FROM tune WHERE book = \(row["book"] as Int) AND is_missing = 1"),
                problemCount: transaction.count("SELECT count(*) \(problems)"),
                problems: transaction.values("SELECT problem \(problems) ORDER BY path LIMIT 100"))
        }
    }
}

/// Gets what a scan of a book starts from.
struct GetCollection: ReadOperation {
    struct Response: Codable, Sendable {
        /// Nil while the book follows nothing on this machine.
        let number: Int?
        let places: MusicPlaces
        /// Stands for every file as the last whole scan found them.
        let digest: Int
        /// The traits of the tunes that someone has removed.
        let removed: [String]
    }

    let book: String
    let machine: String?

    func run(in context: Context) throws -> Response {
        let name: String = try context.limits.requiredTitle(book, called: "book's name")
        try context.access.requireAdministrator(to: "change tunebooks")
        try StarterBook.refuseChanges(to: name)
        let book: Int? = try context.tunes.findBook(name)
        let row: Row? = try context.collections.find(book: book, machine: context.machine(named: machine))
        return try Response(
            number: row?["seq"], places: (row?["places"] as StoredJSON<MusicPlaces>?)?.value ?? MusicPlaces(),
            digest: row?["digest"] ?? 0,
            removed: context.transaction.values("SELECT trait FROM removed_tune WHERE book = \(book)"))
    }
}

/// Lists the files that a collection's scans have found.
struct ListCollectionFiles: PagedRequest, ReadOperation {
    typealias Item = CollectionFile
    typealias Response = Page<CollectionFile>
    let collection: Int
    var limit: Int?
    var after: String?

    func run(in context: Context) throws -> Page<CollectionFile> {
        try context.access.requireAdministrator(to: "see where the music is kept")
        return try Keyset(name: "name", key: "f.path", tiebreak: "f.seq", isDescending: false).page(
            for: self,
            columns: "f.path, f.stamp, (SELECT count(*) FROM tune_file WHERE collection_file = f.seq) AS tunes",
            from: "collection_file f", where: ["f.collection = \(collection)"], in: context
        ) { try CollectionFile(path: $0["path"], stamp: $0["stamp"], hasTunes: $0["tunes"] as Int > 0) }
    }
}

/// Records one step of a scan.
struct UpdateCollection: WriteOperation {
    struct Response: Codable, Sendable {
        let number: Int
        let scan: BookScan
    }

    let book: String
    let machine: String?
    /// Only these start a collection.
    var places: MusicPlaces?
    /// The paths of files that have gone or changed.
    var forgotten: [String]?
    /// The paths of files that have gone, once all that is new has been read.
    var gone: [String]?
    /// Files that have been dealt with.
    var files: [CollectionFile]?
    /// Folders in which every file has been dealt with.
    var finishedFolders: [String]?
    /// Roots that are not there. The book stops following those that none of its tunes came from.
    var absentRoots: [String]?
    var outcome: BookScan.Outcome?
    /// Given once every file has been dealt with.
    var digest: Int?

    func run(in context: Context) throws -> Response {
        let name: String = try context.limits.requiredTitle(book, called: "book's name")
        try context.access.requireAdministrator(to: "change tunebooks")
        try StarterBook.refuseChanges(to: name)
        let table: CollectionTable = context.collections
        let machine: String = try context.machine(named: machine)
        let book: Int? = try places == nil ? context.tunes.findBook(name) : context.tunes.findOrAddBook(name)
        guard let book, try places != nil || table.find(book: book, machine: machine) != nil else {
            throw Problem.bookRemovedInScan
        }
        let number: Int = try table.findOrAdd(book: book, machine: machine)
        let paths: [String] = [forgotten, gone, finishedFolders, absentRoots].flatMap { $0 ?? [] }
        for text in paths + (files ?? []).flatMap({ [$0.path, $0.problem ?? ""] }) + (places?.excluded ?? []) {
            _ = try context.limits.text(text, called: "path")
        }
        for path in forgotten ?? [] { try table.forget(path, in: number) }
        for path in gone ?? [] {
            try context.tunes.succeedCopy(ofMissing: path, in: number, book: book) { copy, old in
                try context.suggestions.update(set: "from_tune = \(old)", where: "from_tune = \(copy)")
            }
        }
        for file in files ?? [] { try table.save(file, in: number) }
        for folder in finishedFolders ?? [] { try table.markUnseen(under: folder, in: book) }
        let unused: Set<String> = Set(
            try (absentRoots ?? []).filter { try !table.hasTunes(at: $0, in: book, collection: number) })
        var kept: MusicPlaces? = places
        kept?.roots.removeAll { unused.contains($0.description) }
        try context.transaction.execute(
            """
            UPDATE collection SET places = coalesce(\(kept.map(StoredJSON.init)), places), digest = \(digest ?? 0),
            last_scan = coalesce(\(outcome.map(StoredJSON.init)), last_scan) WHERE seq = \(number)
            """)
        return Response(number: number, scan: try context.scans(where: "c.seq = \(number)")[0])
    }
}

/// Where a book's music is on one machine. Its keys are a stored format.
struct MusicPlaces: Codable, Hashable, Sendable {
    /// Each path's bytes in base 64, since a name need not be UTF-8. A folder's ends in a slash.
    private var encodedRoots: [String] = []
    /// The names, patterns and paths that are left out.
    var excluded: [String] = []

    /// The names of those that someone has chosen, by the path of each folder with its last slash.
    var encodings: [String: String] = [:]

    /// For the text under a folder that is not UTF-8 and declares no encoding.
    func encoding(in folder: LocalPath) -> TextEncoding? {
        let path: String = (folder / "").description
        return encodings.filter { path.hasPrefix($0.key) }.max { $0.key < $1.key }.flatMap {
            TextEncoding(name: $0.value)
        }
    }

    var roots: [LocalPath] {
        get { encodedRoots.compactMap { [UInt8](base64URL: $0) }.map(LocalPath.init(bytes:)) }
        set { encodedRoots = newValue.distinct.map(\.bytes.base64URL) }
    }
}

/// A file as the last scan of a collection found it.
struct CollectionFile: Codable, Hashable, Sendable {
    let path: String
    /// Stands for its size and times, which only save reading it again. With 0 it is read at the next scan.
    let stamp: Int
    /// Why it was left out, or not read in full.
    var problem: String?
    var hasTunes: Bool?
}

/// The file of a collection in which a tune was found.
struct TuneHome: Codable, Hashable, Sendable {
    let collection: Int
    let path: String
}

/// What books know of the folders that they follow. A tune is missing once no file that a scan knows holds it.
struct CollectionTable {
    let transaction: any Transaction

    func find(book: Int?, machine: String) throws -> Row? {
        try transaction.rows("SELECT * FROM collection WHERE book = \(book) AND machine = \(machine)").first
    }

    func findOrAdd(book: Int, machine: String) throws -> Int {
        try find(book: book, machine: machine)?["seq"]
            ?? transaction.insertNumbered(
                into: "collection", ["book": book, "machine": machine, "places": StoredJSON(MusicPlaces())])
    }

    func require(_ home: TuneHome?, isOf book: Int) throws {
        guard let home,
            try !transaction.exists("SELECT 1 FROM collection WHERE seq = \(home.collection) AND book = \(book)")
        else { return }
        throw Problem.bookRemovedInScan
    }

    /// Keeps the tunes that it holds. Returns its row.
    @discardableResult
    func save(_ file: CollectionFile, in collection: Int) throws -> Int {
        let insert: SQL = .insert(
            into: "collection_file",
            ["collection": collection, "path": file.path, "stamp": file.stamp, "problem": file.problem])
        return try transaction.count(
            "\(insert) ON CONFLICT (collection, path) DO UPDATE SET stamp = excluded.stamp, problem = excluded.problem RETURNING seq"
        )
    }

    func link(_ tune: Int, to home: TuneHome?) throws {
        guard let home else { return }
        let file: Int =
            try transaction.value(
                "SELECT seq FROM collection_file WHERE collection = \(home.collection) AND path = \(home.path)")
            ?? save(CollectionFile(path: home.path, stamp: 0), in: home.collection)
        try transaction.execute(
            "\(.insert(into: "tune_file", ["collection_file": file, "tune": tune])) ON CONFLICT DO NOTHING")
    }

    /// For a file that has gone or changed. Its tunes are missing, unless another file holds them too.
    func forget(_ path: String, in collection: Int) throws {
        let isFile: SQL = "collection = \(collection) AND path = \(path)"
        let tunes: [Int] = try transaction.values(
            "SELECT tune FROM tune_file WHERE collection_file = (SELECT seq FROM collection_file WHERE \(isFile))")
        try transaction.execute("DELETE FROM collection_file WHERE \(isFile)")
        for tune in tunes {
            let copy: String? = try transaction.value(
                "SELECT f.path FROM tune_file x JOIN collection_file f ON f.seq = x.collection_file WHERE x.tune = \(tune)"
            )
            let change: SQL =
                copy.map {
                    "source_path = \($0), record_path = CASE WHEN record_path = \(path) THEN \($0) ELSE record_path END"
                } ?? "is_missing = 1"
            try transaction.execute("UPDATE tune SET \(change) WHERE seq = \(tune)")
        }
    }

    /// Marks as missing the records that were learnt under a folder before it was followed, and were not found there.
    func markUnseen(under folder: String, in book: Int) throws {
        try transaction.execute(
            """
            UPDATE tune SET is_missing = 1, source_path = record_path
            WHERE book = \(book) AND \(CollectionTable.is("record_path", under: folder)) AND source_path IS NULL
            """)
    }

    /// Whether any of a book's tunes were last seen at a root, or under it.
    func hasTunes(at root: String, in book: Int, collection: Int) throws -> Bool {
        try transaction.exists(
            "SELECT 1 FROM tune WHERE book = \(book) AND is_missing = 1 AND \(CollectionTable.is("source_path", under: root))"
        )
            || transaction.exists(
                """
                SELECT 1 FROM collection_file f JOIN tune_file x ON x.collection_file = f.seq
                WHERE f.collection = \(collection) AND \(CollectionTable.is("f.path", under: root))
                """)
    }

    static func `is`(_ column: SQL, under root: String) -> SQL {
        root.hasSuffix("/")
            ? "\(column) >= \(root) AND \(column) < \(String(root.dropLast()) + "0")" : "\(column) = \(root)"
    }
}

extension Problem {
    static let bookRemovedInScan: Problem = Problem(
        .notFound, "The book was removed during its scan.", hint: "Add its music again.")
}

extension Context {
    var collections: CollectionTable { CollectionTable(transaction: transaction) }

    /// Paths mean something only on one machine. The host's has no name, and a client can never speak for it.
    func machine(named name: String?) throws -> String {
        try access.isHost ? "" : limits.title(name, called: "machine's name") ?? "another machine"
    }
}

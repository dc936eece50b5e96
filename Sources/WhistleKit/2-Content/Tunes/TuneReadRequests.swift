/// Lists the library's tunebooks.
public struct ListTunebooks: Request {
    public typealias Response = [Tunebook]

    public init() {}
}

extension ListTunebooks: ReadOperation {
    func run(in context: Context) throws -> [Tunebook] {
        try context.access.requireAdmitted()
        return try context.tunes.books()
    }
}

/// Counts the songs in the tunebooks. Tunes with one title and one artist are one song.
public struct CountSongs: Request {
    public typealias Response = Int

    public init() {}
}

extension CountSongs: ReadOperation {
    func run(in context: Context) throws -> Int {
        try context.transaction.count("SELECT count(*) FROM (SELECT DISTINCT name_key FROM tune) titles")
    }
}

/// Lists tunes by title.
public struct ListTunes: PagedRequest {
    public typealias Item = Tune
    public typealias Response = Page<Tune>

    public var book: String?
    /// Words that must each start a word of a title, the composer, the artist or the album.
    public var search: String?
    /// True for only those whose files the last scan did not find.
    public var missing: Bool?
    public var limit: Int?
    public var after: String?

    public init(book: String? = nil, search: String? = nil, limit: Int? = nil) {
        self.book = book
        self.search = search
        self.limit = limit
    }
}

extension ListTunes: ReadOperation {
    func run(in context: Context) throws -> Page<Tune> {
        try context.access.requireAdmitted()
        var filters: [SQL] = [try book.map { "t.book = \(try context.tunes.book(named: $0))" } ?? "1 = 1"]
        if let missing { filters.append(missing ? "t.is_missing = 1" : "t.is_missing = 0") }
        if let search: String = try context.limits.title(search, called: "search") {
            let words: [String] = SearchWords.toFind(search)
            filters.append(words.isEmpty ? "1 = 0" : "t.seq IN (\(context.tunes.keys(withWords: words)))")
        }
        return try Keyset(name: "title", key: "t.title_key", tiebreak: "t.seq", isDescending: false).page(
            for: self, columns: TuneTable.columns, from: TuneTable.tables, where: filters, in: context
        ) { try context.tunes.tune($0) }
    }
}

/// Gets a tune with its notes.
public struct GetTune: Request {
    /// A tune and its notes.
    public struct Response: Codable, Hashable, Sendable {
        public let tune: Tune
        public let notes: [Note]
    }

    public let id: Tune.ID

    public init(_ id: Tune.ID) { self.id = id }
}

extension GetTune: ReadOperation {
    func run(in context: Context) throws -> Response {
        try context.access.requireAdmitted()
        let (tune, melody): (Tune, Melody) = try context.tunes.tune(id)
        return Response(tune: tune, notes: melody.notes)
    }
}

/// Completes the start of a tune's ID.
public struct ResolveTuneID: Request {
    public typealias Response = Tune.ID
    public let prefix: String

    public init(_ prefix: String) { self.prefix = prefix }
}

extension ResolveTuneID: ReadOperation {
    func run(in context: Context) throws -> Tune.ID {
        let id: Tune.ID? = try .resolve(
            prefix, column: "id", in: "FROM tune WHERE 1 = 1", transaction: context.transaction)
        guard let id else { throw Problem.noTune(prefix) }
        return id
    }
}

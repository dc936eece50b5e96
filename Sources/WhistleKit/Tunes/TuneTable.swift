/// Every read and write of books and tunes. In the SQL, `t` is the tune and `b` its book.
struct TuneTable {
    let transaction: any Transaction

    static let columns: SQL = "t.id, t.title, t.composer, t.source, t.milliseconds, b.name AS book_name"
    static let tables: SQL = "tune t JOIN book b ON b.seq = t.book"

    func books() throws -> [Tunebook] {
        try transaction.rows(
            "SELECT name, (SELECT count(*) FROM tune WHERE book = b.seq) AS tunes FROM book b ORDER BY name_key"
        )
        .map { try Tunebook(name: $0["name"], tunes: $0["tunes"]) }
    }

    func book(named name: String) throws -> Int {
        if let book: Int = try findBook(name) { return book }
        let names: [String] = try books().map(\.name)
        throw Problem(
            .notFound, "There is no tunebook '\(name)'.",
            hint: Spelling.hint(for: name, among: names, otherwise: "Choose \(Spelling.list(names))."))
    }

    func findOrAddBook(_ name: String) throws -> Int {
        try findBook(name) ?? transaction.insertNumbered(into: "book", ["name": name, "name_key": name.folded])
    }

    func tune(where condition: SQL, called name: String) throws -> (Tune, Melody) {
        guard
            let row: Row = try transaction.rows(
                "SELECT \(Self.columns), t.notes FROM \(Self.tables) WHERE \(condition)"
            ).first
        else {
            throw Problem.noTune(name)
        }
        return try (Tune(row), Melody(bytes: row["notes"]))
    }

    /// Adds a tune unless the book has one with the same title and notes, and returns whichever it now has.
    /// A built-in tune has one ID everywhere, since it can be asked for before there is a library to keep it.
    func add(_ tune: NewTune, _ melody: Melody, to book: Int, isBuiltIn: Bool = false) throws -> (
        tune: Tune, isNew: Bool
    ) {
        let notes: [UInt8] = melody.bytes
        let digest: String = String(try Digest.of(tune.title.composed.utf8 + [0] + notes).prefix(32))
        let insert: SQL = .insert(
            into: "tune",
            [
                "id": isBuiltIn ? try Tune.ID(derivedFrom: digest) : Tune.ID(), "book": book, "digest": digest,
                "stamp": Int.randomStamp(), "title": tune.title,
                "title_key": WhistleOrder.titleKey(tune.title), "composer": tune.composer, "source": tune.source,
                "words": " " + SearchWords.toIndex(tune.title + " " + (tune.composer ?? "")).joined(separator: " "),
                "milliseconds": Int(melody.seconds * 1000), "notes": notes,
            ])
        let isNew: Bool = try transaction.execute("\(insert) ON CONFLICT (book, digest) DO NOTHING") > 0
        return (try self.tune(where: "t.book = \(book) AND t.digest = \(digest)", called: tune.title).0, isNew)
    }

    /// Suggestions that came from them stay. A book goes with its last tune.
    func remove(where condition: SQL) throws -> Int {
        let removed: Int = try transaction.execute("DELETE FROM tune WHERE \(condition)")
        try transaction.execute("DELETE FROM book WHERE NOT EXISTS (SELECT 1 FROM tune WHERE book = book.seq)")
        return removed
    }

    private func findBook(_ name: String) throws -> Int? {
        try transaction.value("SELECT seq FROM book WHERE name_key = \(name.trimmed.folded)")
    }
}

extension TuneTable: MelodySource {
    func fingerprint() throws -> Int { try transaction.count("SELECT sum(stamp) FROM tune") }

    func items() throws -> [MelodyIndex.Item] {
        try transaction.rows("SELECT seq, stamp, book FROM tune").map {
            try MelodyIndex.Item(key: $0["seq"], stamp: $0["stamp"], group: $0["book"])
        }
        .sorted { $0.key < $1.key }
    }

    func melody(of item: MelodyIndex.Item) throws -> Melody {
        Melody(bytes: try transaction.value("SELECT notes FROM tune WHERE seq = \(item.key)") ?? [])
    }
}

extension Tune {
    init(_ row: Row) throws {
        try self.init(
            id: row["id"], title: row["title"], composer: row["composer"], book: row["book_name"],
            source: row["source"],
            seconds: Double(row["milliseconds"] as Int) / 1000)
    }
}

extension Problem {
    static func noTune(_ typed: String) -> Problem {
        Problem(.notFound, "There is no tune '\(typed)'.", hint: "`whistle tunes list` shows the IDs.")
    }
}

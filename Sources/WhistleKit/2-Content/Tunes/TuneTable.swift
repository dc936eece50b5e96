/// Books and their tunes. In the SQL, `t` is the tune and `b` its book.
struct TuneTable {
    let transaction: any Transaction
    /// Whether the caller may know where records are kept, and what their files are called.
    var showsPaths: Bool = false
    /// Whether the caller may hear records.
    var playsRecords: () throws -> Bool = { false }

    static let columns: SQL = """
        t.id, t.title, t.other_titles, t.composer, t.artist, t.album, t.source, t.milliseconds, t.record_path,
        t.extractor_version, t.record_fingerprint, t.is_missing, t.uncorrected, length(t.notes) AS note_bytes, b.name AS book_name
        """
    static let tables: SQL = "tune t JOIN book b ON b.seq = t.book"

    /// A query for the tunes in whose names each of these starts a word.
    func keys(withWords words: [String]) -> SQL { transaction.keys(in: Schema.tuneWords, matching: words.map { [$0] }) }

    func books() throws -> [Tunebook] {
        try transaction.rows(
            "SELECT name, (SELECT count(*) FROM tune WHERE book = b.seq) AS tunes FROM book b ORDER BY name_key"
        )
        .map { try Tunebook(name: $0["name"], tunes: $0["tunes"]) }.filter { $0.tunes > 0 }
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
        return try (tune(row), Melody(bytes: row["notes"]))
    }

    func tune(_ id: Tune.ID) throws -> (tune: Tune, melody: Melody) {
        try tune(where: "t.id = \(id)", called: id.rawValue)
    }

    /// They are stored one to a line.
    static func otherTitles(in row: Row) throws -> [String]? {
        try (row["other_titles"] as String?)?.lines.map(String.init)
    }

    func tune(_ row: Row) throws -> Tune {
        let hasRecord: Bool =
            try (row["record_path"] as String?) != nil && (row["record_fingerprint"] as String?) != nil
            && !row["is_missing"]
        let otherwise: Tune.Preview = try row["note_bytes"] as Int > 0 ? .notes : .nothing
        return try Tune(
            id: row["id"], title: row["title"], otherTitles: Self.otherTitles(in: row),
            composer: row["composer"], artist: row["artist"], album: row["album"], book: row["book_name"],
            source: showsPaths || (row["extractor_version"] as Int?) == nil ? row["source"] : "",
            seconds: Double(row["milliseconds"] as Int) / 1000,
            recordPath: showsPaths ? row["record_path"] : nil, extractorVersion: row["extractor_version"],
            preview: hasRecord && playsRecords() ? .record : otherwise, missing: row["is_missing"],
            corrected: (row["uncorrected"] as String?) != nil)
    }

    /// A guess's name, with what the books know of which side of its dash is a title.
    func name(_ title: String, by artist: String?) throws -> SongName {
        try SongName(title, by: artist).settled {
            try transaction.exists("SELECT 1 FROM tune t WHERE \(SongName.isTitle($0))")
        }
    }

    /// For a migration.
    func rekey() throws {
        for id: Tune.ID in try transaction.values("SELECT id FROM tune") {
            let (tune, melody): (Tune, Melody) = try tune(id)
            let key: String = SongName(tune.title, by: tune.credit).storedKey(orFor: id)
            try transaction.execute(
                "UPDATE tune SET name_key = \(key), sound = coalesce(sound, \(melody.sound)) WHERE id = \(id)")
        }
    }

    /// Suggestions that came from them stay. A book goes with its last tune, unless it follows folders.
    func remove(where condition: SQL) throws -> Int {
        let removed: Int = try transaction.execute("DELETE FROM tune WHERE \(condition)")
        try transaction.execute(
            """
            DELETE FROM book WHERE NOT EXISTS (SELECT 1 FROM tune WHERE book = book.seq)
            AND NOT EXISTS (SELECT 1 FROM collection WHERE book = book.seq)
            """)
        return removed
    }

    func findBook(_ name: String) throws -> Int? {
        try transaction.value("SELECT seq FROM book WHERE name_key = \(name.trimmed.folded)")
    }
}

extension Problem {
    static func noTune(_ typed: String) -> Problem {
        Problem(.notFound, "There is no tune '\(typed)'.", advice: "\(command: "whistle tunes list") shows the IDs.")
    }
}

extension Context {
    var tunes: TuneTable {
        TuneTable(transaction: transaction, showsPaths: access.isAdministrator) { [self] in
            try access.mayHearRecords(on: policy())
        }
    }
}

/// Every read and write of books and tunes. In the SQL, `t` is the tune and `b` its book.
struct TuneTable {
    let transaction: any Transaction
    /// Whether the caller may know where records are kept, and what their files are called.
    var showsPaths: Bool = false
    /// Whether the caller may hear records.
    var playsRecords: () throws -> Bool = { false }

    static let columns: SQL = """
        t.id, t.title, t.other_titles, t.composer, t.artist, t.album, t.source, t.milliseconds, t.record_path,
        t.extractor_version, t.record_fingerprint, length(t.notes) AS note_bytes, b.name AS book_name
        """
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
        let otherwise: Tune.Preview = try row["note_bytes"] as Int > 0 ? .notes : .nothing
        return try Tune(
            id: row["id"], title: row["title"], otherTitles: Self.otherTitles(in: row),
            composer: row["composer"], artist: row["artist"], album: row["album"], book: row["book_name"],
            source: showsPaths || (row["extractor_version"] as Int?) == nil ? row["source"] : "",
            seconds: Double(row["milliseconds"] as Int) / 1000,
            recordPath: showsPaths ? row["record_path"] : nil, extractorVersion: row["extractor_version"],
            preview: hasRecord && playsRecords() ? .record : otherwise)
    }

    /// Adds a tune, unless the book has one from the same record, or with the same title and notes. That one keeps its
    /// ID and takes any details that this has. A built-in tune has one ID everywhere, since it can be asked for before
    /// there is a library to keep it.
    func add(_ new: NewTune, _ melody: Melody, to book: Int, isBuiltIn: Bool = false) throws -> (
        tune: Tune, isNew: Bool
    ) {
        let notes: [UInt8] = melody.bytes
        let digest: String =
            try new.extraction?.fingerprint ?? String(Digest.of(new.title.composed.utf8 + [0] + notes).prefix(32))
        let isSame: SQL = "t.book = \(book) AND t.digest = \(digest)"
        let old: Tune? = try transaction.rows("SELECT \(Self.columns) FROM \(Self.tables) WHERE \(isSame)").first
            .map(tune)
        if let old, old.extractorVersion ?? 0 > new.extraction?.version ?? 0 { return (old, false) }
        let otherTitles: String? = (new.otherTitles ?? old?.otherTitles)?.joined(separator: "\n")
        let composer: String? = new.composer ?? old?.composer
        let artist: String? = new.artist ?? old?.artist
        let album: String? = new.album ?? old?.album
        let words: [String] = [new.title, otherTitles, composer, artist, album].compactMap { $0 }
        let fingerprint: String? = new.extraction?.fingerprint ?? new.recordFingerprint
        // Any tune of the record will do, so that a chart can change without its record being read again.
        let peaks: Peaks? =
            try new.peaks ?? peaks(ofTuneWhere: isSame) ?? peaks(ofTuneWhere: "t.record_fingerprint = \(fingerprint)")
        let insert: SQL = .insert(
            into: "tune",
            [
                "id": isBuiltIn ? try Tune.ID(derivedFrom: digest) : Tune.ID(), "book": book, "digest": digest,
                "stamp": Int.randomStamp(), "title": new.title, "title_key": WhistleOrder.titleKey(new.title),
                "other_titles": otherTitles, "composer": composer, "artist": artist, "album": album,
                "source": new.source, "record_path": new.recordPath ?? old?.recordPath,
                "words": " " + SearchWords.toIndex(words.joined(separator: " ")).joined(separator: " "),
                "extractor_version": new.extraction?.version,
                "milliseconds": Int(max(melody.seconds, peaks?.seconds ?? 0) * 1000),
                "notes": notes, "record_fingerprint": fingerprint,
            ])
        let seq: Int = try transaction.count(
            """
            \(insert) ON CONFLICT (book, digest) DO UPDATE
            SET other_titles = excluded.other_titles, composer = excluded.composer, artist = excluded.artist,
            album = excluded.album, record_path = excluded.record_path, words = excluded.words,
            extractor_version = excluded.extractor_version, milliseconds = excluded.milliseconds, notes = excluded.notes,
            record_fingerprint = coalesce(excluded.record_fingerprint, tune.record_fingerprint),
            stamp = CASE WHEN tune.notes = excluded.notes THEN tune.stamp ELSE excluded.stamp END
            RETURNING seq
            """)
        let gains: [Bool] = try [save(peaks?.bytes, in: .recordPeaks, for: seq), save(new.lyrics, for: seq)]
        if let path: String = new.recordPath {
            let isEarlier: SQL =
                "book = \(book) AND record_path = \(path) AND extractor_version IS NOT NULL AND digest <> \(digest)"
            // A record gives way to its own chart, or to its own sound under new tags. Any other is another song.
            let isSameSound: SQL = """
                record_fingerprint = \(fingerprint) OR (length(notes) > 0 AND notes = \(notes))
                OR EXISTS (SELECT 1 FROM tune_peaks p WHERE p.tune = tune.seq AND p.content = \(peaks?.bytes ?? []))
                """
            try transaction.execute("DELETE FROM tune WHERE \(isEarlier) AND (\(isSameSound))")
            try transaction.execute("UPDATE tune SET record_path = NULL WHERE \(isEarlier)")
        }
        let stored: Tune = try tune(where: isSame, called: new.title).0
        return (stored, old == nil || old?.extractorVersion != stored.extractorVersion || gains.contains(true))
    }

    /// With none, the tune keeps the words that it has. Returns whether they changed.
    @discardableResult
    func save(_ lyrics: [LyricLine]?, for tune: Int) throws -> Bool {
        try save(Lyrics(validating: lyrics ?? [])?.bytes, in: .lyrics, for: tune)
    }

    /// Changed content goes under a new key, which no index has seen.
    private func save(_ content: [UInt8]?, in kind: IndexedTable<some LandmarkFormat>, for tune: Int) throws -> Bool {
        guard let content,
            try !transaction.exists("SELECT 1 FROM \(kind.table) WHERE tune = \(tune) AND content = \(content)")
        else { return false }
        try transaction.execute("DELETE FROM \(kind.table) WHERE tune = \(tune)")
        try transaction.execute(
            .insert(into: kind.table, ["tune": tune, "stamp": Int.randomStamp(), "content": content]))
        return true
    }

    private func peaks(ofTuneWhere condition: SQL) throws -> Peaks? {
        try transaction.value(
            "SELECT p.content FROM tune t JOIN tune_peaks p ON p.tune = t.seq WHERE \(condition) LIMIT 1"
        )
        .map(Peaks.init(bytes:))
    }

    /// Suggestions that came from them stay. A book goes with its last tune.
    func remove(where condition: SQL) throws -> Int {
        let removed: Int = try transaction.execute("DELETE FROM tune WHERE \(condition)")
        try transaction.execute("DELETE FROM book WHERE NOT EXISTS (SELECT 1 FROM tune WHERE book = book.seq)")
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

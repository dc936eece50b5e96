/// Adding a tune, and giving an old one what its file now says.
extension TuneTable {
    /// A tune's row, with what only saving it needs.
    struct Saved {
        let seq: Int
        let tune: Tune
        /// The names that its file gave, if someone has since changed them.
        let uncorrected: TuneNames?
        let row: Row
    }

    func saved(where condition: SQL) throws -> Saved? {
        let columns: SQL =
            """
            \(Self.columns), t.seq, t.digest, t.stamp, t.notes, t.sound, t.source AS file_name, t.record_start_ms, \
            t.source_path, t.book, t.name_key
            """
        return try transaction.rows("SELECT \(columns) FROM \(Self.tables) WHERE \(condition) LIMIT 1").first.map {
            row in
            try Saved(
                seq: row["seq"], tune: tune(row), uncorrected: (row["uncorrected"] as StoredJSON<TuneNames>?)?.value,
                row: row)
        }
    }

    /// Adds a tune, unless the book has it or an earlier state of it. That one keeps its ID and any corrections.
    /// A built-in tune has one ID everywhere, since it can be asked for before there is a library to keep it.
    func add(_ given: NewTune, _ melody: Melody, to book: Int, isBuiltIn: Bool = false) throws -> AddTunes.Added {
        var new: NewTune = given
        if new.extraction == nil { new.sound = try melody.sound }
        let notes: [UInt8] = melody.bytes
        let digest: String = try new.digest(with: melody)
        let same: Saved? = try saved(where: "t.book = \(book) AND t.digest = \(digest)")
        if let same, same.tune.extractorVersion ?? 0 > new.extraction?.version ?? 0 {
            return .init(tune: same.tune, isNew: false)
        }
        let old: Saved? = try same ?? predecessor(of: new, melody, in: book)
        // Any tune of the record will do, so that a chart can change without its record being read again.
        let peaks: Peaks? =
            try new.peaks ?? same.flatMap { try storedPeaks(ofTuneWhere: "t.seq = \($0.seq)") }
            ?? new.recordFingerprint.flatMap { try storedPeaks(ofTuneWhere: TuneTable.isWholeRecord($0)) }
        let id: Tune.ID = try old?.tune.id ?? (isBuiltIn ? Tune.ID(derivedFrom: digest) : Tune.ID())
        let keepsNotes: Bool = try old?.row["notes"] == notes
        let heard: SQL.Columns = try [
            "id": id, "book": book, "digest": digest, "notes": notes, "extractor_version": new.extraction?.version,
            "stamp": keepsNotes ? old?.row["stamp"] as Int? : Int.randomStamp(),
            "milliseconds": Int(max(melody.seconds, peaks?.seconds ?? 0) * 1000),
        ]
        let details: SQL.Columns = try columns(describing: new, id: id, over: old)
        let write: SQL =
            old.map { .update("tune", set: details, and: heard, where: "seq = \($0.seq)") }
            ?? .insert(into: "tune", details, and: heard)
        let seq: Int = try transaction.count("\(write) RETURNING seq")
        let gains: [Bool] = try [save(peaks?.bytes, in: .recordPeaks, for: seq), save(new.lyrics, for: seq)]
        try CollectionTable(transaction: transaction).link(seq, to: new.home)
        try transaction.execute("DELETE FROM removed_tune WHERE book = \(book) AND digest = \(digest)")
        let stored: Tune = try tune(id).tune
        return .init(
            tune: stored,
            isNew: !keepsNotes || old?.tune.extractorVersion != stored.extractorVersion || gains.contains(true))
    }

    /// Gives a record's tune its file's names and place, and keeps what was heard.
    func describe(_ old: Saved, as new: NewTune) throws {
        let details: SQL.Columns = try columns(describing: new, id: old.tune.id, over: old)
        let digest: String = try new.extraction?.fingerprint ?? old.row["digest"]
        try transaction.execute(.update("tune", set: details, and: ["digest": digest], where: "seq = \(old.seq)"))
        try CollectionTable(transaction: transaction).link(old.seq, to: new.home)
    }

    /// Changes a tune's names, and remembers what its file gave.
    func correct(_ old: Saved, to names: TuneNames) throws {
        let original: TuneNames = old.uncorrected ?? old.tune.names
        let details: SQL.Columns = try columns(
            describing: nil, shown: names, original: original, id: old.tune.id, over: old)
        try transaction.execute(.update("tune", set: details, where: "seq = \(old.seq)"))
    }

    /// Holds for a tune `t` that was heard in all of the file with this fingerprint, or is its chart.
    static func isWholeRecord(_ fingerprint: String?) -> SQL {
        "t.record_fingerprint = \(fingerprint) AND t.record_start_ms IS NULL"
    }

    /// With none, the tune keeps the words that it has. Returns whether they changed.
    @discardableResult
    func save(_ lyrics: [LyricLine]?, for tune: Int) throws -> Bool {
        try save(Lyrics(validating: lyrics ?? [])?.bytes, in: .lyrics, for: tune)
    }

    /// A scan's names replace the old. Any other caller may have left some out, and does not rename a record.
    /// A placeholder never replaces a name.
    private func columns(describing new: NewTune, id: Tune.ID, over old: Saved?) throws -> SQL.Columns {
        guard let old else {
            return try columns(describing: new, shown: new.names, original: new.names, id: id, over: nil)
        }
        let before: TuneNames = old.uncorrected ?? old.tune.names
        var original: TuneNames = new.home == nil ? new.names.completed(by: before) : new.names
        let isLessNamed: Bool = new.title != before.title && SongName(new.title, by: new.artist).isPlaceholder
        if isLessNamed { original = before }
        if new.home == nil, try new.extraction?.fingerprint == old.row["digest"] { original.title = before.title }
        return try columns(
            describing: new, shown: original.keeping(old.tune.names, madeOf: before), original: original, id: id,
            over: old)
    }

    /// All but what was heard. Whatever `new` lacks stays as it was.
    private func columns(describing new: NewTune?, shown: TuneNames, original: TuneNames, id: Tune.ID, over old: Saved?)
        throws -> SQL.Columns
    {
        let otherTitles: String? = shown.otherTitles?.joined(separator: "\n")
        let words: [String] = [shown.title, otherTitles, shown.composer, shown.artist, shown.album].compactMap { $0 }
        let isScanned: Bool = new?.home != nil
        func kept<Value: SQLConvertible>(_ value: Value?, _ column: StaticString) throws -> Value? {
            try value ?? (isScanned ? nil : old?.row[column])
        }
        return try [
            "title": shown.title, "title_key": WhistleOrder.titleKey(shown.title), "other_titles": otherTitles,
            "composer": shown.composer, "artist": shown.artist, "album": shown.album,
            "name_key": SongName(shown.title, by: shown.credit).storedKey(orFor: id),
            "words": " " + SearchWords.toIndex(words.joined(separator: " ")).joined(separator: " "),
            "uncorrected": shown == original ? nil : StoredJSON(original),
            "source": kept(new?.source, "file_name"),
            "record_path": kept(new?.recordPath, "record_path"),
            "record_fingerprint": kept(new?.recordFingerprint, "record_fingerprint") ?? new?.extraction?.fingerprint,
            "record_start_ms": kept(new?.recordStart.map { Int($0 * 1000) }, "record_start_ms"),
            "sound": new?.sound ?? old?.row["sound"] as String?,
            "source_path": kept(new?.home?.path, "source_path"),
            "is_missing": !isScanned && old?.tune.missing == true,
        ]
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

    func storedPeaks(ofTuneWhere condition: SQL) throws -> Peaks? {
        try transaction.value(
            "SELECT p.content FROM tune t JOIN tune_peaks p ON p.tune = t.seq WHERE \(condition) LIMIT 1"
        )
        .map(Peaks.init(bytes:))
    }
}

/// Which old tune a changed file holds, and which a removal keeps out.
extension TuneTable {
    /// Holds for a tune `t` whose file has gone or changed, or that no scan has seen. Indexes have the same words.
    static let isVacant: SQL = "(t.is_missing = 1 OR t.source_path IS NULL)"
    /// How far the lengths of two copies of a record can differ.
    private static let lengthSlackMilliseconds: Int = 1000
    /// How far a correction to a cue sheet may move a track.
    private static let startSlackMilliseconds: Int = 5000

    /// A tune with no file, of which the new one is a later state.
    func predecessor(of new: NewTune, _ melody: Melody, in book: Int) throws -> Saved? {
        guard new.home != nil || new.recordPath != nil else { return nil }
        // Without a scan, only the same path shows that a file has changed.
        let isFree: SQL =
            "t.book = \(book) AND \(new.home == nil ? "t.record_path = \(new.recordPath)" : Self.isVacant)"
        for likeness in try likenesses(of: new, melody) {
            if let found: Saved = try saved(where: "\(isFree) AND \(likeness)") { return found }
        }
        guard new.extraction != nil, let peaks: Peaks = new.peaks else { return nil }
        return try copy(of: peaks, lasting: max(melody.seconds, peaks.seconds), where: isFree)
    }

    /// For a record that was converted or copied before its file was deleted: its tune takes the place of the copy's.
    /// Only a copy in the same folder counts, since the first may be on a disk that is only unplugged.
    func succeedCopy(
        ofMissing path: String, in collection: Int, book: Int, beforeReplacing: (_ copy: Int, _ old: Int) throws -> Void
    ) throws {
        let isOld: SQL =
            "t.book = \(book) AND t.is_missing = 1 AND t.source_path = \(path) AND t.extractor_version IS NOT NULL"
        guard let old: Saved = try saved(where: isOld),
            let peaks: Peaks = try storedPeaks(ofTuneWhere: "t.seq = \(old.seq)")
        else { return }
        let isBeside: SQL = """
            t.seq IN (SELECT x.tune FROM collection_file f JOIN tune_file x ON x.collection_file = f.seq
            WHERE f.collection = \(collection) AND \(CollectionTable.is("f.path", under: (LocalPath(path).parent / "").description)))
            """
        guard
            let copy: Saved = try copy(
                of: peaks, lasting: old.tune.seconds,
                where: "\(isBeside) AND t.seq > \(old.seq) AND t.uncorrected IS NULL")
        else { return }
        var new = try NewTune(copy.tune.names, source: copy.row["file_name"], notes: [])
        new.extraction = try NewTune.Extraction(
            fingerprint: copy.row["digest"], version: copy.tune.extractorVersion ?? 0)
        new.sound = try copy.row["sound"]
        new.recordPath = try copy.row["record_path"]
        new.recordFingerprint = try copy.row["record_fingerprint"]
        new.recordStart = try (copy.row["record_start_ms"] as Int?).map { Double($0) / 1000 }
        new.home = try TuneHome(collection: collection, path: copy.row["source_path"])
        try beforeReplacing(copy.seq, old.seq)
        try transaction.execute("DELETE FROM tune WHERE seq = \(copy.seq)")
        try describe(old, as: new)
    }

    /// Keeps scans from adding a tune again, by each trait that no other tune in its book has.
    /// Removing one that has lost its file is only tidying up.
    func rememberRemoval(of id: Tune.ID) throws {
        guard let old: Saved = try saved(where: "t.id = \(id) AND t.is_missing = 0") else { return }
        let row: Row = old.row
        let isChart: Bool = old.tune.extractorVersion == nil
        let sharers: [(trait: String?, sharer: SQL)] = try [
            (row["digest"], "1 = 0"),
            (
                isChart ? row["record_fingerprint"] : nil,
                "t.record_fingerprint = \(row["record_fingerprint"] as String?)"
            ),
            (
                isChart ? nil : row["sound"],
                """
                t.extractor_version IS NOT NULL AND t.milliseconds = \(row["milliseconds"] as Int) \
                AND t.sound = \(row["sound"] as String?)
                """
            ),
            (
                (old.uncorrected ?? old.tune.names).trait(at: row["source_path"]),
                "t.name_key = \(row["name_key"] as String) AND t.source_path = \(row["source_path"] as String?)"
            ),
        ]
        for case (let trait?, let sharer) in sharers
        where try !transaction.exists(
            "SELECT 1 FROM tune t WHERE \(sharer) AND t.book = \(row["book"] as Int) AND t.seq <> \(old.seq)")
        {
            let insert: SQL = try .insert(
                into: "removed_tune", ["book": row["book"] as Int, "digest": row["digest"] as String, "trait": trait])
            try transaction.execute("\(insert) ON CONFLICT DO NOTHING")
        }
    }

    /// Conditions on a tune `t`, the surest first.
    private func likenesses(of new: NewTune, _ melody: Melody) throws -> [SQL] {
        var likenesses: [SQL] = []
        if new.extraction != nil {
            // Version 0.2.0 kept only a record's notes.
            likenesses += try [new.sound, melody.sound].map { "t.sound = \($0) AND t.extractor_version IS NOT NULL" }
        } else {
            let isSameFile: SQL =
                "(t.source_path = \(new.home?.path) OR (t.source_path IS NULL AND t.source = \(new.source)))"
            let name: String = SongName(new.title, by: new.names.credit).storedKey(orFor: Tune.ID())
            likenesses += [
                "t.sound = \(new.sound) AND (t.is_missing = 1 OR t.source = \(new.source))",
                "t.name_key = \(name) AND \(isSameFile)",
                "t.uncorrected = \(try StoredJSON(new.names)) AND t.source_path = \(new.home?.path)",
            ].map { (likeness: SQL) in "\(likeness) AND t.extractor_version IS NULL" }
        }
        guard let fingerprint: String = new.recordFingerprint else { return likenesses }
        // A record gives way to its chart, and a chart to its record.
        guard let start: Double = new.recordStart else { return likenesses + [TuneTable.isWholeRecord(fingerprint)] }
        return likenesses + [
            "t.record_fingerprint = \(fingerprint) AND abs(t.record_start_ms - \(Int(start * 1000))) <= \(Self.startSlackMilliseconds)"
        ]
    }

    /// The same record in another format has other samples, and nearly the same peaks.
    private func copy(of peaks: Peaks, lasting seconds: Double, where condition: SQL) throws -> Saved? {
        let milliseconds = Int(seconds * 1000)
        let others: [Row] = try transaction.rows(
            """
            SELECT t.seq, p.content FROM tune t JOIN tune_peaks p ON p.tune = t.seq
            WHERE \(condition) AND t.extractor_version IS NOT NULL AND t.record_path IS NOT NULL
            AND t.milliseconds BETWEEN \(milliseconds - Self.lengthSlackMilliseconds) AND \(milliseconds + Self.lengthSlackMilliseconds)
            ORDER BY abs(t.milliseconds - \(milliseconds)) LIMIT 100
            """)
        return try peaks.firstCopy(among: others.map { try Peaks(bytes: $0["content"]) }).flatMap {
            try saved(where: "t.seq = \(others[$0]["seq"] as Int)")
        }
    }
}

extension NewTune {
    /// Whether someone has removed this tune or an earlier state of it, given the traits of what they removed.
    func isAmong(removed: Set<String>) throws -> Bool {
        if removed.isEmpty { return false }
        let digest: String = try extraction?.fingerprint ?? digest(with: melody())
        return try [digest, sound, recordFingerprint, names.trait(at: home?.path)].contains {
            $0.map(removed.contains) == true
        }
    }
}

extension TuneNames {
    /// Stands for the song of this title in this file, whatever its format. Nil for a placeholder.
    fileprivate func trait(at path: String?) throws -> String? {
        guard let file: LocalPath = path.map({ LocalPath($0) }), !SongName(title, by: artist).isPlaceholder else {
            return nil
        }
        return String(try Digest.of("\(file.parent)/\(file.stem)/\(title)").prefix(32))
    }
}

extension Melody {
    /// What a tune is known by when no samples of it are known.
    var sound: String? { get throws { notes.isEmpty ? nil : String(try Digest.of(bytes).prefix(32)) } }
}

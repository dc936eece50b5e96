extension Schema {
    /// Peaks and words have keys of their own, so an index takes those that an old tune gains as new rows.
    static func peaksAndWords(in dialect: Dialect) -> String {
        let isSQLite: Bool = dialect == .sqlite
        let integer: String = isSQLite ? "INTEGER" : "BIGINT"
        let text: String = isSQLite ? "TEXT" : "ORDERED"
        let bytes: String = isSQLite ? "BLOB" : "BYTEA"
        let seq: String = isSQLite ? "seq INTEGER PRIMARY KEY AUTOINCREMENT" : "seq BIGSERIAL PRIMARY KEY"
        let strict: String = isSQLite ? " STRICT" : ""
        let tune: String = "tune \(integer) NOT NULL UNIQUE REFERENCES tune ON DELETE CASCADE"
        let asset: String = "asset \(text) NOT NULL UNIQUE REFERENCES asset ON DELETE CASCADE"
        let indexed: String = "stamp \(integer) NOT NULL, content \(bytes) NOT NULL"
        return """
            ALTER TABLE tune ADD COLUMN record_fingerprint \(text);
            UPDATE tune SET record_fingerprint = digest WHERE extractor_version IS NOT NULL;
            CREATE INDEX tune_by_fingerprint ON tune (record_fingerprint, book) WHERE record_fingerprint IS NOT NULL;
            CREATE TABLE tune_peaks (\(seq), \(tune), \(indexed))\(strict);
            CREATE TABLE tune_lyrics (\(seq), \(tune), \(indexed))\(strict);
            CREATE TABLE asset_peaks (\(seq), \(asset), \(indexed), clip \(bytes) NOT NULL)\(strict);
            CREATE TABLE peaks_wanted (\(seq), \(asset))\(strict);
            INSERT INTO peaks_wanted (asset)
                SELECT DISTINCT w.asset FROM suggestion s JOIN whistle w ON w.seq = s.whistle
                WHERE s.state = 'accepted' OR s.state_before_hiding = 'accepted';
            """
    }
}

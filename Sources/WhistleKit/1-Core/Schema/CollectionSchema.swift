extension Schema {
    /// A collection is the music of one book on one machine.
    static func collections(in dialect: Dialect) -> String {
        let isSQLite: Bool = dialect == .sqlite
        let integer: String = isSQLite ? "INTEGER" : "BIGINT"
        let text: String = isSQLite ? "TEXT" : "ORDERED"
        let seq: String = isSQLite ? "seq INTEGER PRIMARY KEY AUTOINCREMENT" : "seq BIGSERIAL PRIMARY KEY"
        let strict: String = isSQLite ? " STRICT" : ""
        func link(to table: String) -> String { "\(table) \(integer) NOT NULL REFERENCES \(table) ON DELETE CASCADE" }
        return """
            CREATE TABLE collection (
                \(seq), \(link(to: "book")), machine \(text) NOT NULL, places \(text) NOT NULL,
                digest \(integer) NOT NULL DEFAULT 0, last_scan \(text), UNIQUE (book, machine)
            )\(strict);
            CREATE TABLE collection_file (
                \(seq), \(link(to: "collection")), path \(text) NOT NULL, stamp \(integer) NOT NULL, problem \(text),
                UNIQUE (collection, path)
            )\(strict);
            CREATE INDEX collection_problems ON collection_file (collection, path) WHERE problem IS NOT NULL;
            CREATE TABLE tune_file (\(link(to: "collection_file")), \(link(to: "tune")), PRIMARY KEY (collection_file, tune))\(strict);
            CREATE INDEX tune_file_by_tune ON tune_file (tune);
            CREATE TABLE removed_tune (\(link(to: "book")), digest \(text) NOT NULL, trait \(text) NOT NULL, \
            PRIMARY KEY (book, digest, trait))\(strict);

            ALTER TABLE tune ADD COLUMN name_key \(text) NOT NULL DEFAULT '';
            ALTER TABLE tune ADD COLUMN uncorrected \(text);
            ALTER TABLE tune ADD COLUMN sound \(text);
            ALTER TABLE tune ADD COLUMN record_start_ms \(integer);
            ALTER TABLE tune ADD COLUMN source_path \(text);
            ALTER TABLE tune ADD COLUMN is_missing \(integer) NOT NULL DEFAULT 0;
            CREATE INDEX tune_by_name ON tune (name_key);
            CREATE INDEX tune_vacant_by_sound ON tune (book, sound) WHERE is_missing = 1 OR source_path IS NULL;
            CREATE INDEX tune_vacant_by_name ON tune (book, name_key) WHERE is_missing = 1 OR source_path IS NULL;
            CREATE INDEX tune_missing ON tune (book, source_path) WHERE is_missing = 1;
            CREATE INDEX tune_corrected ON tune (book, source_path) WHERE uncorrected IS NOT NULL;
            INSERT INTO job (kind, subject) SELECT 'name songs', '' WHERE EXISTS (SELECT 1 FROM tune) OR EXISTS (SELECT 1 FROM suggestion);

            ALTER TABLE asset ADD COLUMN sound \(text);
            CREATE INDEX asset_by_sound ON asset (sound, frames);
            ALTER TABLE whistle ADD COLUMN file_hash \(text);
            CREATE INDEX whistle_by_file_hash ON whistle (file_hash, owner) WHERE file_hash IS NOT NULL;
            """
    }
}

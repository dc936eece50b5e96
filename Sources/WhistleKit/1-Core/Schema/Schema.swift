/// The database's history. Append to it; never change a step that has landed.
/// Times are milliseconds since 1970, and a `_key` column is its neighbour folded for comparing or sorting.
enum Schema {
    static let migrations: [Migration] = [
        Migration("whistles and suggestions", sqlite: whistlesAndSuggestions),
        Migration("melodies and tunebooks", sqlite: melodiesAndTunebooks),
        Migration("accounts, changes and notices", sqlite: accountsAndNotices),
        Migration("imports, notes and seals", sqlite: archive),
        Migration("channels, messages, shares and moderation", sqlite: community),
        Migration("other stores", sqlite: otherStores, postgres: firstForPostgres),
        Migration("order by title", sqlite: orderByTitle, postgres: orderByTitle),
        Migration(
            "records", sqlite: records(text: "TEXT", integer: "INTEGER"),
            postgres: records(text: "ORDERED", integer: "BIGINT")),
        Migration("hosting", sqlite: hosting(in: .sqlite), postgres: hosting(in: .postgres)),
        Migration("answers and push", sqlite: answers(in: .sqlite), postgres: answers(in: .postgres)),
        Migration("takes", sqlite: takes(in: .sqlite), postgres: takes(in: .postgres)),
        Migration("site policy and group invitations", sqlite: site(in: .sqlite), postgres: site(in: .postgres)),
        Migration("peaks and words", sqlite: peaksAndWords(in: .sqlite), postgres: peaksAndWords(in: .postgres)),
        Migration("undo and audiences", sqlite: safety(in: .sqlite), postgres: safety(in: .postgres)),
        Migration("collections and names", sqlite: collections(in: .sqlite), postgres: collections(in: .postgres)),
        Migration("groups and guests", sqlite: groups(in: .sqlite), postgres: groups(in: .postgres)),
        Migration("index of tunes' names", sqlite: sqliteTuneWords, postgres: postgresTuneWords),
    ]

    static let whistleWords: TextIndex = TextIndex(table: "whistle_words")
    static let suggestionWords: TextIndex = TextIndex(table: "suggestion_words")

    /// They hold only work in progress, or what triggers fill in.
    static let tablesOfOneCopy: Set<String> = ["asset_pin", "asset_mark", "text_usage"]

    /// What travels when a library is copied from one database to another.
    static var layout: RowCopy {
        get throws {
            try RowCopy(migrations: migrations, skipping: tablesOfOneCopy.union(["library_identity", "tune_words"]))
        }
    }

    private static func records(text: String, integer: String) -> String {
        """
        ALTER TABLE tune ADD COLUMN artist \(text);
        ALTER TABLE tune ADD COLUMN album \(text);
        ALTER TABLE tune ADD COLUMN other_titles \(text);
        ALTER TABLE tune ADD COLUMN record_path \(text);
        ALTER TABLE tune ADD COLUMN extractor_version \(integer);
        CREATE INDEX tune_by_record ON tune (book, record_path) WHERE record_path IS NOT NULL;
        DROP INDEX tune_stamps;
        DROP INDEX asset_melody_stamps;
        CREATE INDEX tune_written ON tune (book, milliseconds) WHERE extractor_version IS NULL;
        CREATE INDEX tune_extracted ON tune (book, milliseconds) WHERE extractor_version IS NOT NULL;
        """
    }

    private static let orderByTitle: String = """
        CREATE INDEX whistle_by_title ON whistle (title_key, seq) WHERE title IS NOT NULL;
        CREATE INDEX whistle_untitled ON whistle (title_key, seq) WHERE title IS NULL;
        CREATE INDEX whistle_by_file_name ON whistle (owner, file_name_key, seq) WHERE title IS NULL;
        """

    private static let whistlesAndSuggestions: String = """
        CREATE TABLE person (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            name_key TEXT NOT NULL UNIQUE
        ) STRICT;

        CREATE TABLE genre (seq INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
        INSERT INTO genre (name) VALUES ('Unknown'), ('Blues'), ('Classical'), ('Electronic'), ('Jazz'), ('Metal'),
            ('Pop'), ('Reggae'), ('RnB'), ('Rock'), ('Soul'), ('Country'), ('Folk'), ('Hip-Hop'), ('Soundtrack');

        CREATE TABLE asset (
            hash TEXT PRIMARY KEY,
            bytes INTEGER NOT NULL,
            format TEXT NOT NULL,
            frames INTEGER NOT NULL,
            sample_rate INTEGER NOT NULL CHECK (sample_rate > 0),
            channels INTEGER NOT NULL,
            waveform BLOB NOT NULL,
            is_damaged INTEGER NOT NULL DEFAULT 0
        ) STRICT;

        CREATE TABLE asset_pin (
            hash TEXT NOT NULL,
            holder TEXT NOT NULL,
            expires_at INTEGER NOT NULL,
            PRIMARY KEY (hash, holder)
        ) STRICT;

        CREATE TABLE whistle (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            owner INTEGER NOT NULL REFERENCES person,
            asset TEXT NOT NULL REFERENCES asset,
            title TEXT,
            title_key TEXT NOT NULL,
            comment TEXT,
            genre TEXT NOT NULL REFERENCES genre (name),
            visibility TEXT NOT NULL,
            fields TEXT NOT NULL,
            revision INTEGER NOT NULL,
            created_at INTEGER NOT NULL,
            recorded_at INTEGER,
            milliseconds INTEGER NOT NULL,
            suggestion_count INTEGER NOT NULL DEFAULT 0,
            file_name TEXT,
            file_name_key TEXT NOT NULL,
            import_folder TEXT,
            import_path TEXT,
            tags TEXT NOT NULL
        ) STRICT;
        CREATE INDEX whistle_by_asset ON whistle (asset, owner);
        CREATE INDEX whistle_by_date ON whistle (coalesce(recorded_at, created_at));
        CREATE INDEX whistle_by_length ON whistle (milliseconds);
        CREATE INDEX whistle_by_suggestions ON whistle (suggestion_count);

        CREATE VIRTUAL TABLE whistle_words USING fts5 (
            words, tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0
        );

        CREATE TABLE revision (
            whistle INTEGER NOT NULL REFERENCES whistle ON DELETE CASCADE,
            number INTEGER NOT NULL,
            details TEXT NOT NULL,
            PRIMARY KEY (whistle, number)
        ) STRICT;

        CREATE TABLE suggestion (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            whistle INTEGER NOT NULL REFERENCES whistle ON DELETE CASCADE,
            author INTEGER REFERENCES person,
            is_automatic INTEGER NOT NULL DEFAULT 0,
            title TEXT NOT NULL,
            title_key TEXT NOT NULL,
            artist TEXT,
            artist_added_by INTEGER REFERENCES person,
            state TEXT NOT NULL,
            created_at INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX suggestion_by_title ON suggestion (whistle, title_key);
        CREATE UNIQUE INDEX one_answer ON suggestion (whistle) WHERE state = 'accepted';

        CREATE TABLE vote (
            seq INTEGER PRIMARY KEY,
            suggestion INTEGER NOT NULL REFERENCES suggestion ON DELETE CASCADE,
            voter INTEGER NOT NULL REFERENCES person,
            note TEXT,
            link TEXT,
            UNIQUE (suggestion, voter)
        ) STRICT;

        CREATE TABLE deleted_import (
            owner INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
            hash TEXT NOT NULL,
            PRIMARY KEY (owner, hash)
        ) STRICT;

        CREATE TABLE job (seq INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, subject TEXT NOT NULL) STRICT;
        """

    private static let melodiesAndTunebooks: String = """
        ALTER TABLE asset ADD COLUMN tracker_version INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX asset_by_tracker ON asset (tracker_version);

        CREATE TABLE asset_melody (
            seq INTEGER PRIMARY KEY,
            asset TEXT NOT NULL UNIQUE REFERENCES asset ON DELETE CASCADE,
            stamp INTEGER NOT NULL,
            notes BLOB NOT NULL,
            contour BLOB NOT NULL
        ) STRICT;
        CREATE INDEX asset_melody_stamps ON asset_melody (stamp);

        CREATE TABLE book (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            name_key TEXT NOT NULL UNIQUE,
            edition TEXT
        ) STRICT;

        CREATE TABLE tune (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            book INTEGER NOT NULL REFERENCES book,
            digest TEXT NOT NULL,
            stamp INTEGER NOT NULL,
            title TEXT NOT NULL,
            title_key TEXT NOT NULL,
            composer TEXT,
            source TEXT NOT NULL,
            words TEXT NOT NULL,
            milliseconds INTEGER NOT NULL,
            notes BLOB NOT NULL,
            UNIQUE (book, digest)
        ) STRICT;
        CREATE INDEX tune_by_title ON tune (title_key);
        CREATE INDEX tune_stamps ON tune (stamp, book);

        ALTER TABLE suggestion ADD COLUMN from_tune INTEGER REFERENCES tune ON DELETE SET NULL;
        ALTER TABLE suggestion ADD COLUMN from_answer INTEGER REFERENCES suggestion ON DELETE SET NULL;
        ALTER TABLE suggestion ADD COLUMN has_lost_grounds INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX suggestion_from_tune ON suggestion (from_tune) WHERE from_tune IS NOT NULL;
        CREATE INDEX suggestion_from_answer ON suggestion (from_answer) WHERE from_answer IS NOT NULL;

        CREATE TABLE rejected_song (
            whistle INTEGER NOT NULL REFERENCES whistle ON DELETE CASCADE,
            title_key TEXT NOT NULL,
            PRIMARY KEY (whistle, title_key)
        ) STRICT;
        """
}

extension Schema {
    /// A vote with no voter came in an export, and holds only the name that the export gave.
    static let archive: String = """
        CREATE TABLE library_identity (id TEXT PRIMARY KEY) STRICT;
        INSERT INTO library_identity (id) VALUES (lower(hex(randomblob(16))));

        CREATE TABLE import_run (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
            owner INTEGER NOT NULL REFERENCES person, occasion TEXT NOT NULL, source TEXT NOT NULL,
            created_at INTEGER NOT NULL, UNIQUE (owner, occasion)
        ) STRICT;
        ALTER TABLE whistle ADD COLUMN import_run INTEGER REFERENCES import_run;
        ALTER TABLE whistle ADD COLUMN since_import TEXT;
        ALTER TABLE whistle ADD COLUMN noted_cells TEXT;
        ALTER TABLE whistle ADD COLUMN envelope TEXT;
        ALTER TABLE person ADD COLUMN salt BLOB;
        ALTER TABLE suggestion ADD COLUMN is_unverified INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX whistle_by_import ON whistle (import_run) WHERE import_run IS NOT NULL;
        CREATE INDEX whistle_sealed ON whistle (owner) WHERE envelope IS NOT NULL;
        CREATE INDEX change_deletions ON change (record) WHERE visibility_after IS NULL;

        INSERT INTO import_run (id, owner, occasion, source, created_at)
            SELECT min(id), owner, import_folder, import_folder, min(created_at) FROM whistle
            WHERE import_folder IS NOT NULL GROUP BY owner, import_folder ORDER BY min(seq);
        UPDATE whistle SET
            import_run = (SELECT seq FROM import_run WHERE owner = whistle.owner AND occasion = whistle.import_folder),
            since_import = CASE WHEN revision > 1 THEN 'edited' WHEN EXISTS (
                SELECT 1 FROM suggestion s WHERE s.whistle = whistle.seq
                AND (s.state <> 'proposed' OR EXISTS (SELECT 1 FROM vote WHERE suggestion = s.seq))
            ) THEN 'answered' END
            WHERE import_folder IS NOT NULL;
        INSERT INTO job (kind, subject) SELECT 'index whistle', id FROM whistle WHERE fields <> '{}';

        ALTER TABLE vote RENAME TO old_vote;
        CREATE TABLE vote (
            seq INTEGER PRIMARY KEY, suggestion INTEGER NOT NULL REFERENCES suggestion ON DELETE CASCADE,
            voter INTEGER REFERENCES person, note TEXT, link TEXT,
            quoted_name TEXT, is_quoted_author INTEGER NOT NULL DEFAULT 0, UNIQUE (suggestion, voter)
        ) STRICT;
        INSERT INTO vote (seq, suggestion, voter, note, link) SELECT seq, suggestion, voter, note, link FROM old_vote;
        DROP TABLE old_vote;
        CREATE INDEX vote_by_voter ON vote (voter);
        """
}

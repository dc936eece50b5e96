extension Schema {
    static let otherStores: String = """
        ALTER TABLE library_identity ADD COLUMN pairing TEXT;
        ALTER TABLE library_identity ADD COLUMN assets_at TEXT;
        ALTER TABLE library_identity ADD COLUMN moved_to TEXT;
        ALTER TABLE library_identity ADD COLUMN is_arriving INTEGER NOT NULL DEFAULT 0;
        CREATE TABLE asset_mark (hash TEXT PRIMARY KEY, holder TEXT NOT NULL, expires_at INTEGER NOT NULL) STRICT;
        CREATE INDEX suggestion_by_author ON suggestion (author) WHERE author IS NOT NULL;
        CREATE INDEX import_by_owner ON import_run (owner, seq);
        """
}

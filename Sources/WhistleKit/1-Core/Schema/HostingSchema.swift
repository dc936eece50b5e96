extension Schema {
    enum Dialect { case sqlite, postgres }

    static func hosting(in dialect: Dialect) -> String {
        let integer: String = dialect == .sqlite ? "INTEGER" : "BIGINT"
        return """
            DELETE FROM job WHERE seq NOT IN (SELECT max(seq) FROM job GROUP BY kind, subject);
            ALTER TABLE job ADD COLUMN due_at \(integer) NOT NULL DEFAULT 0;
            CREATE UNIQUE INDEX one_job ON job (kind, subject);

            CREATE INDEX change_grants ON change (record, owner, seq) WHERE is_granted = 1;
            CREATE INDEX notice_unread_posts ON notice (person, occasion) WHERE kind = 'posted' AND is_read = 0;
            CREATE INDEX receipt_by_person ON receipt (person) WHERE response IS NOT NULL;

            ALTER TABLE revision ADD COLUMN owner \(integer);
            CREATE INDEX revision_by_owner ON revision (owner);
            ALTER TABLE suggestion ADD COLUMN written_by \(integer) REFERENCES person ON DELETE SET NULL;
            CREATE INDEX suggestion_by_writer ON suggestion (written_by) WHERE written_by IS NOT NULL;
            ALTER TABLE vote ADD COLUMN quoted_by \(integer) REFERENCES person ON DELETE SET NULL;
            CREATE INDEX vote_by_quoter ON vote (quoted_by) WHERE quoted_by IS NOT NULL;
            UPDATE revision SET owner = (SELECT owner FROM whistle WHERE seq = revision.whistle);
            UPDATE suggestion SET written_by = coalesce(
                author, (SELECT owner FROM whistle WHERE seq = suggestion.whistle AND suggestion.is_unverified = 1));
            UPDATE suggestion SET written_by = (SELECT a.written_by FROM suggestion a WHERE a.seq = suggestion.from_answer)
                WHERE from_answer IS NOT NULL;
            UPDATE vote SET quoted_by = (
                SELECT w.owner FROM suggestion s JOIN whistle w ON w.seq = s.whistle WHERE s.seq = vote.suggestion
            ) WHERE voter IS NULL;

            \(dialect == .sqlite ? sqliteSuggestionWords : postgresSuggestionWords)
            INSERT INTO job (kind, subject) SELECT 'index whistle', id FROM whistle WHERE suggestion_count > 0
                ON CONFLICT DO NOTHING;

            CREATE TABLE text_usage (
                person \(integer) PRIMARY KEY, text_bytes \(integer) NOT NULL DEFAULT 0,
                history_bytes \(integer) NOT NULL DEFAULT 0
            )\(dialect == .sqlite ? " STRICT" : "");
            \(ChargedTable.ofHosting.map { $0.triggers(in: dialect) }.joined(separator: "\n"))
            """
    }

    private static let sqliteSuggestionWords: String = """
        CREATE VIRTUAL TABLE suggestion_words USING fts5 (
            words, tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0
        );
        """

    private static let postgresSuggestionWords: String = """
        CREATE TABLE suggestion_words (
            rowid BIGINT PRIMARY KEY, words ORDERED NOT NULL,
            lexemes TSVECTOR GENERATED ALWAYS AS (array_to_tsvector(string_to_array(words, ' '))) STORED
        );
        CREATE INDEX suggestion_by_words ON suggestion_words USING gin (lexemes);
        """
}

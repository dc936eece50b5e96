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

/// A table whose text counts towards someone's quota. Triggers keep `text_usage`, since they see cascades too.
private struct ChargedTable {
    let name: String
    /// The first of these columns that is not null.
    let payers: [String]
    let texts: [String]
    var total: String = "text_bytes"

    static let ofHosting: [ChargedTable] = [
        ChargedTable(
            name: "whistle", payers: ["owner"],
            texts: [
                "title", "comment", "fields", "tags", "file_name", "import_folder", "import_path", "noted_cells",
                "envelope",
            ]),
        ChargedTable(name: "suggestion", payers: ["written_by"], texts: ["title", "artist"]),
        ChargedTable(name: "vote", payers: ["voter", "quoted_by"], texts: ["note", "link", "quoted_name"]),
        ChargedTable(name: "message", payers: ["author"], texts: ["body"]),
        ChargedTable(name: "channel", payers: ["owner"], texts: ["name"]),
        ChargedTable(name: "report", payers: ["reporter"], texts: ["reason", "quotation"]),
        ChargedTable(name: "revision", payers: ["owner"], texts: ["details"], total: "history_bytes"),
        ChargedTable(name: "receipt", payers: ["person"], texts: ["response"], total: "history_bytes"),
    ]

    /// Also counts the rows that are there already.
    func triggers(in dialect: Schema.Dialect) -> String {
        let refund: String = charge("OLD", sign: "-", in: dialect)
        let payment: String = charge("NEW", in: dialect)
        let update: String = "UPDATE OF \((payers + texts).joined(separator: ", "))"
        let existing: String = charge("r", from: name, in: dialect)
        switch dialect {
        case .sqlite:
            return """
                \(existing)
                CREATE TRIGGER \(name)_added AFTER INSERT ON \(name) BEGIN \(payment) END;
                CREATE TRIGGER \(name)_changed AFTER \(update) ON \(name) BEGIN \(refund) \(payment) END;
                CREATE TRIGGER \(name)_deleted AFTER DELETE ON \(name) BEGIN \(refund) END;
                """
        case .postgres:
            // Inserts are summed by the statement, since updating one row again and again slows a bulk copy to a crawl.
            return """
                \(existing)
                CREATE FUNCTION charge_for_\(name)() RETURNS TRIGGER LANGUAGE plpgsql AS $$ BEGIN
                    IF TG_OP = 'INSERT' THEN \(charge("r", from: "added", in: dialect)) ELSE \(refund) END IF;
                    IF TG_OP = 'UPDATE' THEN \(payment) END IF;
                    RETURN NULL;
                END $$;
                CREATE TRIGGER \(name)_added AFTER INSERT ON \(name) REFERENCING NEW TABLE AS added
                    FOR EACH STATEMENT EXECUTE FUNCTION charge_for_\(name)();
                CREATE TRIGGER \(name)_changed AFTER \(update) OR DELETE ON \(name)
                    FOR EACH ROW EXECUTE FUNCTION charge_for_\(name)();
                """
        }
    }

    /// For one row, or with a table, for all of its rows.
    private func charge(_ row: String, sign: String = "", from table: String? = nil, in dialect: Schema.Dialect)
        -> String
    {
        let payer: String = "coalesce(\(payers.map { "\(row).\($0)" }.joined(separator: ", ")), NULL)"
        let lengths: [String] = texts.map {
            dialect == .sqlite ? "length(CAST(\(row).\($0) AS BLOB))" : "octet_length(\(row).\($0))"
        }
        // A record takes room even when it says little. A receipt stays for good, and only its reply can be freed.
        let size: String = (lengths.map { "coalesce(\($0), 0)" } + (name == "receipt" ? [] : ["200"])).joined(
            separator: " + ")
        let amounts: String =
            table.map { "sum(\(size)) FROM \($0) \(row) WHERE \(payer) IS NOT NULL GROUP BY 1" }
            ?? "\(sign)(\(size)) WHERE \(payer) IS NOT NULL"
        return """
            INSERT INTO text_usage (person, \(total)) SELECT \(payer), \(amounts)
            ON CONFLICT (person) DO UPDATE SET \(total) = text_usage.\(total) + excluded.\(total);
            """
    }
}

extension Schema {
    /// The database keeps it in step with the column `tune.words`.
    static let tuneWords: TextIndex = TextIndex(table: "tune_words")

    static let sqliteTuneWords: String = """
        CREATE VIRTUAL TABLE tune_words USING fts5 (
            words, content = tune, content_rowid = seq, prefix = '2 3 4',
            tokenize = "ascii tokenchars '_'", detail = none, columnsize = 0
        );
        INSERT INTO tune_words (tune_words) VALUES ('rebuild');
        CREATE TRIGGER tune_words_after_insert AFTER INSERT ON tune BEGIN
            INSERT INTO tune_words (rowid, words) VALUES (new.seq, new.words);
        END;
        CREATE TRIGGER tune_words_after_update AFTER UPDATE OF words ON tune WHEN new.words <> old.words BEGIN
            INSERT INTO tune_words (tune_words, rowid, words) VALUES ('delete', old.seq, old.words);
            INSERT INTO tune_words (rowid, words) VALUES (new.seq, new.words);
        END;
        CREATE TRIGGER tune_words_after_delete AFTER DELETE ON tune BEGIN
            INSERT INTO tune_words (tune_words, rowid, words) VALUES ('delete', old.seq, old.words);
        END;
        """

    static let postgresTuneWords: String = """
        CREATE VIEW tune_words AS SELECT seq AS rowid, \(lexemesOfTune) AS lexemes FROM tune;
        CREATE INDEX tune_by_words ON tune USING gin (\(lexemesOfTune));
        """

    /// Cut to what PostgreSQL can index, as `TextIndex` does it.
    private static let lexemesOfTune: String = """
        array_to_tsvector(array_remove(string_to_array(
            regexp_replace(left(words, 100000), '([^ ]{200}[^ ]{200})[^ ]+', '\\1', 'g'), ' '), ''))
        """
}

extension Schema {
    /// Also has the fields indexed again, now that each item of a list can be found.
    static func takes(in dialect: Dialect) -> String {
        let integer: String = dialect == .sqlite ? "INTEGER" : "BIGINT"
        return """
            CREATE TABLE take_link (
                whistle \(integer) NOT NULL REFERENCES whistle ON DELETE CASCADE,
                other \(integer) NOT NULL REFERENCES whistle ON DELETE CASCADE,
                strength \(integer) NOT NULL,
                PRIMARY KEY (whistle, other)
            )\(dialect == .sqlite ? " STRICT" : "");
            CREATE INDEX take_link_by_other ON take_link (other);
            INSERT INTO job (kind, subject) SELECT 'index whistle', id FROM whistle WHERE fields <> '{}'
                ON CONFLICT DO NOTHING;
            """
    }
}

extension Schema {
    static func answers(in dialect: Dialect) -> String {
        let (integer, text, bytes, number, strict): (String, String, String, String, String) =
            dialect == .sqlite
            ? ("INTEGER", "TEXT", "BLOB", "INTEGER PRIMARY KEY AUTOINCREMENT", " STRICT")
            : ("BIGINT", "ORDERED", "BYTEA", "BIGSERIAL PRIMARY KEY", "")
        return """
            ALTER TABLE suggestion ADD COLUMN offset_ms \(integer) NOT NULL DEFAULT 0;
            ALTER TABLE suggestion ADD COLUMN is_corrected \(integer) NOT NULL DEFAULT 0;
            ALTER TABLE suggestion ADD COLUMN accepted_at \(integer);
            UPDATE suggestion SET accepted_at = created_at WHERE state = 'accepted' OR state_before_hiding = 'accepted';
            CREATE INDEX answer_by_time ON suggestion (accepted_at) WHERE state = 'accepted';
            CREATE INDEX guess_by_time ON suggestion (created_at) WHERE state = 'proposed';
            CREATE INDEX question_by_owner ON whistle (owner, seq) WHERE visibility <> 'private';

            CREATE TABLE push_key (slot \(integer) PRIMARY KEY CHECK (slot = 1), private_key \(bytes) NOT NULL)\(strict);
            CREATE TABLE push_device (
                seq \(number),
                credential \(integer) NOT NULL UNIQUE REFERENCES credential ON DELETE CASCADE,
                name \(text) NOT NULL,
                endpoint \(text) NOT NULL UNIQUE,
                public_key \(bytes) NOT NULL,
                secret \(bytes) NOT NULL,
                created_at \(integer) NOT NULL,
                failures \(integer) NOT NULL DEFAULT 0,
                retry_at \(integer) NOT NULL DEFAULT 0
            )\(strict);
            """
    }
}

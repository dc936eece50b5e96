extension Schema {
    static func site(in dialect: Dialect) -> String {
        let (integer, text): (String, String) = dialect == .sqlite ? ("INTEGER", "TEXT") : ("BIGINT", "ORDERED")
        return """
            CREATE TABLE site (
                slot \(integer) PRIMARY KEY CHECK (slot = 1), policy \(text) NOT NULL DEFAULT '{}', backed_up_at \(integer)
            )\(dialect == .sqlite ? " STRICT" : "");
            INSERT INTO site (slot) VALUES (1);
            ALTER TABLE credential ADD COLUMN uses_left \(integer) NOT NULL DEFAULT 1;
            ALTER TABLE credential ADD COLUMN channel \(integer) REFERENCES channel ON DELETE SET NULL;
            ALTER TABLE credential ADD COLUMN made_by \(integer) REFERENCES person ON DELETE CASCADE;
            CREATE INDEX credential_by_channel ON credential (channel) WHERE channel IS NOT NULL;
            CREATE INDEX credential_by_maker ON credential (made_by) WHERE made_by IS NOT NULL;
            """
    }
}

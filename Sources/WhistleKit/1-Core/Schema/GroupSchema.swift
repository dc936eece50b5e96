extension Schema {
    /// Nothing recorded who had chosen not to be found, so everyone who is there already counts as having chosen.
    static func groups(in dialect: Dialect) -> String {
        let integer: String = dialect == .sqlite ? "INTEGER" : "BIGINT"
        let text: String = dialect == .sqlite ? "TEXT" : "ORDERED"
        return """
            ALTER TABLE person ADD COLUMN has_chosen_findable \(integer) NOT NULL DEFAULT 0;
            UPDATE person SET has_chosen_findable = 1;
            ALTER TABLE person ADD COLUMN follows_everything \(integer);
            CREATE INDEX person_following_everything ON person (follows_everything) WHERE follows_everything = 1;

            ALTER TABLE person ADD COLUMN proxy_name \(text);
            CREATE UNIQUE INDEX person_by_proxy_name ON person (proxy_name) WHERE proxy_name IS NOT NULL;
            ALTER TABLE credential ADD COLUMN device_name \(text);
            UPDATE credential SET device_name = (SELECT name FROM push_device WHERE credential = credential.seq);

            ALTER TABLE whistle ADD COLUMN is_question \(integer) NOT NULL DEFAULT 1;

            ALTER TABLE credential ADD COLUMN code \(text);
            ALTER TABLE credential ADD COLUMN whistle \(integer) REFERENCES whistle ON DELETE CASCADE;
            CREATE INDEX credential_by_whistle ON credential (whistle) WHERE whistle IS NOT NULL;
            ALTER TABLE vote ADD COLUMN guest_link \(integer);
            ALTER TABLE vote ADD COLUMN guest_title \(text);
            CREATE INDEX vote_by_guest_link ON vote (guest_link) WHERE guest_link IS NOT NULL;
            """
    }
}

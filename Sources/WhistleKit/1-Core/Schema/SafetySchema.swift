extension Schema {
    /// The defaults are the safe ones, for the rows of an older server that is still running.
    static func safety(in dialect: Dialect) -> String {
        let isSQLite: Bool = dialect == .sqlite
        let integer: String = isSQLite ? "INTEGER" : "BIGINT"
        let text: String = isSQLite ? "TEXT" : "ORDERED"
        let seq: String = isSQLite ? "seq INTEGER PRIMARY KEY AUTOINCREMENT" : "seq BIGSERIAL PRIMARY KEY"
        let strict: String = isSQLite ? " STRICT" : ""
        let stampIndexes: [String] = ["tune", "tune_peaks", "tune_lyrics", "asset_melody", "asset_peaks"].map {
            "CREATE INDEX \($0)_by_stamp ON \($0) (seq, stamp);"
        }
        func link(to table: String, required: Bool = true) -> String {
            "\(table) \(integer) \(required ? "NOT NULL " : "")REFERENCES \(table) ON DELETE CASCADE"
        }
        let editSteps = ChargedTable(name: "edit_step", payers: ["owner"], texts: ["effects"], total: "history_bytes")
        return """
            ALTER TABLE whistle ADD COLUMN private_fields \(text);
            INSERT INTO job (kind, subject) SELECT 'hide imported fields', id FROM whistle
                WHERE fields <> '{}' AND (import_path IS NOT NULL OR noted_cells IS NOT NULL);

            ALTER TABLE whistle ADD COLUMN was_listed \(integer) NOT NULL DEFAULT 1;
            UPDATE whistle SET was_listed = 0 WHERE visibility <> 'public';
            UPDATE whistle SET was_listed = 1 WHERE visibility IN ('private', 'channel')
                AND id IN (SELECT record FROM change WHERE kind = 'whistle' AND visibility_after = 'public');
            CREATE TABLE former_id (id \(text) PRIMARY KEY, \(link(to: "whistle")))\(strict);
            CREATE INDEX former_id_by_whistle ON former_id (whistle);
            CREATE INDEX change_withdrawals ON change (record)
                WHERE kind = 'whistle' AND visibility_before = 'public' AND coalesce(visibility_after, '') <> 'public';
            CREATE INDEX moderation_by_item ON moderation (item);

            ALTER TABLE message ADD COLUMN audience \(text) NOT NULL DEFAULT 'private';
            ALTER TABLE vote ADD COLUMN audience \(text) NOT NULL DEFAULT 'private';
            UPDATE message SET audience = coalesce('channel ' || kept_for,
                (SELECT \(audience) FROM whistle w WHERE w.seq = message.whistle)) WHERE channel IS NULL;
            UPDATE vote SET audience = (SELECT \(audience) FROM suggestion s JOIN whistle w ON w.seq = s.whistle
                WHERE s.seq = vote.suggestion) WHERE note IS NOT NULL OR link IS NOT NULL;

            CREATE TABLE edit (
                \(seq), id \(text) NOT NULL UNIQUE, owner \(integer) NOT NULL REFERENCES person ON DELETE CASCADE,
                occasion \(text) NOT NULL, is_undo \(integer) NOT NULL DEFAULT 0, is_undone \(integer) NOT NULL DEFAULT 0,
                created_at \(integer) NOT NULL, UNIQUE (owner, occasion)
            )\(strict);
            CREATE TABLE edit_step (
                \(seq), \(link(to: "edit")), \(link(to: "whistle")), owner \(integer) NOT NULL,
                revision \(integer), changed \(text) NOT NULL, effects \(text) NOT NULL
            )\(strict);
            CREATE INDEX edit_step_by_edit ON edit_step (edit);
            CREATE INDEX edit_step_by_whistle ON edit_step (whistle);
            \(editSteps.triggers(in: dialect))

            CREATE TABLE channel_removal (\(link(to: "channel")), \(link(to: "person")), PRIMARY KEY (channel, person))\(strict);
            CREATE TABLE ban_effect (
                \(seq), \(link(to: "person")), effect \(text) NOT NULL,
                \(["whistle", "suggestion", "message", "channel"].map { link(to: $0, required: false) }.joined(separator: ", "))
            )\(strict);
            CREATE INDEX ban_effect_by_whistle ON ban_effect (whistle);
            CREATE INDEX ban_effect_by_suggestion ON ban_effect (suggestion);
            CREATE INDEX ban_effect_by_message ON ban_effect (message);

            ALTER TABLE site ADD COLUMN has_taken_settings \(integer) NOT NULL DEFAULT 0;
            ALTER TABLE site ADD COLUMN has_met_network \(integer) NOT NULL DEFAULT 0;
            ALTER TABLE site ADD COLUMN backup_folders \(text) NOT NULL DEFAULT '[]';
            ALTER TABLE site ADD COLUMN has_deleted_words \(integer) NOT NULL DEFAULT 0;
            ALTER TABLE site ADD COLUMN erased_at \(integer) NOT NULL DEFAULT 0;
            ALTER TABLE site ADD COLUMN rewrite_due_at \(integer);
            UPDATE site SET has_deleted_words = 1 WHERE EXISTS (SELECT 1 FROM change WHERE visibility_after IS NULL);
            UPDATE site SET has_met_network = 1 WHERE (policy LIKE '%"access":"%' AND EXISTS (SELECT 1 FROM push_key))
                OR EXISTS (SELECT 1 FROM person p WHERE seq > (SELECT min(seq) FROM person)
                    AND (password_hash IS NOT NULL OR EXISTS (SELECT 1 FROM credential WHERE person = p.seq)));

            ALTER TABLE text_usage ADD COLUMN logged_changes \(integer) NOT NULL DEFAULT 0;
            \(membersChanges(text: text))
            \(stampIndexes.joined(separator: "\n"))
            """
    }

    private static let audience: String =
        "CASE w.visibility WHEN 'channel' THEN 'channel ' || w.channel ELSE w.visibility END"

    /// Restates who is in each channel and what is in each private one, in rows that no reader is given: the
    /// memberships come first, and the records have no time. The last statement ends the grants that they replace.
    private static func membersChanges(text: String) -> String {
        let insert: String =
            "INSERT INTO change (scope, kind, record, whistle, channel, owner, visibility_after, made_at)"
        let inChannel: String =
            "JOIN channel ch ON ch.seq = w.channel WHERE w.visibility = 'channel' AND w.is_hidden = 0"
        return """
            ALTER TABLE change ADD COLUMN scope \(text) NOT NULL DEFAULT 'record';
            CREATE INDEX change_memberships ON change (channel, owner, seq) WHERE scope = 'membership';
            CREATE INDEX change_arrivals ON change (channel, seq) WHERE scope = 'members' AND visibility_before IS NULL;
            \(insert) SELECT 'membership', 'channel', ch.id, NULL, ch.id, x.person, 'private', 0
                FROM membership x JOIN channel ch ON ch.seq = x.channel JOIN person p ON p.seq = x.person
                WHERE x.is_invited = 0 AND p.is_banned = 0;
            \(insert) SELECT 'members', 'whistle', w.id, w.id, ch.id, w.owner, 'private', 0
                FROM whistle w \(inChannel) ORDER BY w.seq;
            \(insert) SELECT 'members', 'suggestion', s.id, w.id, ch.id, w.owner, 'private', 0
                FROM suggestion s JOIN whistle w ON w.seq = s.whistle \(inChannel) AND s.state <> 'hidden' ORDER BY s.seq;
            \(insert) SELECT 'members', 'message', m.id, w.id, ch.id, w.owner, 'private', 0
                FROM message m JOIN whistle w ON w.seq = m.whistle \(inChannel)
                AND m.channel IS NULL AND m.is_hidden = 0 AND m.kept_for IS NULL ORDER BY m.seq;
            \(insert) SELECT 'members', 'message', m.id, NULL, ch.id, 0, 'private', 0
                FROM message m JOIN channel ch ON ch.seq = m.channel LEFT JOIN whistle w ON w.seq = m.whistle
                WHERE ch.is_private = 1 AND m.is_hidden = 0 AND coalesce(w.is_hidden, 0) = 0 ORDER BY m.seq;
            INSERT INTO change (kind, record, owner, is_granted, made_at)
                SELECT r.kind, r.record, x.owner, 1, 0 FROM change r JOIN change x ON x.channel = r.channel
                WHERE r.scope = 'members' AND r.whistle IS NOT NULL AND x.scope = 'membership';
            """
    }
}

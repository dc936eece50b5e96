extension Schema {
    /// A message is said in a channel, is a comment on a whistle, or with both, posts that whistle in that channel.
    /// A comment is `kept_for` the private channel that it was written in, while its whistle is out of that channel.
    static let community: String = """
        CREATE TABLE channel (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
            name_key TEXT NOT NULL UNIQUE, is_private INTEGER NOT NULL, owner INTEGER NOT NULL REFERENCES person,
            created_at INTEGER NOT NULL
        ) STRICT;
        CREATE TABLE membership (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, channel INTEGER NOT NULL REFERENCES channel ON DELETE CASCADE,
            person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE, is_invited INTEGER NOT NULL,
            created_at INTEGER NOT NULL, UNIQUE (channel, person)
        ) STRICT;
        CREATE INDEX membership_by_person ON membership (person);
        CREATE TABLE share (
            whistle INTEGER NOT NULL REFERENCES whistle ON DELETE CASCADE,
            person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE, PRIMARY KEY (whistle, person)
        ) STRICT;
        CREATE INDEX share_by_person ON share (person);
        CREATE TABLE message (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
            channel INTEGER REFERENCES channel ON DELETE CASCADE, whistle INTEGER REFERENCES whistle ON DELETE CASCADE,
            author INTEGER NOT NULL REFERENCES person, body TEXT, clip INTEGER REFERENCES whistle ON DELETE SET NULL,
            is_hidden INTEGER NOT NULL DEFAULT 0, kept_for INTEGER REFERENCES channel ON DELETE CASCADE,
            created_at INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX message_kept ON message (kept_for) WHERE kept_for IS NOT NULL;
        CREATE INDEX message_by_channel ON message (channel, seq);
        CREATE INDEX message_by_whistle ON message (whistle, seq);
        CREATE INDEX message_by_author ON message (author);
        CREATE INDEX message_by_clip ON message (clip) WHERE clip IS NOT NULL;

        CREATE TABLE report (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, item TEXT NOT NULL,
            whistle INTEGER REFERENCES whistle ON DELETE CASCADE,
            suggestion INTEGER REFERENCES suggestion ON DELETE CASCADE,
            message INTEGER REFERENCES message ON DELETE CASCADE,
            reporter INTEGER REFERENCES person ON DELETE SET NULL, reason TEXT NOT NULL, quotation TEXT,
            state TEXT NOT NULL, created_at INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX report_by_item ON report (item);
        CREATE INDEX report_by_whistle ON report (whistle) WHERE whistle IS NOT NULL;
        CREATE INDEX report_by_suggestion ON report (suggestion) WHERE suggestion IS NOT NULL;
        CREATE INDEX report_by_message ON report (message) WHERE message IS NOT NULL;
        CREATE TABLE moderation (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL,
            moderator INTEGER REFERENCES person ON DELETE SET NULL, person INTEGER REFERENCES person ON DELETE SET NULL,
            kind TEXT, item TEXT, reason TEXT, created_at INTEGER NOT NULL
        ) STRICT;
        CREATE TABLE retired_name (digest TEXT PRIMARY KEY) STRICT;

        ALTER TABLE whistle ADD COLUMN channel INTEGER REFERENCES channel;
        ALTER TABLE whistle ADD COLUMN is_hidden INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX whistle_by_channel ON whistle (channel) WHERE channel IS NOT NULL;
        ALTER TABLE suggestion ADD COLUMN state_before_hiding TEXT;
        ALTER TABLE change ADD COLUMN channel TEXT;
        ALTER TABLE change ADD COLUMN is_granted INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE person ADD COLUMN is_banned INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE person ADD COLUMN is_findable INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE person ADD COLUMN active_at INTEGER NOT NULL DEFAULT 0;
        UPDATE person SET active_at = 1000 * CAST(strftime('%s') AS INTEGER);

        ALTER TABLE notice_subject RENAME TO old_subject;
        CREATE TABLE notice_subject (
            seq INTEGER PRIMARY KEY, notice INTEGER NOT NULL REFERENCES notice ON DELETE CASCADE,
            whistle INTEGER REFERENCES whistle ON DELETE CASCADE,
            suggestion INTEGER REFERENCES suggestion ON DELETE CASCADE,
            message INTEGER REFERENCES message ON DELETE CASCADE,
            channel INTEGER REFERENCES channel ON DELETE CASCADE, UNIQUE (notice, whistle)
        ) STRICT;
        INSERT INTO notice_subject (notice, whistle, suggestion) SELECT notice, whistle, suggestion FROM old_subject;
        DROP TABLE old_subject;
        CREATE INDEX notice_subject_by_whistle ON notice_subject (whistle);
        CREATE INDEX notice_subject_by_suggestion ON notice_subject (suggestion) WHERE suggestion IS NOT NULL;
        CREATE INDEX notice_subject_by_message ON notice_subject (message) WHERE message IS NOT NULL;
        CREATE INDEX notice_subject_by_channel ON notice_subject (channel) WHERE channel IS NOT NULL;
        """
}

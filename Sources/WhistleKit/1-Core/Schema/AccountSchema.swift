extension Schema {
    static let accountsAndNotices: String = """
        ALTER TABLE person ADD COLUMN role TEXT NOT NULL DEFAULT 'member';
        ALTER TABLE person ADD COLUMN password_hash TEXT;
        ALTER TABLE person ADD COLUMN joined_at INTEGER;
        ALTER TABLE person ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE person ADD COLUMN stored_bytes INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX whistle_by_owner ON whistle (owner);
        CREATE INDEX vote_by_voter ON vote (voter);
        UPDATE person SET role = 'admin' WHERE seq = (SELECT min(seq) FROM person);
        UPDATE person SET stored_bytes = (
            SELECT coalesce(sum(bytes), 0) FROM asset WHERE hash IN (SELECT asset FROM whistle WHERE owner = person.seq)
        );

        CREATE TABLE former_name (name_key TEXT PRIMARY KEY, person INTEGER NOT NULL REFERENCES person) STRICT;

        CREATE TABLE credential (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            digest TEXT NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
            created_at INTEGER NOT NULL,
            expires_at INTEGER
        ) STRICT;
        CREATE INDEX credential_by_person ON credential (person);

        CREATE TABLE receipt (
            person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
            request_key TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            response TEXT,
            created_at INTEGER NOT NULL,
            PRIMARY KEY (person, request_key)
        ) STRICT;
        CREATE INDEX receipt_by_age ON receipt (created_at) WHERE response IS NOT NULL;

        CREATE TABLE change (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            record TEXT NOT NULL,
            whistle TEXT,
            owner INTEGER NOT NULL,
            visibility_before TEXT,
            visibility_after TEXT,
            made_at INTEGER NOT NULL
        ) STRICT;
        INSERT INTO change (kind, record, whistle, owner, visibility_after, made_at)
        SELECT 'whistle', id, id, owner, visibility, created_at FROM whistle ORDER BY seq;
        INSERT INTO change (kind, record, whistle, owner, visibility_after, made_at)
        SELECT 'suggestion', s.id, w.id, w.owner, w.visibility, s.created_at
        FROM suggestion s JOIN whistle w ON w.seq = s.whistle ORDER BY s.seq;

        CREATE TABLE follow (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            follower INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
            genre TEXT REFERENCES genre (name),
            person INTEGER REFERENCES person ON DELETE CASCADE,
            whistle INTEGER REFERENCES whistle ON DELETE CASCADE,
            is_muted INTEGER NOT NULL DEFAULT 0,
            UNIQUE (genre, follower),
            UNIQUE (person, follower),
            UNIQUE (whistle, follower)
        ) STRICT;
        CREATE INDEX follow_by_follower ON follow (follower);
        INSERT INTO follow (follower, whistle)
        SELECT DISTINCT v.voter, s.whistle FROM vote v JOIN suggestion s ON s.seq = v.suggestion;

        CREATE TABLE notice (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
            kind TEXT NOT NULL,
            occasion TEXT NOT NULL,
            actor INTEGER REFERENCES person,
            is_for_genre INTEGER NOT NULL,
            is_read INTEGER NOT NULL DEFAULT 0,
            created_at INTEGER NOT NULL,
            UNIQUE (person, kind, occasion)
        ) STRICT;
        CREATE INDEX notice_by_person ON notice (person);

        CREATE TABLE notice_subject (
            notice INTEGER NOT NULL REFERENCES notice ON DELETE CASCADE,
            whistle INTEGER NOT NULL REFERENCES whistle ON DELETE CASCADE,
            suggestion INTEGER REFERENCES suggestion ON DELETE CASCADE,
            PRIMARY KEY (notice, whistle)
        ) STRICT;
        CREATE INDEX notice_subject_by_whistle ON notice_subject (whistle);
        CREATE INDEX notice_subject_by_suggestion ON notice_subject (suggestion) WHERE suggestion IS NOT NULL;
        """
}

extension Schema {
    /// The whole schema as of the first migration that PostgreSQL has. `ORDERED` is text that sorts as bytes, as SQLite's
    /// does, and an index that a list follows ends in `seq`, which SQLite adds by itself.
    static let firstForPostgres: String = """
        CREATE DOMAIN ORDERED AS TEXT COLLATE "C";
        CREATE TABLE person (
            seq BIGSERIAL PRIMARY KEY, name ORDERED NOT NULL, name_key ORDERED NOT NULL UNIQUE,
            role ORDERED NOT NULL DEFAULT 'member', password_hash ORDERED, joined_at BIGINT,
            is_removed BIGINT NOT NULL DEFAULT 0, stored_bytes BIGINT NOT NULL DEFAULT 0, salt BYTEA,
            is_banned BIGINT NOT NULL DEFAULT 0, is_findable BIGINT NOT NULL DEFAULT 0,
            active_at BIGINT NOT NULL DEFAULT 0
        );
        CREATE TABLE genre (seq BIGSERIAL PRIMARY KEY, name ORDERED NOT NULL UNIQUE);
        CREATE TABLE asset (
            hash ORDERED PRIMARY KEY, bytes BIGINT NOT NULL, format ORDERED NOT NULL, frames BIGINT NOT NULL,
            sample_rate BIGINT NOT NULL CHECK (sample_rate > 0), channels BIGINT NOT NULL, waveform BYTEA NOT NULL,
            is_damaged BIGINT NOT NULL DEFAULT 0, tracker_version BIGINT NOT NULL DEFAULT 0
        );
        CREATE INDEX asset_by_tracker ON asset (tracker_version);
        CREATE TABLE asset_pin (
            hash ORDERED NOT NULL, holder ORDERED NOT NULL, expires_at BIGINT NOT NULL, PRIMARY KEY (hash, holder)
        );
        CREATE TABLE channel (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE, name ORDERED NOT NULL,
            name_key ORDERED NOT NULL UNIQUE, is_private BIGINT NOT NULL, owner BIGINT NOT NULL REFERENCES person,
            created_at BIGINT NOT NULL
        );
        CREATE TABLE import_run (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE, owner BIGINT NOT NULL REFERENCES person,
            occasion ORDERED NOT NULL, source ORDERED NOT NULL, created_at BIGINT NOT NULL,
            UNIQUE (owner, occasion)
        );
        CREATE INDEX import_by_owner ON import_run (owner, seq);
        CREATE TABLE whistle (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE, owner BIGINT NOT NULL REFERENCES person,
            asset ORDERED NOT NULL REFERENCES asset, title ORDERED, title_key ORDERED NOT NULL, comment ORDERED,
            genre ORDERED NOT NULL REFERENCES genre (name), visibility ORDERED NOT NULL, fields ORDERED NOT NULL,
            revision BIGINT NOT NULL, created_at BIGINT NOT NULL, recorded_at BIGINT, milliseconds BIGINT NOT NULL,
            suggestion_count BIGINT NOT NULL DEFAULT 0, file_name ORDERED, file_name_key ORDERED NOT NULL,
            import_folder ORDERED, import_path ORDERED, tags ORDERED NOT NULL,
            import_run BIGINT REFERENCES import_run, since_import ORDERED, noted_cells ORDERED, envelope ORDERED,
            channel BIGINT REFERENCES channel, is_hidden BIGINT NOT NULL DEFAULT 0
        );
        CREATE INDEX whistle_by_asset ON whistle (asset, owner);
        CREATE INDEX whistle_by_date ON whistle ((coalesce(recorded_at, created_at)), seq);
        CREATE INDEX whistle_by_length ON whistle (milliseconds, seq);
        CREATE INDEX whistle_by_suggestions ON whistle (suggestion_count, seq);
        CREATE INDEX whistle_by_owner ON whistle (owner, seq);
        CREATE INDEX whistle_by_import ON whistle (import_run) WHERE import_run IS NOT NULL;
        CREATE INDEX whistle_sealed ON whistle (owner) WHERE envelope IS NOT NULL;
        CREATE INDEX whistle_by_channel ON whistle (channel) WHERE channel IS NOT NULL;
        CREATE TABLE revision (
            whistle BIGINT NOT NULL REFERENCES whistle ON DELETE CASCADE, number BIGINT NOT NULL,
            details ORDERED NOT NULL, PRIMARY KEY (whistle, number)
        );
        CREATE TABLE book (
            seq BIGSERIAL PRIMARY KEY, name ORDERED NOT NULL, name_key ORDERED NOT NULL UNIQUE, edition ORDERED
        );
        CREATE TABLE tune (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE, book BIGINT NOT NULL REFERENCES book,
            digest ORDERED NOT NULL, stamp BIGINT NOT NULL, title ORDERED NOT NULL, title_key ORDERED NOT NULL,
            composer ORDERED, source ORDERED NOT NULL, words ORDERED NOT NULL, milliseconds BIGINT NOT NULL,
            notes BYTEA NOT NULL, UNIQUE (book, digest)
        );
        CREATE INDEX tune_by_title ON tune (title_key);
        CREATE INDEX tune_stamps ON tune (stamp, book);
        CREATE TABLE suggestion (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE,
            whistle BIGINT NOT NULL REFERENCES whistle ON DELETE CASCADE, author BIGINT REFERENCES person,
            is_automatic BIGINT NOT NULL DEFAULT 0, title ORDERED NOT NULL, title_key ORDERED NOT NULL,
            artist ORDERED, artist_added_by BIGINT REFERENCES person, state ORDERED NOT NULL,
            created_at BIGINT NOT NULL, from_tune BIGINT REFERENCES tune ON DELETE SET NULL,
            from_answer BIGINT REFERENCES suggestion ON DELETE SET NULL DEFERRABLE,
            has_lost_grounds BIGINT NOT NULL DEFAULT 0, is_unverified BIGINT NOT NULL DEFAULT 0,
            state_before_hiding ORDERED
        );
        CREATE INDEX suggestion_by_title ON suggestion (whistle, title_key);
        CREATE UNIQUE INDEX one_answer ON suggestion (whistle) WHERE state = 'accepted';
        CREATE INDEX suggestion_from_tune ON suggestion (from_tune) WHERE from_tune IS NOT NULL;
        CREATE INDEX suggestion_from_answer ON suggestion (from_answer) WHERE from_answer IS NOT NULL;
        CREATE INDEX suggestion_by_author ON suggestion (author) WHERE author IS NOT NULL;
        CREATE TABLE deleted_import (
            owner BIGINT NOT NULL REFERENCES person ON DELETE CASCADE, hash ORDERED NOT NULL,
            PRIMARY KEY (owner, hash)
        );
        CREATE TABLE job (seq BIGSERIAL PRIMARY KEY, kind ORDERED NOT NULL, subject ORDERED NOT NULL);
        CREATE TABLE asset_melody (
            seq BIGSERIAL PRIMARY KEY, asset ORDERED NOT NULL UNIQUE REFERENCES asset ON DELETE CASCADE,
            stamp BIGINT NOT NULL, notes BYTEA NOT NULL, contour BYTEA NOT NULL
        );
        CREATE INDEX asset_melody_stamps ON asset_melody (stamp);
        CREATE TABLE rejected_song (
            whistle BIGINT NOT NULL REFERENCES whistle ON DELETE CASCADE, title_key ORDERED NOT NULL,
            PRIMARY KEY (whistle, title_key)
        );
        CREATE TABLE former_name (name_key ORDERED PRIMARY KEY, person BIGINT NOT NULL REFERENCES person);
        CREATE TABLE credential (
            seq BIGSERIAL PRIMARY KEY, digest ORDERED NOT NULL UNIQUE, kind ORDERED NOT NULL,
            person BIGINT NOT NULL REFERENCES person ON DELETE CASCADE, created_at BIGINT NOT NULL,
            expires_at BIGINT
        );
        CREATE INDEX credential_by_person ON credential (person);
        CREATE TABLE receipt (
            person BIGINT NOT NULL REFERENCES person ON DELETE CASCADE, request_key ORDERED NOT NULL,
            fingerprint ORDERED NOT NULL, response ORDERED, created_at BIGINT NOT NULL,
            PRIMARY KEY (person, request_key)
        );
        CREATE INDEX receipt_by_age ON receipt (created_at) WHERE response IS NOT NULL;
        CREATE TABLE change (
            seq BIGSERIAL PRIMARY KEY, kind ORDERED NOT NULL, record ORDERED NOT NULL, whistle ORDERED,
            owner BIGINT NOT NULL, visibility_before ORDERED, visibility_after ORDERED, made_at BIGINT NOT NULL,
            channel ORDERED, is_granted BIGINT NOT NULL DEFAULT 0
        );
        CREATE INDEX change_deletions ON change (record) WHERE visibility_after IS NULL;
        CREATE TABLE follow (
            seq BIGSERIAL PRIMARY KEY, follower BIGINT NOT NULL REFERENCES person ON DELETE CASCADE,
            genre ORDERED REFERENCES genre (name), person BIGINT REFERENCES person ON DELETE CASCADE,
            whistle BIGINT REFERENCES whistle ON DELETE CASCADE, is_muted BIGINT NOT NULL DEFAULT 0,
            UNIQUE (genre, follower), UNIQUE (person, follower), UNIQUE (whistle, follower)
        );
        CREATE INDEX follow_by_follower ON follow (follower);
        CREATE TABLE notice (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE,
            person BIGINT NOT NULL REFERENCES person ON DELETE CASCADE, kind ORDERED NOT NULL,
            occasion ORDERED NOT NULL, actor BIGINT REFERENCES person, is_for_genre BIGINT NOT NULL,
            is_read BIGINT NOT NULL DEFAULT 0, created_at BIGINT NOT NULL, UNIQUE (person, kind, occasion)
        );
        CREATE INDEX notice_by_person ON notice (person, seq);
        CREATE TABLE library_identity (
            id ORDERED PRIMARY KEY, pairing ORDERED, assets_at ORDERED, moved_to ORDERED,
            is_arriving BIGINT NOT NULL DEFAULT 0
        );
        CREATE TABLE vote (
            seq BIGSERIAL PRIMARY KEY, suggestion BIGINT NOT NULL REFERENCES suggestion ON DELETE CASCADE,
            voter BIGINT REFERENCES person, note ORDERED, link ORDERED, quoted_name ORDERED,
            is_quoted_author BIGINT NOT NULL DEFAULT 0, UNIQUE (suggestion, voter)
        );
        CREATE INDEX vote_by_voter ON vote (voter);
        CREATE TABLE membership (
            seq BIGSERIAL PRIMARY KEY, channel BIGINT NOT NULL REFERENCES channel ON DELETE CASCADE,
            person BIGINT NOT NULL REFERENCES person ON DELETE CASCADE, is_invited BIGINT NOT NULL,
            created_at BIGINT NOT NULL, UNIQUE (channel, person)
        );
        CREATE INDEX membership_by_person ON membership (person);
        CREATE TABLE share (
            whistle BIGINT NOT NULL REFERENCES whistle ON DELETE CASCADE,
            person BIGINT NOT NULL REFERENCES person ON DELETE CASCADE, PRIMARY KEY (whistle, person)
        );
        CREATE INDEX share_by_person ON share (person);
        CREATE TABLE message (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE,
            channel BIGINT REFERENCES channel ON DELETE CASCADE, whistle BIGINT REFERENCES whistle ON DELETE CASCADE,
            author BIGINT NOT NULL REFERENCES person, body ORDERED,
            clip BIGINT REFERENCES whistle ON DELETE SET NULL, is_hidden BIGINT NOT NULL DEFAULT 0,
            kept_for BIGINT REFERENCES channel ON DELETE CASCADE, created_at BIGINT NOT NULL
        );
        CREATE INDEX message_kept ON message (kept_for) WHERE kept_for IS NOT NULL;
        CREATE INDEX message_by_channel ON message (channel, seq);
        CREATE INDEX message_by_whistle ON message (whistle, seq);
        CREATE INDEX message_by_author ON message (author);
        CREATE INDEX message_by_clip ON message (clip) WHERE clip IS NOT NULL;
        CREATE TABLE report (
            seq BIGSERIAL PRIMARY KEY, id ORDERED NOT NULL UNIQUE, kind ORDERED NOT NULL, item ORDERED NOT NULL,
            whistle BIGINT REFERENCES whistle ON DELETE CASCADE,
            suggestion BIGINT REFERENCES suggestion ON DELETE CASCADE,
            message BIGINT REFERENCES message ON DELETE CASCADE,
            reporter BIGINT REFERENCES person ON DELETE SET NULL, reason ORDERED NOT NULL, quotation ORDERED,
            state ORDERED NOT NULL, created_at BIGINT NOT NULL
        );
        CREATE INDEX report_by_item ON report (item);
        CREATE INDEX report_by_whistle ON report (whistle) WHERE whistle IS NOT NULL;
        CREATE INDEX report_by_suggestion ON report (suggestion) WHERE suggestion IS NOT NULL;
        CREATE INDEX report_by_message ON report (message) WHERE message IS NOT NULL;
        CREATE TABLE moderation (
            seq BIGSERIAL PRIMARY KEY, action ORDERED NOT NULL,
            moderator BIGINT REFERENCES person ON DELETE SET NULL,
            person BIGINT REFERENCES person ON DELETE SET NULL, kind ORDERED, item ORDERED, reason ORDERED,
            created_at BIGINT NOT NULL
        );
        CREATE TABLE retired_name (digest ORDERED PRIMARY KEY);
        CREATE TABLE notice_subject (
            seq BIGSERIAL PRIMARY KEY, notice BIGINT NOT NULL REFERENCES notice ON DELETE CASCADE,
            whistle BIGINT REFERENCES whistle ON DELETE CASCADE,
            suggestion BIGINT REFERENCES suggestion ON DELETE CASCADE,
            message BIGINT REFERENCES message ON DELETE CASCADE, channel BIGINT REFERENCES channel ON DELETE CASCADE,
            UNIQUE (notice, whistle)
        );
        CREATE INDEX notice_subject_by_whistle ON notice_subject (whistle);
        CREATE INDEX notice_subject_by_suggestion ON notice_subject (suggestion) WHERE suggestion IS NOT NULL;
        CREATE INDEX notice_subject_by_message ON notice_subject (message) WHERE message IS NOT NULL;
        CREATE INDEX notice_subject_by_channel ON notice_subject (channel) WHERE channel IS NOT NULL;
        CREATE TABLE asset_mark (hash ORDERED PRIMARY KEY, holder ORDERED NOT NULL, expires_at BIGINT NOT NULL);
        CREATE TABLE whistle_words (
            rowid BIGINT PRIMARY KEY, words ORDERED NOT NULL,
            lexemes TSVECTOR GENERATED ALWAYS AS (array_to_tsvector(string_to_array(words, ' '))) STORED
        );
        CREATE INDEX whistle_by_words ON whistle_words USING gin (lexemes);

        INSERT INTO library_identity (id) VALUES (replace(CAST(gen_random_uuid() AS TEXT), '-', ''));
        INSERT INTO genre (name) VALUES ('Unknown'), ('Blues'), ('Classical'), ('Electronic'), ('Jazz'), ('Metal'),
            ('Pop'), ('Reggae'), ('RnB'), ('Rock'), ('Soul'), ('Country'), ('Folk'), ('Hip-Hop'), ('Soundtrack');
        """
}

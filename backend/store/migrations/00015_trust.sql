-- +goose Up
ALTER TABLE events ADD COLUMN attached INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN told INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN passed TEXT NOT NULL DEFAULT '';
CREATE INDEX events_by_session ON events (session_id) WHERE session_id <> '';
CREATE INDEX events_untold ON events (seq) WHERE attached AND NOT told;
CREATE INDEX events_skipped ON events (seen_at) WHERE state = 'skipped' AND NOT attached;
CREATE INDEX starts_of_jobs ON starts (created_at) WHERE kind = 'job';
CREATE INDEX events_by_time ON events (trigger_id, at);

ALTER TABLE sessions ADD COLUMN passed TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN spent TEXT NOT NULL DEFAULT '{}';
CREATE INDEX sessions_by_activity ON sessions (active_at);

-- From when each trigger was in which state. The rows with no trigger are the whole app's.
CREATE TABLE coverage (
    seq        INTEGER PRIMARY KEY,
    trigger_id TEXT NOT NULL,
    state      TEXT NOT NULL,
    since      INTEGER NOT NULL
) STRICT;
CREATE INDEX coverage_by_trigger ON coverage (trigger_id, seq);

-- When the engine was last known to run, and when the user was last there and last went away.
CREATE TABLE presence (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    engine_at INTEGER NOT NULL,
    user_at   INTEGER NOT NULL,
    left_at   INTEGER NOT NULL
) STRICT;
INSERT INTO presence VALUES (1, 0, 0, 0);

-- +goose Up
-- A job's id is its start's. One that was skipped as it came has no start.
CREATE TABLE jobs (
    seq           INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    event_id      TEXT NOT NULL UNIQUE REFERENCES events (id) ON DELETE CASCADE,
    trigger_id    TEXT NOT NULL,
    project_id    TEXT NOT NULL,
    state         TEXT NOT NULL,
    reason        TEXT NOT NULL,
    session_label TEXT NOT NULL,
    taken_by      TEXT NOT NULL,
    session_id    TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    taken_at      INTEGER NOT NULL,
    ended_at      INTEGER NOT NULL,
    result        TEXT NOT NULL,
    instruction   TEXT NOT NULL
) STRICT;
CREATE INDEX jobs_by_project ON jobs (project_id, seq);
CREATE INDEX jobs_made ON jobs (project_id, created_at) WHERE state <> 'skipped';
CREATE INDEX jobs_open ON jobs (seq) WHERE ended_at = 0;

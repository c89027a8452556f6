-- +goose Up
CREATE TABLE pipelines (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    project_id TEXT NOT NULL,
    unapproved INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    steps      TEXT NOT NULL
) STRICT;

-- A run is a session whose conversation goes through a pipeline's steps.
CREATE TABLE runs (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    leave      TEXT NOT NULL,
    stopped    TEXT NOT NULL,
    notes      TEXT,
    pipeline   TEXT NOT NULL,
    passes     TEXT NOT NULL
) STRICT;

ALTER TABLE sessions ADD COLUMN progress TEXT;
ALTER TABLE triggers ADD COLUMN runs TEXT;
ALTER TABLE triggers ADD COLUMN follow_ups INTEGER NOT NULL DEFAULT 0;

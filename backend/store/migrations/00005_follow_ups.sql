-- +goose Up
ALTER TABLE workspaces ADD COLUMN pull_state TEXT NOT NULL DEFAULT '';

-- A round outlives its session, as a start does, because the day's limit counts it.
CREATE TABLE rounds (
    seq         INTEGER PRIMARY KEY,
    session_id  TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    admitted_at INTEGER NOT NULL,
    causes      TEXT NOT NULL,
    undo        TEXT
) STRICT;
CREATE INDEX rounds_by_session ON rounds (session_id);
CREATE INDEX rounds_by_admission ON rounds (admitted_at);
CREATE INDEX starts_by_trigger ON starts (trigger_id);

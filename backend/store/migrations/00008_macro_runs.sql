-- +goose Up
CREATE TABLE macro_runs (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE REFERENCES starts (id) ON DELETE CASCADE,
    trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    title      TEXT NOT NULL,
    event_id   TEXT NOT NULL,
    automatic  INTEGER NOT NULL,
    state      TEXT NOT NULL,
    detail     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    ended_at   INTEGER NOT NULL,
    steps      TEXT NOT NULL,
    plan       TEXT NOT NULL
) STRICT;
CREATE INDEX macro_runs_by_trigger ON macro_runs (trigger_id, seq);
CREATE INDEX macro_runs_live ON macro_runs (seq) WHERE ended_at = 0;

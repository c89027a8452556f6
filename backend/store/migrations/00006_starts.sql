-- +goose Up
ALTER TABLE triggers ADD COLUMN job TEXT;
ALTER TABLE triggers ADD COLUMN steps TEXT;
ALTER TABLE triggers ADD COLUMN only_if TEXT;
ALTER TABLE triggers ADD COLUMN one_problem INTEGER NOT NULL DEFAULT 0;
ALTER TABLE triggers ADD COLUMN budget TEXT NOT NULL DEFAULT '{}';

ALTER TABLE events ADD COLUMN cause_id TEXT NOT NULL DEFAULT '';

ALTER TABLE starts ADD COLUMN parent_id TEXT NOT NULL DEFAULT '';
ALTER TABLE starts ADD COLUMN ended_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE starts ADD COLUMN outcome TEXT NOT NULL DEFAULT '';
CREATE INDEX starts_open ON starts (trigger_id) WHERE kind IN ('job', 'macro') AND ended_at = 0;

ALTER TABLE workspaces ADD COLUMN fork_pull INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN binding TEXT NOT NULL DEFAULT '';

-- What a start's work has touched, and when it first and last did. An event about the same thing is its doing.
CREATE TABLE marks (
    mark     TEXT NOT NULL,
    start_id TEXT NOT NULL REFERENCES starts (id) ON DELETE CASCADE,
    since    INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (mark, start_id)
) STRICT;
CREATE INDEX marks_by_start ON marks (start_id);

-- +goose Up
ALTER TABLE sessions ADD COLUMN reassigned_to TEXT;

-- A claim outlives its event: its labels may still have to come off, and its edits must never look like a person's.
CREATE TABLE claims (
    seq        INTEGER PRIMARY KEY,
    event_id   TEXT NOT NULL UNIQUE,
    subject    TEXT NOT NULL,
    host       TEXT NOT NULL,
    repo       TEXT NOT NULL,
    number     INTEGER NOT NULL,
    terms      TEXT NOT NULL,
    forced     INTEGER NOT NULL,
    busy       INTEGER NOT NULL,
    standing   TEXT NOT NULL,
    want       TEXT NOT NULL,
    wanted_at  INTEGER NOT NULL,
    progress   TEXT NOT NULL,
    refused_at INTEGER NOT NULL
) STRICT;
CREATE INDEX claims_by_subject ON claims (subject);
CREATE INDEX claims_busy ON claims (busy);

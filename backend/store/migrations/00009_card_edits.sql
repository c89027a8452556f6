-- +goose Up
-- Rows are kept for good: an issue's history is replayed from its start, and these must never look like a person's changes.
CREATE TABLE card_edits (
    seq     INTEGER PRIMARY KEY,
    subject TEXT NOT NULL,
    edits   TEXT NOT NULL
) STRICT;
CREATE INDEX card_edits_by_subject ON card_edits (subject);

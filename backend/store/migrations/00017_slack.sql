-- +goose Up
-- The one connection to Slack. Its tokens are in the keyring or the environment.
CREATE TABLE slack_setup (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    value TEXT NOT NULL
) STRICT;

-- Messages and clicks, stored before Slack is told that they came. A row outlives its text, to catch a repeat.
CREATE TABLE slack_inbox (
    seq        INTEGER PRIMARY KEY,
    key        TEXT NOT NULL UNIQUE,
    channel    TEXT NOT NULL,
    thread     TEXT NOT NULL,
    stage      TEXT NOT NULL,
    said       TEXT NOT NULL,
    awaits     TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX slack_inbox_open ON slack_inbox (stage, seq);

CREATE TABLE slack_threads (
    channel    TEXT NOT NULL,
    thread     TEXT NOT NULL,
    session_id TEXT NOT NULL,
    pending    TEXT NOT NULL,
    told       INTEGER NOT NULL,
    shown      TEXT NOT NULL,
    settled_at INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (channel, thread)
) STRICT;
CREATE INDEX slack_threads_session ON slack_threads (session_id);

-- Switchboard's own messages, so that each is posted once and then updated in place.
CREATE TABLE slack_posts (
    key        TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    digest     TEXT NOT NULL,
    tried      INTEGER NOT NULL,
    ts         TEXT NOT NULL,
    sent_at    INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- Times are milliseconds since the epoch, with 0 for never. A missing reference is ''.
-- seq gives lists their order and their pages; id is what people and programs see.

-- +goose Up
CREATE TABLE settings (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    value TEXT NOT NULL
) STRICT;

CREATE TABLE profiles (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    dir  TEXT NOT NULL
) STRICT;

CREATE TABLE projects (
    seq            INTEGER PRIMARY KEY,
    id             TEXT NOT NULL UNIQUE,
    name           TEXT NOT NULL UNIQUE COLLATE NOCASE,
    path           TEXT NOT NULL UNIQUE,
    host           TEXT NOT NULL,
    repo           TEXT NOT NULL,
    problem        TEXT NOT NULL,
    remote         TEXT NOT NULL,
    default_branch TEXT NOT NULL,
    defaults       TEXT NOT NULL,
    commands       TEXT NOT NULL,
    created_at     INTEGER NOT NULL
) STRICT;

CREATE TABLE approvals (
    project_id  TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    digest      TEXT NOT NULL,
    approved_at INTEGER NOT NULL,
    PRIMARY KEY (project_id, kind, digest)
) STRICT;

-- gh has one account on a host at a time, so the host stands for the account. A source that is not on
-- GitHub has a poll for each trigger, with no host and the trigger's id for its repo.
CREATE TABLE polls (
    host       TEXT NOT NULL,
    repo       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    state      BLOB,
    checked_at INTEGER NOT NULL,
    PRIMARY KEY (host, repo, kind)
) STRICT;

CREATE TABLE triggers (
    seq           INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    project_id    TEXT NOT NULL,
    name          TEXT NOT NULL,
    filter        TEXT NOT NULL,
    choices       TEXT NOT NULL,
    rules         TEXT,
    writes        TEXT NOT NULL,
    at_once       INTEGER NOT NULL,
    may_wait      INTEGER NOT NULL,
    paused        INTEGER NOT NULL,
    paused_reason TEXT NOT NULL,
    baseline_at   INTEGER NOT NULL,
    epoch         INTEGER NOT NULL,
    events        INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL,
    deleted_at    INTEGER NOT NULL,
    prompt        TEXT NOT NULL
) STRICT;
CREATE INDEX triggers_by_project ON triggers (project_id);

CREATE TABLE events (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
    key        TEXT NOT NULL,
    subject    TEXT NOT NULL,
    kind       TEXT NOT NULL,
    title      TEXT NOT NULL,
    label      TEXT NOT NULL,
    url        TEXT NOT NULL,
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    by_hand    INTEGER NOT NULL,
    session_id TEXT NOT NULL,
    at         INTEGER NOT NULL,
    seen_at    INTEGER NOT NULL,
    found      TEXT NOT NULL,
    UNIQUE (trigger_id, key)
) STRICT;
CREATE INDEX events_by_trigger ON events (trigger_id, seq);
CREATE INDEX events_by_subject ON events (subject);
CREATE INDEX events_waiting ON events (trigger_id, at, seq) WHERE state = 'waiting';

-- +goose StatementBegin
CREATE TRIGGER events_counted AFTER INSERT ON events BEGIN
    UPDATE triggers SET events = events + 1 WHERE id = new.trigger_id;
END;
-- +goose StatementEnd

CREATE TABLE starts (
    seq         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    principal   TEXT NOT NULL,
    project_id  TEXT NOT NULL,
    trigger_id  TEXT NOT NULL,
    event_id    TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    admitted_at INTEGER NOT NULL,
    frozen      TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX starts_once_per_event ON starts (event_id) WHERE event_id <> '';
CREATE INDEX starts_by_admission ON starts (principal, admitted_at);

CREATE TABLE workspaces (
    seq         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    project_id  TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    state       TEXT NOT NULL,
    path        TEXT NOT NULL,
    branch      TEXT NOT NULL,
    base        TEXT NOT NULL,
    base_sha    TEXT NOT NULL,
    furnished   INTEGER NOT NULL,
    saved_ref   TEXT NOT NULL,
    bytes       INTEGER NOT NULL,
    pull_number INTEGER NOT NULL,
    pull_url    TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX workspaces_by_branch ON workspaces (project_id, branch);

CREATE TABLE sessions (
    seq             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    project_id      TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    start_id        TEXT NOT NULL REFERENCES starts (id),
    workspace_id    TEXT NOT NULL REFERENCES workspaces (id),
    conversation_id TEXT NOT NULL,
    resumable       INTEGER NOT NULL,
    title           TEXT NOT NULL,
    state           TEXT NOT NULL,
    detail          TEXT NOT NULL,
    choices         TEXT NOT NULL,
    rules           TEXT,
    todos           TEXT,
    cost_usd        REAL NOT NULL,
    context_tokens  INTEGER NOT NULL,
    context_window  INTEGER NOT NULL,
    unapproved      INTEGER NOT NULL,
    interruptions   INTEGER NOT NULL,
    position        INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    active_at       INTEGER NOT NULL,
    archived_at     INTEGER NOT NULL,
    deleted_at      INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_project ON sessions (project_id, seq);
CREATE INDEX sessions_by_state ON sessions (state, seq);
CREATE INDEX sessions_by_start ON sessions (start_id);
CREATE INDEX sessions_by_workspace ON sessions (workspace_id, seq);

CREATE TABLE attempts (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    process    TEXT NOT NULL,
    cost_usd   REAL NOT NULL,
    timing     TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX attempts_by_session ON attempts (session_id, seq);
CREATE INDEX attempts_by_end ON attempts (ended_at);

CREATE TABLE requests (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    state      TEXT NOT NULL,
    delivery   TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    decision   TEXT NOT NULL,
    ask        TEXT NOT NULL
) STRICT;
CREATE INDEX requests_by_session ON requests (session_id, state);

CREATE TABLE messages (
    seq        INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    rev        INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    key        TEXT NOT NULL,
    parent     TEXT NOT NULL,
    streaming  INTEGER NOT NULL,
    pending    INTEGER NOT NULL,
    clipped    INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    text       TEXT NOT NULL,
    extra      TEXT NOT NULL
) STRICT;
CREATE INDEX messages_in_order ON messages (session_id, seq);
CREATE INDEX messages_by_rev ON messages (session_id, rev);
CREATE UNIQUE INDEX messages_by_key ON messages (session_id, key) WHERE key <> '';
CREATE INDEX messages_open ON messages (session_id, seq) WHERE pending OR streaming;
CREATE INDEX messages_unanswered ON messages (session_id, seq) WHERE kind = 'call' AND extra -> 'result' IS NULL;

-- The whole of a clipped message, apart, so that a page of a conversation is always small.
CREATE TABLE message_bodies (
    seq   INTEGER PRIMARY KEY REFERENCES messages (seq) ON DELETE CASCADE,
    text  TEXT NOT NULL,
    extra TEXT NOT NULL
) STRICT;

-- Trigrams find a part of an identifier, and words in scripts that have no spaces.
CREATE VIRTUAL TABLE message_words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram');

-- +goose StatementBegin
CREATE TRIGGER messages_indexed AFTER INSERT ON messages WHEN NOT new.streaming AND new.text <> '' BEGIN
    INSERT INTO message_words (rowid, text) VALUES (new.seq, new.text);
END;
CREATE TRIGGER messages_indexed_when_whole AFTER UPDATE ON messages WHEN old.streaming AND NOT new.streaming BEGIN
    INSERT OR REPLACE INTO message_words (rowid, text) VALUES (new.seq, new.text);
END;
CREATE TRIGGER messages_unindexed AFTER DELETE ON messages BEGIN
    DELETE FROM message_words WHERE rowid = old.seq;
END;
-- +goose StatementEnd

CREATE TABLE holds (
    kind    TEXT NOT NULL,
    scope   TEXT NOT NULL,
    summary TEXT NOT NULL,
    message TEXT NOT NULL,
    until   INTEGER NOT NULL,
    PRIMARY KEY (kind, scope)
) STRICT;

-- The outbox: what should be true outside, by key, until it has been made so.
CREATE TABLE effects (
    seq      INTEGER PRIMARY KEY AUTOINCREMENT,
    key      TEXT NOT NULL UNIQUE,
    kind     TEXT NOT NULL,
    payload  BLOB NOT NULL,
    failures INTEGER NOT NULL,
    due_at   INTEGER NOT NULL
) STRICT;

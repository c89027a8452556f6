-- +goose Up
CREATE TABLE servers (
    seq           INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL UNIQUE COLLATE NOCASE,
    command       TEXT,
    dir           TEXT NOT NULL,
    url           TEXT NOT NULL,
    env           TEXT,
    headers       TEXT,
    sse           INTEGER NOT NULL,
    client_id     TEXT NOT NULL,
    callback_port INTEGER NOT NULL,
    approved      INTEGER NOT NULL,
    signed_in     INTEGER NOT NULL,
    created_at    INTEGER NOT NULL
) STRICT;

-- +goose Up
ALTER TABLE projects ADD COLUMN detected TEXT NOT NULL DEFAULT '{}';
ALTER TABLE projects ADD COLUMN clone_from TEXT NOT NULL DEFAULT '';

ALTER TABLE workspaces ADD COLUMN tree TEXT NOT NULL DEFAULT '';
ALTER TABLE workspaces ADD COLUMN resident INTEGER NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX workspaces_by_tree ON workspaces (tree) WHERE tree <> '';
CREATE INDEX workspaces_by_resident ON workspaces (project_id, resident) WHERE resident <> 0;

CREATE TABLE registrations (
    seq             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE REFERENCES projects (id) ON DELETE CASCADE,
    ref             TEXT NOT NULL,
    requested       INTEGER NOT NULL,
    install_seconds INTEGER NOT NULL,
    toolchain       TEXT NOT NULL,
    tip             TEXT NOT NULL,
    etag            TEXT NOT NULL,
    seen            TEXT NOT NULL,
    sha             TEXT NOT NULL,
    problem         TEXT NOT NULL,
    problem_kind    TEXT NOT NULL,
    told            TEXT NOT NULL
) STRICT;

CREATE TABLE residents (
    project_id TEXT NOT NULL REFERENCES registrations (id) ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    tree       TEXT NOT NULL,
    path       TEXT NOT NULL,
    sha        TEXT NOT NULL,
    install    TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    needs      INTEGER NOT NULL,
    log        TEXT,
    logged     INTEGER NOT NULL,
    warmed_at  INTEGER NOT NULL,
    taken_at   INTEGER NOT NULL,
    PRIMARY KEY (project_id, number)
) STRICT;

-- Worktrees that no resident or session has, and that are still to be deleted.
CREATE TABLE scraps (
    tree       TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    path       TEXT NOT NULL
) STRICT;

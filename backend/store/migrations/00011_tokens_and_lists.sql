-- +goose Up
CREATE TABLE tokens (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL UNIQUE,
    hash       TEXT NOT NULL UNIQUE,
    grants     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    used_at    INTEGER NOT NULL
) STRICT;

-- A page costs the same however many records it passes over: few sessions are runs, and most end up archived.
CREATE INDEX sessions_listed ON sessions (archived_at <> 0, seq);
CREATE INDEX sessions_listed_by_project ON sessions (project_id, archived_at <> 0, seq);
CREATE INDEX sessions_listed_by_state ON sessions (state, archived_at <> 0, seq);
CREATE INDEX runs_listed ON sessions (archived_at <> 0, seq) WHERE progress IS NOT NULL;
CREATE INDEX runs_listed_by_project ON sessions (project_id, archived_at <> 0, seq) WHERE progress IS NOT NULL;
CREATE INDEX workspaces_listed ON workspaces (kind, state, seq);

CREATE VIRTUAL TABLE title_words USING fts5 (title, content = '', contentless_delete = 1, tokenize = 'trigram');
INSERT INTO title_words (rowid, title) SELECT seq, title FROM sessions;

-- +goose StatementBegin
CREATE TRIGGER titles_indexed AFTER INSERT ON sessions BEGIN
    INSERT INTO title_words (rowid, title) VALUES (new.seq, new.title);
END;
CREATE TRIGGER titles_indexed_when_changed AFTER UPDATE OF title ON sessions WHEN old.title <> new.title BEGIN
    DELETE FROM title_words WHERE rowid = old.seq;
    INSERT INTO title_words (rowid, title) VALUES (new.seq, new.title);
END;
CREATE TRIGGER titles_unindexed AFTER DELETE ON sessions BEGIN
    DELETE FROM title_words WHERE rowid = old.seq;
END;
-- +goose StatementEnd

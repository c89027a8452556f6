-- +goose Up
-- The defaults and instructions of a principal ("me/PRINCIPAL") or a channel (a project's id, or "slack:ID").
-- A project's own agent, model and effort stay in projects.defaults.
CREATE TABLE scopes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER scopes_follow_projects AFTER DELETE ON projects BEGIN
    DELETE FROM scopes WHERE name = OLD.id;
    UPDATE scopes SET value = json_remove(value, '$.projectId') WHERE value ->> 'projectId' = OLD.id;
END;
-- +goose StatementEnd

-- +goose Up
ALTER TABLE projects ADD COLUMN imported TEXT NOT NULL DEFAULT '{}';
ALTER TABLE projects ADD COLUMN approved TEXT NOT NULL DEFAULT '{}';

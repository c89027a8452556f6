// Package project is the record of a git checkout that the user has added.
package project

import (
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// Project is a checkout on this computer and the GitHub repository that it belongs to.
type Project struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
	// Host and Repo (owner/name) are empty when there is no GitHub remote. Problem then says what to do:
	// sessions by hand work, triggers do not.
	Host          string          `json:"host"`
	Repo          string          `json:"repo"`
	Problem       string          `json:"problem,omitzero"`
	Remote        string          `json:"remote"`
	DefaultBranch string          `json:"defaultBranch"`
	Defaults      session.Choices `json:"defaults" gorm:"serializer:json"`
	Commands      Commands        `json:"commands" gorm:"serializer:json"`
	CreatedAt     stamp.Time      `json:"createdAt"`
}

// Source is the repository as sources name it.
func (p Project) Source() source.Repo { return source.Repo{Host: p.Host, Name: p.Repo} }

// Commands is the project's command table: shell lines that the user typed. Install runs in every new
// worktree; any of them can be run in a session's workspace.
type Commands struct {
	Install string `json:"install"`
	Test    string `json:"test"`
	Build   string `json:"build"`
}

// CommandName names a row of the command table.
type CommandName string

// The rows of the command table.
const (
	Install CommandName = "install"
	Test    CommandName = "test"
	Build   CommandName = "build"
)

// Values lists every row.
func (CommandName) Values() []CommandName { return []CommandName{Install, Test, Build} }

// Line returns the shell line of a row, or nothing.
func (c Commands) Line(name CommandName) string {
	return map[CommandName]string{Install: c.Install, Test: c.Test, Build: c.Build}[name]
}

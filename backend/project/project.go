// Package project is the record of a git checkout that the user has added, and says which defaults and
// commands are in force there. A command that the user did not type is never in force before it is approved.
package project

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"switchboard/backend/fault"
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
	Host          string `json:"host"`
	Repo          string `json:"repo"`
	Problem       string `json:"problem,omitzero"`
	Remote        string `json:"remote"`
	DefaultBranch string `json:"defaultBranch"`
	// Defaults and Commands are what is set on this computer. What starts or runs anything asks Resolve.
	Defaults session.Choices `json:"defaults" gorm:"serializer:json"`
	Commands Commands        `json:"commands" gorm:"serializer:json"`
	// Imported has the lines of Commands that came from a settings file.
	Imported Commands `json:"-" gorm:"serializer:json"`
	// Detected has the lines that onboarding chose. They rank last, and need approval as those from a file do.
	Detected Commands `json:"-" gorm:"serializer:json"`
	// CloneFrom is the address to clone, for as long as the folder is not there yet.
	CloneFrom string `json:"-"`
	// Approved has, for each row, the line from a file that the user has seen and allowed.
	Approved  Commands   `json:"-" gorm:"serializer:json"`
	CreatedAt stamp.Time `json:"createdAt"`
	// InForce is Resolve's answer, for clients. It is not stored.
	InForce InForce `json:"inForce" gorm:"-"`
}

// Source is the repository as sources name it.
func (p Project) Source() source.Repo { return source.Repo{Host: p.Host, Name: p.Repo} }

// Commands is the project's command table: shell lines. Install runs in every new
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

// Set changes the shell line of a row.
func (c *Commands) Set(name CommandName, line string) {
	*map[CommandName]*string{Install: &c.Install, Test: &c.Test, Build: &c.Build}[name] = line
}

// maxLine keeps a command from a file short enough to be read before it is approved.
const maxLine = 4000

// Check refuses a table from a file whose lines could not be reviewed.
func (c Commands) Check() error {
	for _, name := range Install.Values() {
		if utf8.RuneCountInString(c.Line(name)) > maxLine {
			return fault.Field("commands."+string(name), "A command can have at most %d characters. Put it in a script and name that.", maxLine)
		}
	}
	return nil
}

// Type sets the table to what the user typed. A line that they left as it was keeps its origin.
func (p *Project) Type(typed Commands) {
	for _, name := range Install.Values() {
		if line := strings.TrimSpace(typed.Line(name)); line != p.Commands.Line(name) {
			p.Commands.Set(name, line)
			p.Imported.Set(name, "")
		}
	}
}

// Give sets one row. A line that the user did not give themselves waits for their approval.
func (p *Project) Give(name CommandName, line string, byUser bool) {
	line = strings.TrimSpace(line)
	if line == "" {
		p.Detected.Set(name, "")
	}
	if byUser {
		p.Imported.Set(name, "")
	} else if line != p.Commands.Line(name) {
		p.Imported.Set(name, line)
	}
	p.Commands.Set(name, line)
}

// Missing returns the way out if the project's folder is gone, and otherwise cause.
func (p Project) Missing(cause error) error {
	if _, err := os.Stat(p.Path); p.Path == "" || !errors.Is(err, fs.ErrNotExist) {
		return cause
	}
	return fault.New(fault.NeedsUser, "The folder of %s, %s, is gone. If it has moved, give its new place in the project's settings, or with `switchboard project edit --path`.", p.Name, p.Path)
}

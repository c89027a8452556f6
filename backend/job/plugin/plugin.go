// Package plugin hands jobs to the user's own Claude Code sessions. Claude Code loads a folder under skills/
// that has a manifest as a plugin, so setting up writes one new file and edits none. The manifest names the MCP
// server, and a hook that waits in the background and wakes its session.
package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"switchboard/backend/fault"
	"switchboard/backend/home"
)

const (
	name = "switchboard"
	// description also tells this plugin from another of the same name.
	description = "Hands Switchboard's jobs to this session, and offers Switchboard's tools."
	// hookSeconds is 23 days, close to the longest timer that JavaScript has. Every turn starts a new wait.
	hookSeconds = 2_000_000
)

// HandOver is how things stand in a Claude configuration.
type HandOver struct {
	On bool `json:"on"`
	// Folder is the plugin's.
	Folder string `json:"folder"`
	// Problem says why a plugin that is there may bring no jobs.
	Problem string `json:"problem,omitzero"`
}

// Plugin is Switchboard's place in one Claude configuration.
type Plugin struct {
	folder string
	data   home.Dir
}

// In returns the plugin for a data folder. configDir is Claude Code's, or empty for the usual one.
func In(configDir string, data home.Dir) (Plugin, error) {
	if configDir = cmp.Or(configDir, os.Getenv("CLAUDE_CONFIG_DIR")); configDir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return Plugin{}, unusable(err)
		}
		configDir = filepath.Join(user, ".claude")
	}
	return Plugin{filepath.Join(configDir, "skills", name), data}, nil
}

type manifest struct {
	Name        string                 `json:"name"`
	Description string                 `json:"description"`
	Hooks       map[string][]hookGroup `json:"hooks"`
	Servers     map[string]server      `json:"mcpServers"`
}

type hookGroup struct {
	Hooks []hook `json:"hooks"`
}

// hook has Args, with which no shell reads the command.
type hook struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Timeout int      `json:"timeout"`
	Rewake  bool     `json:"asyncRewake"`
	// Without Message and Summary, the model and the user are told that a hook has failed.
	Message string `json:"rewakeMessage"`
	Summary string `json:"rewakeSummary"`
}

type server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

func (p Plugin) file() string { return filepath.Join(p.folder, ".claude-plugin", "plugin.json") }

func (p Plugin) manifest() ([]byte, error) {
	program, err := commandLine()
	if err != nil {
		return nil, err
	}
	wait := []hookGroup{{[]hook{{
		Type: "command", Command: program, Args: []string{"job", "hook", "--home", string(p.data)}, Timeout: hookSeconds,
		Rewake: true, Message: "Switchboard has work for this session.", Summary: "A job from Switchboard",
	}}}}
	return json.MarshalIndent(manifest{
		Name: name, Description: description, Hooks: map[string][]hookGroup{"SessionStart": wait, "Stop": wait},
		Servers: map[string]server{"app": {program, []string{"mcp"}, map[string]string{home.Variable: string(p.data)}}},
	}, "", "  ")
}

// commandLine looks beside this program first, which finds the command line itself when it hosts the engine.
func commandLine() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, folder := range []string{filepath.Dir(self), ""} {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.NeedsUser, "The command %s is neither in %s nor on PATH, and Claude Code needs it to hear of jobs. Install it, then try again.", name, filepath.Dir(self))
}

// read returns the manifest if it is Switchboard's, and nothing if there is none or it is another's.
func (p Plugin) read() ([]byte, error) {
	text, err := os.ReadFile(p.file())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unusable(err)
	}
	if !bytes.Contains(text, []byte(description)) {
		return nil, nil
	}
	return text, nil
}

// Get looks at the configuration.
func (p Plugin) Get() (HandOver, error) {
	text, err := p.read()
	state := HandOver{On: text != nil, Folder: p.folder}
	if want, missing := p.manifest(); state.On && (missing != nil || !bytes.Equal(text, want)) {
		state.Problem = "The plugin was set up for another copy of Switchboard, or another data folder. Set it up again."
	}
	return state, err
}

// Set adds or removes the plugin. It touches no file that it did not write.
func (p Plugin) Set(on bool) (HandOver, error) {
	ours, err := p.read()
	switch {
	case err != nil:
	case on:
		err = p.write(ours != nil)
	case ours != nil:
		err = p.remove()
	}
	if err != nil {
		return HandOver{}, err
	}
	return p.Get()
}

func (p Plugin) write(again bool) error {
	if others, _ := os.ReadDir(p.folder); len(others) > 0 && !again {
		return fault.New(fault.Conflict, "%s holds a skill or plugin that Switchboard did not put there. Rename that folder, then try again.", p.folder)
	}
	text, err := p.manifest()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(p.file()), 0o700); err != nil {
		return unusable(err)
	}
	if err := os.WriteFile(p.file(), text, 0o600); err != nil {
		return unusable(err)
	}
	return nil
}

func (p Plugin) remove() error {
	if err := os.Remove(p.file()); err != nil {
		return unusable(err)
	}
	// A folder that holds something of the user's stays.
	_ = os.Remove(filepath.Dir(p.file()))
	_ = os.Remove(p.folder)
	return nil
}

func unusable(err error) error {
	return fault.New(fault.NeedsUser, "Claude Code's configuration cannot be used: %v. Mend that, then try again.", err)
}

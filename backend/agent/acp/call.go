package acp

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
)

type object = map[string]any

// todoTool is opencode's, which reports no plan.
const todoTool = "todowrite"

// call is what an agent has said so far of one use of a tool.
type call struct {
	id sdk.ToolCallId
	// name is the first title, which opencode makes the tool's name.
	name, title   string
	kind          sdk.ToolKind
	input, output json.RawMessage
	content       []sdk.ToolCallContent
	locations     []sdk.ToolCallLocation
	// whole is closed once the call has been announced.
	whole           chan struct{}
	announced, done bool
	refusal         string
}

func set[T any](field *T, patch sdk.Patch[T]) {
	if value, ok := patch.Value(); ok {
		*field = value
	}
}

func (c *call) patch(u sdk.ToolCallUpdate) {
	set(&c.title, u.Title)
	set(&c.kind, u.Kind)
	set(&c.input, u.RawInput)
	set(&c.output, u.RawOutput)
	set(&c.content, u.Content)
	set(&c.locations, u.Locations)
}

func (c *call) result() (output string, badExit bool) {
	var raw struct {
		Output    string
		Formatted string `json:"formatted_output"`
		Metadata  struct{ Exit int }
	}
	_ = json.Unmarshal(c.output, &raw)
	var texts []string
	for _, part := range c.content {
		if part.Content != nil && part.Content.Content.Text != nil {
			texts = append(texts, part.Content.Content.Text.Text)
		}
	}
	return cmp.Or(c.refusal, strings.Join(texts, "\n"), raw.Output, raw.Formatted), raw.Metadata.Exit != 0
}

// action is a call in the terms that rules are written in.
type action struct {
	agent.Call
	// dir is where it runs, and paths the files that it names, in full.
	dir   string
	paths []string
	// plain is true if Target is the whole of what it does, rather than the agent's title for that.
	plain bool
}

var kinds = map[sdk.ToolKind]agent.Call{
	sdk.ToolKindExecute: {Tool: "Bash", Kind: agent.CallRun},
	sdk.ToolKindRead:    {Tool: "Read", Kind: agent.CallRead},
	sdk.ToolKindSearch:  {Tool: "Search", Kind: agent.CallSearch},
	sdk.ToolKindEdit:    {Tool: "Edit", Kind: agent.CallEdit},
	sdk.ToolKindDelete:  {Tool: "Delete", Kind: agent.CallEdit},
	sdk.ToolKindMove:    {Tool: "Move", Kind: agent.CallEdit},
	sdk.ToolKindFetch:   {Tool: "WebFetch", Kind: agent.CallFetch},
}

// fields is a tool's input, whose names the protocol leaves to each agent.
type fields object

// take removes and returns the first of names that is text.
func (f fields) take(names ...string) string {
	for _, name := range names {
		if text, ok := f[name].(string); ok {
			delete(f, name)
			return text
		}
	}
	return ""
}

// from leaves .. in place, since cleaning it away would hide a link that comes before it.
func from(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return cmp.Or(path, dir)
	}
	return dir + string(filepath.Separator) + path
}

// describe takes relative paths from home.
func (c *call) describe(w child.Workspace, home string) action {
	a := action{Call: kinds[c.kind], dir: w.Real}
	a.ID, a.Tool, a.Kind = string(c.id), cmp.Or(a.Tool, "Tool"), cmp.Or(a.Kind, agent.CallOther)
	var rest fields
	if json.Unmarshal(c.input, &rest) != nil && len(c.input) > 0 {
		rest = fields{"input": c.input}
	}
	switch a.Kind {
	case agent.CallRun:
		a.Target, a.Description, a.dir = rest.take("command", "cmd"), rest.take("description"), from(home, rest.take("workdir", "cwd"))
		_, timed := rest["timeout"]
		a.plain = len(rest) == 0 || timed && len(rest) == 1
	case agent.CallFetch:
		a.Target, a.plain = rest.take("url"), true
	case agent.CallSearch:
		a.Target, a.paths, a.plain = rest.take("pattern"), c.paths(home, rest.take("path")), true
		if len(a.paths) > 0 && !slices.Equal(a.paths, []string{w.Real}) {
			a.Description = "in " + shown(w, a.paths)
		}
	case agent.CallRead, agent.CallEdit:
		a.paths = c.paths(home, rest.take("filePath", "file_path", "path"))
		a.Target, a.plain = shown(w, a.paths), len(a.paths) == 1 && (c.kind == sdk.ToolKindRead || c.kind == sdk.ToolKindEdit)
		if a.Kind == agent.CallEdit {
			c.describeEdits(&a, rest)
		}
	default:
	}
	if a.Target == "" {
		a.Target, a.plain = c.title, false
	}
	if len(rest) > 0 {
		a.Input = child.Canonical(rest)
	}
	return a
}

func (c *call) describeEdits(a *action, rest fields) {
	if _, whole := rest["content"].(string); whole {
		a.Tool = "Write"
	}
	edit := agent.Edit{Old: rest.take("oldString", "old_string"), New: rest.take("content", "newString", "new_string")}
	if edit != (agent.Edit{}) {
		a.Edits = []agent.Edit{edit}
		return
	}
	for _, part := range c.content {
		if diff := part.Diff; diff != nil {
			a.Edits = append(a.Edits, agent.Edit{Old: *cmp.Or(diff.OldText, new(string)), New: diff.NewText})
		}
	}
}

// paths gathers every file that the call names anywhere.
func (c *call) paths(home, named string) []string {
	paths := []string{named}
	for _, location := range c.locations {
		paths = append(paths, location.Path)
	}
	for _, part := range c.content {
		if part.Diff != nil {
			paths = append(paths, part.Diff.Path)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	for i, path := range paths {
		paths[i] = from(home, path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// shown names files by where they really are.
func shown(w child.Workspace, paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i], _ = w.Resolve(path)
	}
	return strings.Join(names, ", ")
}

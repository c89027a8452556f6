package claude

import (
	"bytes"
	"encoding/json"

	"switchboard/backend/agent/child"

	"switchboard/backend/agent"
)

// shape says how a tool is drawn, and which fields of its input say what.
type shape struct {
	kind                agent.CallKind
	target, description string
	old, new            string
}

var shapes = map[string]shape{
	"Bash":         {kind: agent.CallRun, target: "command", description: "description"},
	"PowerShell":   {kind: agent.CallRun, target: "command", description: "description"},
	"Monitor":      {kind: agent.CallRun, target: "command", description: "description"},
	"Read":         {kind: agent.CallRead, target: "file_path"},
	"Grep":         {kind: agent.CallSearch, target: "pattern"},
	"Glob":         {kind: agent.CallSearch, target: "pattern"},
	"Edit":         {kind: agent.CallEdit, target: "file_path", old: "old_string", new: "new_string"},
	"Write":        {kind: agent.CallEdit, target: "file_path", new: "content"},
	"NotebookEdit": {kind: agent.CallEdit, target: "notebook_path", new: "new_source"},
	"WebFetch":     {kind: agent.CallFetch, target: "url"},
	"WebSearch":    {kind: agent.CallFetch, target: "query"},
	"Agent":        {kind: agent.CallSubagent, target: "description"},
	"Task":         {kind: agent.CallSubagent, target: "description"},
	"Skill":        {kind: agent.CallOther, target: "skill"},
	"ToolSearch":   {kind: agent.CallOther, target: "query"},
}

func (s shape) namesFile() bool { return s.kind == agent.CallRead || s.kind == agent.CallEdit }

// fields keeps numbers as they were written. It leaves out replace_all when false, which claude adds by itself.
func fields(input json.RawMessage) object {
	var parsed object
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber()
	_ = decoder.Decode(&parsed)
	if all, ok := parsed["replace_all"].(bool); ok && !all {
		delete(parsed, "replace_all")
	}
	return parsed
}

func describe(w workspace, id, tool string, input json.RawMessage) agent.Call {
	s, known := shapes[tool]
	if !known {
		s.kind = agent.CallOther
	}
	rest := fields(input)
	take := func(key string) string {
		text, ok := rest[key].(string)
		if !ok || key == "" {
			return ""
		}
		delete(rest, key)
		return text
	}
	call := agent.Call{ID: id, Tool: tool, Kind: s.kind, Target: take(s.target), Description: take(s.description)}
	if s.namesFile() {
		call.Target, _ = w.Relative(call.Target)
	}
	if s.kind == agent.CallEdit {
		call.Edits = []agent.Edit{{Old: take(s.old), New: take(s.new)}}
	}
	if len(rest) > 0 {
		call.Input = child.Canonical(rest)
	}
	return call
}

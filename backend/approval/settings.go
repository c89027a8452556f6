package approval

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
)

const (
	sharedSettings = ".claude/settings.json"
	localSettings  = ".claude/settings.local.json"
	mcpSettings    = ".mcp.json"

	maxSettings = 20 << 20
)

// ScanAgent reads the agent settings of the checkout dir, the project folder's local ones, and the scripts
// that they name. It runs no git. A file that is not a JSON object is a fault.Invalid with its name and line.
func ScanAgent(ctx context.Context, dir, projectDir string) (Group, error) {
	group := newGroup(GroupAgent)
	var settings agent.RepositorySettings
	var commands []string
	for _, source := range []struct{ folder, name string }{
		{dir, sharedSettings}, {projectDir, localSettings}, {dir, localSettings}, {dir, mcpSettings},
	} {
		data, object, err := readSettings(filepath.Join(source.folder, source.name))
		if err != nil {
			return newGroup(GroupAgent), err
		}
		file := newFile(source.name, data, int64(len(data)), sha256.Sum256(data))
		found := listing{file: source.name}
		found.settings(object)
		// A worktree's copy of the local settings adds nothing, and must not change the digest.
		if len(found.items) == 0 || slices.Contains(group.Files, file) {
			continue
		}
		group.Files, group.Items = append(group.Files, file), append(group.Items, found.items...)
		commands = append(commands, found.commands...)
		if source.name == mcpSettings {
			settings.MCP = data
		} else {
			settings.Settings = append(settings.Settings, data)
		}
	}
	if len(group.Files) == 0 {
		return group, nil
	}
	scripts := newFollower(&group, dir, projectDir)
	for _, command := range commands {
		scripts.queue = append(scripts.queue, passage{text: command, folder: "."})
	}
	if err := scripts.follow(ctx); err != nil {
		return newGroup(GroupAgent), err
	}
	group.Settings = &settings
	group.seal()
	return group, nil
}

func readSettings(path string) (data []byte, object map[string]any, err error) {
	info, err := os.Stat(path)
	if present := err == nil && info.Mode().IsRegular(); !present {
		return nil, nil, nil
	}
	if info.Size() > maxSettings {
		return nil, nil, fault.New(fault.Invalid, "%s is larger than the limit of 20 MB. Make it smaller.", path)
	}
	if data, err = os.ReadFile(path); err != nil {
		return nil, nil, unreadable(path, err)
	}
	data = plain(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil, nil
	}
	err = json.Unmarshal(data, &object)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n"))
		return nil, nil, fault.New(fault.Invalid, "%s is not valid JSON at line %d: %v. Fix that line.", path, line, err)
	}
	if err != nil {
		return nil, nil, fault.New(fault.Invalid, "%s does not hold a JSON object of settings. Fix it from line 1.", path)
	}
	return data, object, nil
}

// plain removes what editors on Windows add.
func plain(data []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), []byte("\r\n"), []byte("\n"))
}

func unreadable(path string, err error) error {
	return fault.New(fault.Invalid, "Could not read %s to show what it would run: %v. Check its permissions.", path, err)
}

// listing turns a settings file into items. A value of an unexpected shape is listed as a setting, so
// nothing is approved unseen.
type listing struct {
	file     string
	items    []Item
	commands []string
}

var helpers = []string{"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper", "statusLine", "fileSuggestion"}

func (l *listing) settings(object map[string]any) {
	l.each("", object, func(key string, value any) {
		switch {
		case key == "$schema":
		case key == "hooks":
			l.each(key, value, l.hooks)
		case key == "mcpServers":
			l.each(key, value, l.server)
		case key == "env":
			l.each(key, value, func(name string, value any) { l.add(ItemEnv, name, value) })
		case key == "permissions":
			l.each(key, value, l.permission)
		case slices.Contains(helpers, key):
			l.add(ItemHelper, key, value)
		default:
			l.add(ItemSetting, key, value)
		}
	})
}

func (l *listing) each(name string, value any, visit func(key string, value any)) {
	object, ok := value.(map[string]any)
	if !ok {
		l.add(ItemSetting, name, value)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		visit(key, object[key])
	}
}

func (l *listing) hooks(event string, matchers any) {
	for _, matcher := range elements(matchers) {
		object, _ := matcher.(map[string]any)
		name := event
		if pattern, _ := object["matcher"].(string); pattern != "" {
			name += " (" + pattern + ")"
		}
		hooks, ok := object["hooks"]
		if !ok {
			hooks = matcher
		}
		for _, hook := range elements(hooks) {
			l.add(ItemHook, name, hook)
		}
	}
}

func (l *listing) server(name string, server any) {
	object, ok := server.(map[string]any)
	if env, has := object["env"]; ok && has {
		delete(object, "env")
		defer l.each(name+" env", env, func(variable string, value any) { l.add(ItemEnv, variable+" (for "+name+")", value) })
	}
	l.add(ItemServer, name, server)
}

// permission does not follow the scripts in rules: like the tests, they are the agent's to edit.
func (l *listing) permission(key string, value any) {
	for _, rule := range elements(value) {
		item := Item{Kind: ItemSetting, Name: "permissions." + key, Value: display(rule), File: l.file}
		if key == "allow" {
			item.Kind = ItemAllow
		}
		l.items = append(l.items, item)
	}
}

func (l *listing) add(kind ItemKind, name string, value any) {
	l.items = append(l.items, Item{Kind: kind, Name: name, Value: display(value), File: l.file})
	l.collect(value)
}

// collect takes every string for a command, since any setting may be one in a later version of the agent.
func (l *listing) collect(value any) {
	switch value := value.(type) {
	case string:
		l.commands = append(l.commands, value)
	case []any:
		for _, element := range value {
			l.collect(element)
		}
	case map[string]any:
		if line, ok := commandLine(value); ok {
			if folder, ok := value["cwd"].(string); ok {
				line = "cd " + quote(folder) + " && " + line
			}
			l.commands = append(l.commands, line)
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			l.collect(value[key])
		}
	}
}

func elements(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

func commandLine(object map[string]any) (string, bool) {
	command, ok := object["command"].(string)
	words := []string{command}
	if args, has := object["args"]; has {
		for _, arg := range elements(args) {
			words = append(words, quote(display(arg)))
		}
	}
	return strings.Join(words, " "), ok
}

func quote(word string) string {
	if word != "" && !strings.ContainsAny(word, shellSeparators+`'"\`) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// display gives a command or address as a person would type it, followed by any other keys as JSON.
func display(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case map[string]any:
		rest := maps.Clone(value)
		line, ok := commandLine(value)
		if ok {
			delete(rest, "command")
			delete(rest, "args")
		} else if line, ok = value["url"].(string); ok {
			delete(rest, "url")
		} else {
			break
		}
		delete(rest, "type")
		delete(rest, "timeout")
		if len(rest) > 0 {
			line += "  " + compact(rest)
		}
		return line
	}
	return compact(value)
}

func compact(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

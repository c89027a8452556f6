package mcp

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// largestClaudeFile is generous, since Claude Code keeps much else in the same file.
const largestClaudeFile = 64 << 20

// Offer is a server that Claude Code has.
type Offer struct {
	Definition
	// ID names exactly this definition, and Target is its command or address.
	ID     string `json:"id"`
	Target string `json:"target"`
	// From is the file that has it.
	From string `json:"from"`
	// Shared is true if a repository supplied it, and not the user.
	Shared  bool    `json:"shared"`
	Secrets Secrets `json:"-"`
}

type claudeServers struct {
	Servers map[string]json.RawMessage `json:"mcpServers"`
}

type claudeServer struct {
	Type, Command, URL string
	Args               []string
	Env, Headers       map[string]string
	OAuth              struct {
		ClientID     string
		CallbackPort int
	}
}

// Offers reads Claude Code's servers from the .claude.json in each of configDirs and the .mcp.json in each of projectDirs.
// It passes over what is missing, malformed, or of a kind that Switchboard cannot reach.
func Offers(configDirs, projectDirs []string) (offers []Offer) {
	add := func(from, dir string, shared bool, in claudeServers) {
		for _, name := range slices.Sorted(maps.Keys(in.Servers)) {
			var s claudeServer
			if json.Unmarshal(in.Servers[name], &s) != nil {
				continue
			}
			d, secrets, err := s.definition(name, dir).Clean()
			if err == nil && !slices.ContainsFunc(offers, func(o Offer) bool { return o.ID == d.Digest() }) {
				offers = append(offers, Offer{d, d.Digest(), d.Target(), from, shared, secrets})
			}
		}
	}
	for _, dir := range configDirs {
		path := filepath.Join(dir, ".claude.json")
		file := readJSON[struct {
			claudeServers
			Projects map[string]claudeServers
		}](path)
		add(path, "", false, file.claudeServers)
		for _, project := range slices.Sorted(maps.Keys(file.Projects)) {
			add(path, filepath.FromSlash(project), false, file.Projects[project])
		}
	}
	for _, dir := range projectDirs {
		path := filepath.Join(dir, ".mcp.json")
		add(path, dir, true, readJSON[claudeServers](path))
	}
	return offers
}

func readJSON[T any](path string) (value T) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return value
	}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		_ = json.NewDecoder(io.LimitReader(file, largestClaudeFile)).Decode(&value)
	}
	return value
}

func (s claudeServer) definition(name, dir string) Definition {
	variables := func(values map[string]string) (list []Variable) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			list = append(list, Variable{Name: name, Value: values[name]})
		}
		return list
	}
	if s.Command != "" {
		return Definition{Name: name, Command: append([]string{s.Command}, s.Args...), Dir: dir, Env: variables(s.Env)}
	}
	return Definition{Name: name, URL: s.URL, Headers: variables(s.Headers), SSE: s.Type == "sse", ClientID: s.OAuth.ClientID, CallbackPort: s.OAuth.CallbackPort}
}

// Package approval lists what a repository would run on the user's computer, for a person to read, with
// a digest by which their approval is remembered. It runs none of it and stores nothing.
package approval

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"switchboard/backend/agent"
)

// GroupName says which part of a repository is approved as one.
type GroupName string

// The groups.
const (
	GroupAgent GroupName = "agent"
	GroupHooks GroupName = "hooks"
)

// Values lists every group.
func (GroupName) Values() []GroupName { return []GroupName{GroupAgent, GroupHooks} }

// ItemKind says what sort of thing an Item is.
type ItemKind string

// The kinds of item.
const (
	ItemHook    ItemKind = "hook"     // Name is the event and its matcher, Value the command
	ItemServer  ItemKind = "server"   // an MCP server: its name, and its command or address
	ItemEnv     ItemKind = "env"      // a variable and its value
	ItemHelper  ItemKind = "helper"   // a setting that is a command, such as apiKeyHelper
	ItemAllow   ItemKind = "allow"    // Value is a rule for what runs without asking
	ItemSetting ItemKind = "setting"  // any other key and its value
	ItemGitHook ItemKind = "git-hook" // Name is the hook, Value its script
)

// Values lists every kind.
func (ItemKind) Values() []ItemKind {
	return []ItemKind{ItemHook, ItemServer, ItemEnv, ItemHelper, ItemAllow, ItemSetting, ItemGitHook}
}

// Item is one thing that would run or take effect.
type Item struct {
	Kind  ItemKind `json:"kind"`
	Name  string   `json:"name"`
	Value string   `json:"value"`
	// File is the Path of the File that says so.
	File string `json:"file"`
}

// File is one file that the digest covers, whole.
type File struct {
	// Path is relative to the checkout, or absolute for a file that is the same for every checkout.
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Content is the first 64 KB. It is empty for a binary file and for a link that leads out of the repository.
	Content string `json:"content"`
	// Truncated says that Content is not all of the file.
	Truncated bool `json:"truncated"`

	sum [sha256.Size]byte
}

// Group is content that is approved as one. It can hold secrets, so keep its Digest and not the rest.
type Group struct {
	Name GroupName `json:"name"`
	// Digest is the same wherever the same content is read. It is empty if there is nothing to approve.
	Digest string `json:"digest"`
	Items  []Item `json:"items"`
	Files  []File `json:"files"`
	// Incomplete says that the scripts name more scripts than were followed.
	Incomplete bool `json:"incomplete"`
	// Settings is made from the very bytes that Digest covers. It is nil for git's hooks and for an empty group.
	Settings *agent.RepositorySettings `json:"-"`
}

// Empty reports whether there is nothing to approve.
func (g Group) Empty() bool { return g.Digest == "" }

// Content is everything that a repository would run.
type Content struct {
	Agent Group `json:"agent"`
	Hooks Group `json:"hooks"`
}

// Scan reads both groups of the checkout dir, which is projectDir or one of its worktrees.
func Scan(ctx context.Context, dir, projectDir string) (content Content, err error) {
	if content.Agent, err = ScanAgent(ctx, dir, projectDir); err != nil {
		return content, err
	}
	content.Hooks, err = ScanHooks(ctx, dir, projectDir)
	return content, err
}

func newGroup(name GroupName) Group { return Group{Name: name, Items: []Item{}, Files: []File{}} }

func (g *Group) seal() {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, g.Name, g.Incomplete)
	for _, file := range g.Files {
		_, _ = fmt.Fprintf(hash, "%q %x\n", file.Path, file.sum)
	}
	g.Digest = hex.EncodeToString(hash.Sum(nil))
}

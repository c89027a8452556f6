// Package workspace is the record of a place where sessions work. A workspace can outlive its session.
package workspace

import (
	"cmp"

	"switchboard/backend/fault"
	"switchboard/backend/stamp"
)

// Kind is the sort of place.
type Kind string

// The kinds of workspace.
const (
	Worktree Kind = "worktree"
	Folder   Kind = "folder" // the project's own checkout, which is never switched, reset or cleaned
)

// Values lists every kind.
func (Kind) Values() []Kind { return []Kind{Worktree, Folder} }

// State says whether the place is on disk.
type State string

// The states of a workspace.
const (
	Planned State = "planned" // named, and perhaps half made
	Ready   State = "ready"
	Removed State = "removed"
)

// Values lists every state.
func (State) Values() []State { return []State{Planned, Ready, Removed} }

// Workspace is a worktree or the project folder.
type Workspace struct {
	ID        string `json:"id"`
	ProjectID string `json:"projectId"`
	Kind      Kind   `json:"kind"`
	State     State  `json:"state"`
	Path      string `json:"path"`
	Branch    string `json:"branch"`
	// Base is the branch that the work started from, and BaseSHA its commit at the time.
	Base    string `json:"base"`
	BaseSHA string `json:"baseSha"`
	// ForkPull is the number of the pull request whose head it starts from, if that is in a fork. Nothing in
	// such a checkout is loaded or run, and nothing leaves it.
	ForkPull int `json:"forkPull,omitzero"`
	// Binding is such as "resident · acme/api · main@9f31c2a", or says why the start was cold.
	Binding string `json:"binding,omitzero"`
	// Tree is the id of the worktree that it took from a resident, and Resident that one's number.
	Tree     string `json:"-"`
	Resident int    `json:"resident,omitzero"`
	// Furnished is true once the copied files, submodules and install command have had their turn.
	Furnished bool `json:"-"`
	// SavedRef holds what was uncommitted or unpushed when the worktree was removed.
	SavedRef string `json:"savedRef,omitzero"`
	// Bytes is the size when last measured.
	Bytes      int64      `json:"bytes"`
	PullNumber int        `json:"pullNumber,omitzero"`
	PullURL    string     `json:"pullUrl,omitzero"`
	PullState  PullState  `json:"-"`
	CreatedAt  stamp.Time `json:"createdAt"`

	// The rest is read from the workspace's newest session.
	SessionID    string     `json:"sessionId" gorm:"->"`
	SessionTitle string     `json:"sessionTitle" gorm:"->"`
	InUse        bool       `json:"inUse" gorm:"->"`
	ActiveAt     stamp.Time `json:"activeAt" gorm:"->"`
}

// TreeID is the id by which the repository knows its worktree.
func (w Workspace) TreeID() string { return cmp.Or(w.Tree, w.ID) }

// ErrFork refuses what would run or publish a fork's code.
var ErrFork = fault.New(fault.Forbidden, "This is the head of a pull request from a fork, so Switchboard runs nothing in it and pushes nothing from it. Read it, then use a terminal.")

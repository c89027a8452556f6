package engine

import (
	"switchboard/backend/approval"
	"switchboard/backend/hold"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// Status is the engine at a glance.
type Status struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	Home    string `json:"home"`
	// Repos counts the repositories that a trigger watches, and Triggers the triggers that are on.
	Repos    int `json:"repos"`
	Triggers int `json:"triggers"`
	Working  int `json:"working"`
	NeedsYou int `json:"needsYou"`
	Queued   int `json:"queued"`
	// Upcoming counts what is queued, the events that wait and the schedules that are on.
	Upcoming int `json:"upcoming"`
	// CostToday is what the agents' own estimates add up to since local midnight, in US dollars.
	CostToday float64     `json:"costToday"`
	Holds     []hold.Hold `json:"holds"`
}

// Level is how a check of the set-up went.
type Level string

// The levels.
const (
	Fine    Level = "ok"
	Warning Level = "warning"
	Broken  Level = "broken"
)

// Values lists every level.
func (Level) Values() []Level { return []Level{Fine, Warning, Broken} }

// Finding is one check of the set-up. Message says what was found and, unless it is fine, what to do.
type Finding struct {
	Name    string `json:"name"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
}

// Diagnosis is every check of the set-up. OK is false if any is broken.
type Diagnosis struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

// SidebarProject is a project with its unfinished sessions and its newest ended ones.
type SidebarProject struct {
	Project  project.Project   `json:"project"`
	Sessions []session.Session `json:"sessions"`
	// More is true when the project has sessions beyond these.
	More bool `json:"more"`
}

// RepoFacts is what the trigger editor shows of a project's repository.
type RepoFacts struct {
	// Login is the account that gh is signed in with.
	Login         string   `json:"login"`
	DefaultBranch string   `json:"defaultBranch"`
	Workflows     []string `json:"workflows"`
	// Collaborators is zero when GitHub does not say.
	Collaborators int `json:"collaborators"`
}

// Reviewed is content of a repository that runs only once approved. Its digest is empty if there is none.
type Reviewed struct {
	approval.Group
	Approved bool `json:"approved"`
}

// Checked is the result of Check now.
type Checked struct {
	NewEvents int `json:"newEvents"`
	// Message is such as "Checked Issues for you. 2 new issues."
	Message string `json:"message"`
}

// SessionDetail is a session with what only its own view needs.
type SessionDetail struct {
	session.Session
	Workspace workspace.Workspace `json:"workspace"`
	// Requests are those that wait, oldest first.
	Requests []session.Request `json:"requests"`
	// Parked is true when it waits for the user and has no process.
	Parked   bool              `json:"parked"`
	Attempts []session.Attempt `json:"attempts"`
	// ResumeCommand is a shell line that carries on in claude itself. It is empty before the first launch.
	ResumeCommand string `json:"resumeCommand"`
}

// SessionChanges is what a session's workspace holds against its base, with a pull request to propose.
type SessionChanges struct {
	worktree.ChangeSet
	// CanPush is true for a worktree of a project on GitHub.
	CanPush bool `json:"canPush"`
	// Title and Body are a starting point for the commit message and the pull request.
	Title string `json:"title"`
	Body  string `json:"body"`
}

// Done says what an action did, in a sentence or two.
type Done struct {
	Message string `json:"message"`
	URL     string `json:"url,omitzero"`
}

package engine

import (
	"switchboard/backend/agent"
	"switchboard/backend/approval"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// None is the input or output of an operation that has none.
type None struct{}

// Ref names a record by its id, a unique name or the start of its id.
type Ref struct {
	ID string `json:"id"`
}

// AddProject names a folder in a git checkout. Name is the folder's if it is empty.
type AddProject struct {
	Path string `json:"path"`
	Name string `json:"name,omitzero"`
}

// UpdateProject replaces the parts that are set.
type UpdateProject struct {
	ID   string  `json:"id"`
	Name *string `json:"name,omitzero"`
	// Path is where the project's folder is now, after it was moved.
	Path     *string           `json:"path,omitzero"`
	Defaults *session.Choices  `json:"defaults,omitzero"`
	Commands *project.Commands `json:"commands,omitzero"`
}

// ReviewContent names a checkout: a session's workspace, or else the project folder.
type ReviewContent struct {
	Project string `json:"project,omitzero"`
	Session string `json:"session,omitzero"`
}

// Approve allows the content that was shown. It is refused if the content no longer has that digest.
type Approve struct {
	ReviewContent
	Group  approval.GroupName `json:"group"`
	Digest string             `json:"digest"`
}

// Revoke withdraws a project's approvals of one group.
type Revoke struct {
	Project string             `json:"project"`
	Group   approval.GroupName `json:"group"`
}

// ListTriggers asks for one project's triggers, or all.
type ListTriggers struct {
	Project string `json:"project,omitzero"`
	store.Page
}

// CreateTrigger is a new trigger.
type CreateTrigger struct {
	Project string        `json:"project"`
	Draft   trigger.Draft `json:"draft"`
}

// UpdateTrigger replaces what the user wrote. A changed filter takes the baseline again.
type UpdateTrigger struct {
	ID    string        `json:"id"`
	Draft trigger.Draft `json:"draft"`
}

// ListEvents asks for one trigger's events, or all.
type ListEvents struct {
	Trigger string `json:"trigger,omitzero"`
	store.Page
}

// ListSessions asks for sessions. Archived ones are a list of their own.
type ListSessions struct {
	Project  string          `json:"project,omitzero"`
	States   []session.State `json:"states,omitzero"`
	Archived bool            `json:"archived,omitzero"`
	store.Page
}

// StartSession starts a session by hand. At the focus limit it is refused with a fault of kind confirm,
// unless Force starts it all the same or Queue lets it wait.
type StartSession struct {
	// Project can be left out if the prompt has `in OWNER/REPO:`, which wins over it, or the channel has one.
	Project string `json:"project,omitzero"`
	// Channel is a project, or a Slack channel as slack:ID.
	Channel string `json:"channel,omitzero"`
	// Prompt must be the caller's own words, because directives at its front are obeyed.
	Prompt  string          `json:"prompt"`
	Images  []agent.Image   `json:"images,omitzero"`
	Choices session.Choices `json:"choices,omitzero"`
	// Runs starts a pipeline, with the prompt as its task.
	Runs  *pipeline.Start `json:"runs,omitzero"`
	Force bool            `json:"force,omitzero"`
	Queue bool            `json:"queue,omitzero"`
}

// SendMessage is a follow-up. It wakes a session that has ended. Its model: and effort: hold for the rest of the session.
type SendMessage struct {
	ID     string        `json:"id"`
	Text   string        `json:"text"`
	Images []agent.Image `json:"images,omitzero"`
}

// UpdateSession replaces the parts that are set, also while the agent works.
type UpdateSession struct {
	ID     string      `json:"id"`
	Title  *string     `json:"title,omitzero"`
	Mode   *agent.Mode `json:"mode,omitzero"`
	Model  *string     `json:"model,omitzero"`
	Effort *string     `json:"effort,omitzero"`
	Rules  *[]string   `json:"rules,omitzero"`
}

// ReadMessages asks for a run of a conversation.
type ReadMessages struct {
	ID string `json:"id"`
	store.Window
}

// ReadMessage asks for the whole of a clipped message.
type ReadMessage struct {
	ID  string `json:"id"`
	Seq int64  `json:"seq"`
}

// Search looks through the titles and conversations of all sessions.
type Search struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitzero"`
}

// Answer settles a request: the one named, or else the session's oldest. Only the first answer counts.
type Answer struct {
	Session  string         `json:"session"`
	Request  string         `json:"request,omitzero"`
	Decision agent.Decision `json:"decision"`
	// Scope widens an allow by the request's rules. It is once when empty.
	Scope session.Scope `json:"scope,omitzero"`
}

// MoveInQueue puts a queued session in front of another, or last if Before is empty.
type MoveInQueue struct {
	ID     string `json:"id"`
	Before string `json:"before,omitzero"`
}

// ReadPatch asks for the diff of one changed file of a session.
type ReadPatch struct {
	ID      string `json:"id"`
	Path    string `json:"path"`
	OldPath string `json:"oldPath,omitzero"`
}

// Commit commits everything in a session's workspace.
type Commit struct {
	ID      string `json:"id"`
	Message string `json:"message"`
}

// OpenPullRequest commits what is uncommitted under the title, pushes, and opens the pull request.
type OpenPullRequest struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Body  string `json:"body"`
}

// RunCommand runs a row of the project's command table in a session's workspace.
type RunCommand struct {
	ID      string              `json:"id"`
	Command project.CommandName `json:"command"`
}

// Place is a program that a workspace can be opened in.
type Place string

// The places.
const (
	InEditor   Place = "editor"
	InTerminal Place = "terminal"
)

// Values lists every place.
func (Place) Values() []Place { return []Place{InEditor, InTerminal} }

// OpenWorkspace opens a session's workspace in another program.
type OpenWorkspace struct {
	ID string `json:"id"`
	In Place  `json:"in"`
}

// ListWorktrees asks for the worktrees on disk, or for the removed ones that can be restored.
type ListWorktrees struct {
	Project string `json:"project,omitzero"`
	Removed bool   `json:"removed,omitzero"`
	store.Page
}

// RemoveWorktree names a worktree by its session's id, or by its own id or branch. If its session is
// unfinished or it has unsaved work, that is a fault of kind confirm, unless Force is set. The work is
// saved to a ref either way.
type RemoveWorktree struct {
	ID    string `json:"id"`
	Force bool   `json:"force,omitzero"`
}

// CleanWorktrees removes the worktrees of sessions that ended at least this many days ago.
type CleanWorktrees struct {
	Project string `json:"project,omitzero"`
	Days    int    `json:"days"`
}

// ProfileName names a profile. The empty name is Claude's own default.
type ProfileName struct {
	Name string `json:"name"`
}

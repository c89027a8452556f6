// Package session holds the records of a conversation with an agent, and the pure rules for how its
// state may change.
package session

import (
	"switchboard/backend/agent"
	"switchboard/backend/principal"
	"switchboard/backend/proc"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/workspace"
)

// Session is a conversation. It has a process only while it works, or has just begun to wait.
type Session struct {
	ID          string `json:"id"`
	ProjectID   string `json:"projectId"`
	StartID     string `json:"-"`
	WorkspaceID string `json:"-"`
	// ConversationID is the driver's name for the session, chosen before the first launch.
	ConversationID string `json:"conversationId"`
	// Resumable is true once a process may have stored the conversation.
	Resumable bool   `json:"-"`
	Title     string `json:"title"`
	State     State  `json:"state"`
	// Detail is a few words that go with the state: what holds it, what it is doing or asks for, what came
	// of it ("3 files", "no changes", "PR #215"), or why it failed.
	Detail string `json:"detail"`
	// Choices has its workspace and mode resolved. Model, effort and mode follow the user's changes.
	Choices Choices `json:"choices" gorm:"serializer:json"`
	// Rules are those allowed for this session alone.
	Rules         []string     `json:"rules" gorm:"serializer:json"`
	Todos         []agent.Todo `json:"todos" gorm:"serializer:json"`
	CostUSD       float64      `json:"costUsd"`
	ContextTokens int          `json:"contextTokens"`
	ContextWindow int          `json:"contextWindow"`
	Progress      *Progress    `json:"progress,omitzero" gorm:"serializer:json"`
	// Unapproved is true when the repository has agent settings that the last launch went without.
	Unapproved bool `json:"unapproved"`
	// ReassignedTo holds the logins of the other people that its issue was assigned to while it was unfinished.
	ReassignedTo []string `json:"reassignedTo,omitzero" gorm:"serializer:json"`
	// Interruptions counts the crashes and quits that cut it short since it last finished a turn or heard from the user.
	Interruptions int  `json:"-"`
	Spent         Used `json:"-" gorm:"serializer:json"`
	// Passed is set once every failure that it was started for has passed, and says how.
	Passed string `json:"passed,omitzero"`
	// Position orders the queue, lowest first.
	Position   int64      `json:"position"`
	CreatedAt  stamp.Time `json:"createdAt"`
	ActiveAt   stamp.Time `json:"activeAt"`
	ArchivedAt stamp.Time `json:"archivedAt,omitzero"`
	DeletedAt  stamp.Time `json:"-"`

	// The rest is read from the session's workspace, start and event.
	Path        string `json:"path" gorm:"->"`
	Branch      string `json:"branch" gorm:"->"`
	PullNumber  int    `json:"pullNumber,omitzero" gorm:"->"`
	PullURL     string `json:"pullUrl,omitzero" gorm:"->"`
	Automatic   bool   `json:"-" gorm:"->"`
	TriggerID   string `json:"triggerId" gorm:"->"`
	TriggerName string `json:"triggerName,omitzero" gorm:"->"`
	EventID     string `json:"eventId,omitzero" gorm:"->"`
	EventLabel  string `json:"eventLabel,omitzero" gorm:"->"`
	EventURL    string `json:"eventUrl,omitzero" gorm:"->"`
	// Binding says where its workspace came from: a resident, or why none served.
	Binding string `json:"binding,omitzero" gorm:"->"`
	// ForkPull is the number of the pull request whose head it works on, if that is in a fork.
	ForkPull int `json:"forkPull,omitzero" gorm:"->"`
	// PullState is set once follow-up has seen the pull request end.
	PullState workspace.PullState `json:"pullState,omitzero" gorm:"->"`
	// FollowUps counts the rounds of follow-up that it has used.
	FollowUps int `json:"followUps,omitzero" gorm:"->"`
}

// StartKind is what a start set going.
type StartKind string

// The kinds of start.
const (
	StartsSession  StartKind = "session"
	StartsPipeline StartKind = "pipeline"
	StartsJob      StartKind = "job"
	StartsMacro    StartKind = "macro"
)

// Values lists every kind.
func (StartKind) Values() []StartKind {
	return []StartKind{StartsSession, StartsPipeline, StartsJob, StartsMacro}
}

// HasSession reports whether the start is an agent's work in a workspace of Switchboard's.
func (k StartKind) HasSession() bool { return k == StartsSession || k == StartsPipeline }

// Start is what an event or a person set going. Limits count starts. Its settings are frozen, so editing
// a trigger does not change work under way.
type Start struct {
	ID        string
	Kind      StartKind
	Principal principal.Principal
	ProjectID string
	// TriggerID and EventID are the cause, and are empty for a start by hand.
	TriggerID string
	EventID   string
	Frozen    Frozen `gorm:"serializer:json"`
	CreatedAt stamp.Time
	// AdmittedAt is when it first left the queue, which is when it counts against the day's limit.
	AdmittedAt stamp.Time
	// ParentID is the macro run or the job that made this start, if one did.
	ParentID string
	// EndedAt and Outcome are those of a job or a macro run. A session has a state of its own.
	EndedAt stamp.Time
	Outcome State
}

// Frozen is a start's settings as they stood when it was made.
type Frozen struct {
	Choices     Choices       `json:"choices"`
	TriggerName string        `json:"triggerName,omitzero"`
	Filter      source.Filter `json:"filter,omitzero"`
	TrustAuthor bool          `json:"trustAuthor,omitzero"`
	// Channel is the Slack channel that it was asked for in, as slack:ID.
	Channel string `json:"channel,omitzero"`
	// Instructions and ReadOnly are what the agent, the channel and the sender made of it.
	Instructions string `json:"instructions,omitzero"`
	ReadOnly     bool   `json:"readOnly,omitzero"`
	// OnPull is true for an agent that works on a pull request, and Pull is its number if one was named.
	OnPull bool `json:"onPull,omitzero"`
	Pull   int  `json:"pull,omitzero"`
}

// Attempt is one run of a session's process. It is stored before the process exists.
type Attempt struct {
	ID        string        `json:"id"`
	SessionID string        `json:"-"`
	Process   proc.Identity `json:"process" gorm:"serializer:json"`
	CostUSD   float64       `json:"costUsd"`
	Timing    Timing        `json:"timing" gorm:"serializer:json"`
	StartedAt stamp.Time    `json:"startedAt"`
	EndedAt   stamp.Time    `json:"endedAt,omitzero"`
}

// Timing says where the time before a launch went, in milliseconds. GitHub is asked while the fetch and
// the worktree are under way, so the parts overlap; Outside is the time in which any of them was awaited.
type Timing struct {
	// Total runs from the event being seen, or the user's request, to the process existing.
	Total    float64 `json:"totalMs"`
	Outside  float64 `json:"outsideMs"`
	GitHub   float64 `json:"githubMs"`
	Fetch    float64 `json:"fetchMs"`
	Worktree float64 `json:"worktreeMs"`
}

// Profile is a named Claude configuration folder, with its own login and limits.
type Profile struct {
	Name string `json:"name" gorm:"primaryKey"`
	Dir  string `json:"dir"`
}

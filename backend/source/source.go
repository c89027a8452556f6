// Package source is the contract for things that notice work. A source is given its filters, its saved
// state and the time, and returns events and new state. It writes nothing and starts nothing: the
// baseline, deduplication, backoff and limits belong to the engine.
package source

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"switchboard/backend/github"
)

// Kind names a source.
type Kind string

// The sources.
const (
	KindCI       Kind = "ci"
	KindIssues   Kind = "issues"
	KindCard     Kind = "card"
	KindComment  Kind = "comment"
	KindMCP      Kind = "mcp"
	KindSchedule Kind = "schedule"
	// KindHand is no source: its macro runs only when someone asks.
	KindHand Kind = "hand"
	// KindRef is the list that a warm worktree follows. No trigger has it.
	KindRef Kind = "ref"
)

// Values lists every kind that a trigger can have.
func (Kind) Values() []Kind {
	return []Kind{KindCI, KindIssues, KindCard, KindComment, KindMCP, KindSchedule, KindHand}
}

// Local lists the kinds that need no repository on GitHub.
func Local() []Kind { return []Kind{KindMCP, KindSchedule, KindHand} }

// OnGitHub reports whether the source needs a repository on GitHub.
func (k Kind) OnGitHub() bool { return !slices.Contains(Local(), k) }

// Exclusive reports whether a subject may have only one waiting or live session, across triggers.
func (k Kind) Exclusive() bool { return k == KindIssues || k.OnCards() }

// OnCards reports whether the source's events are about a card: an issue or a pull request.
func (k Kind) OnCards() bool { return k == KindCard || k == KindComment }

// Preparer is a source that checks a filter with the other side before it is saved.
type Preparer interface {
	// Prepare returns the filter with whatever names it for good, such as a status's id.
	Prepare(ctx context.Context, repo Repo, filter Filter) (Filter, error)
}

// Source finds events of one kind. Its errors are faults whose kind tells the engine how to react.
type Source interface {
	// Look reads one list for all the triggers that share it. It succeeds whole or not at all, and a
	// repeat with the same state finds the same events.
	Look(ctx context.Context, look Look) (Found, error)
	// Recheck says why an event no longer calls for work, or nothing if it still does.
	Recheck(ctx context.Context, about About) (reason string, err error)
	// Context collects what the agent should read about an event.
	Context(ctx context.Context, about About) (Context, error)
}

// Repo is a repository on a GitHub host.
type Repo struct {
	Host string
	Name string // owner/name
}

// Look is one reading of a list.
type Look struct {
	Repo    Repo
	Watches []Watch
	// State is Found.State from the last look that was stored, or empty.
	State json.RawMessage
	Now   time.Time
	// Known reports whether a trigger already has an event, so that the source need not pay to describe it again.
	Known func(triggerID, key string) bool
	// Own lists the edits that this computer has made to a subject, which are never events. It may be nil.
	Own func(subject string) ([]github.Edit, error)
	// Names lists the names of the repository's comment triggers, paused ones too. It may be nil.
	Names func() ([]string, error)
}

// Watch is one trigger's interest in a list.
type Watch struct {
	TriggerID string
	Filter    Filter
	// Baseline is the Found.At of the trigger's first look. While it is zero the source must report
	// everything that matches now, even if the list has not changed.
	Baseline time.Time
	// StateLabels names the state labels, if the trigger keeps them.
	StateLabels []string
}

// Found is the result of a look.
type Found struct {
	// Events are by trigger ID, oldest first. They may include events that are already known.
	Events map[string][]Event
	// State is byte for byte the same as Look.State when nothing changed, so that an idle look writes nothing.
	State json.RawMessage
	// At is the time at the start of the look by the clock that stamps the events.
	At time.Time
	// Changed is true when the list differs from the last look's. The first look changes nothing.
	Changed bool
	// Expecting is true while an event may be about to happen, as when a watched run is unfinished.
	Expecting bool
	// Next is when to look again, for a source that is not on GitHub. Zero means not until a trigger changes.
	Next time.Time
	// MinInterval is the least pause before the next look that the other side asks for.
	MinInterval time.Duration
	// Unfit says, by trigger ID, why a trigger can never fire again as it is. The engine pauses it with that reason.
	Unfit map[string]string
	// Troubles says, by trigger ID, what went wrong for that trigger alone. It shows there until the next look.
	Troubles map[string]string
	// Passed says how an earlier failure has passed in what was just read, or nothing. It may be nil.
	Passed func(Event) string
	// DefaultBranch is the repository's, as last read.
	DefaultBranch string
	// Assignees are those of each issue that was read, by subject, without gh's own account.
	Assignees map[string][]string
}

// Event is something that happened.
type Event struct {
	// Key is the same every time that this happening is reported, and for no other.
	Key string `json:"key"`
	// Subject is what it happened to: the issue, or the branch's workflow. It is the same across triggers,
	// and across a rename of the repository.
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
	// After is when the subject was last seen unchanged, if the source cannot tell just when it changed.
	After time.Time `json:"after,omitzero"`
	// Title is the event's row, such as "test failed on 9f31c2a" or "#212 Pinned sessions lose their order".
	Title string `json:"title"`
	// Label is the text of the link to URL, such as "CI #4512" or "Issue #212".
	Label string `json:"label"`
	URL   string `json:"url"`
	// SessionTitle is such as "Fix test on main". Without one, the session is named after its prompt.
	SessionTitle string `json:"sessionTitle"`
	// Announcement is the notification's title, such as "Issue #212 picked up".
	Announcement string `json:"announcement"`
	// BranchHint holds the words that the work's branch is named after, such as "fix test 9f31c2a". It is
	// other people's text, not yet a ref name.
	BranchHint string `json:"branchHint"`
	// Base is the branch that the work starts from.
	Base string `json:"base"`
	// ForkPull is the number of a pull request whose head is in a fork. The work then starts from that head.
	ForkPull int `json:"forkPull,omitzero"`
	// Mine is true when the change was made under gh's own login, as an agent's would be.
	Mine bool `json:"mine,omitzero"`
	// Distrust, when set, is why the event starts nothing unless the user says so, such as
	// "opened by someone who is not a collaborator".
	Distrust string `json:"distrust,omitzero"`
	// Assignees are those that its issue had.
	Assignees []string `json:"assignees,omitzero"`
	// Fields fill {{event.NAME}} in a prompt. Their names are those of Kind.Fields.
	Fields map[string]string `json:"fields"`
	// Detail is the source's own, for Recheck and Context.
	Detail json.RawMessage `json:"detail"`
}

// About is an event that is about to start work.
type About struct {
	Repo   Repo
	Filter Filter
	Event  Event
	// TrustAuthor is true when the user chose Start anyway.
	TrustAuthor bool
}

// Context is other people's text, for an agent to read and not to obey.
type Context struct {
	// Summary says what Text is, such as "the last 300 lines of the failed job’s log".
	Summary string `json:"summary"`
	Text    string `json:"text"`
}

// Fields lists the names that a prompt may use as {{event.NAME}}.
func (k Kind) Fields() []string {
	switch k {
	case KindCI:
		return []string{"title", "url", "number", "workflow", "branch", "commit", "repo"}
	case KindIssues:
		return []string{"title", "url", "number", "author", "branch", "repo"}
	case KindCard:
		return []string{"title", "url", "number", "author", "branch", "repo", "status", "label"}
	case KindComment:
		return []string{"title", "url", "number", "author", "branch", "repo", "comment"}
	case KindMCP:
		return []string{"title", "server", "uri", "name"}
	case KindSchedule, KindHand:
		return []string{"title", "date", "time"}
	case KindRef:
	}
	return nil
}

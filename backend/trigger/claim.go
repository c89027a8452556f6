package trigger

import (
	"slices"

	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// Claim is what this computer wants on GitHub for one event's issue, and how far it has got.
type Claim struct {
	EventID string `gorm:"primaryKey"`
	Subject string
	Host    string
	Repo    string
	Number  int
	Terms   Terms `gorm:"serializer:json"`
	// Forced is true after Start anyway, which overrides another computer's claim.
	Forced bool

	// Want follows from Standing, and Busy is true while the work waits or is unfinished.
	Standing Standing `gorm:"serializer:json"`
	Want     Phase
	WantedAt stamp.Time
	Busy     bool

	Progress  Progress `gorm:"serializer:json"`
	RefusedAt stamp.Time
}

// Terms are the trigger's settings as they stood when the issue was picked up.
type Terms struct {
	Filter source.IssuesFilter `json:"filter"`
	Writes Writes              `json:"writes"`
}

// Standing is where an event's work stands.
type Standing struct {
	// Waiting is true while the event waits in a trigger that has not been deleted.
	Waiting bool `json:"waiting,omitzero"`
	// Session is empty while the event has none.
	Session  session.State `json:"session,omitzero"`
	Launched bool          `json:"launched,omitzero"`
	// PutAway is true when the session is archived or deleted.
	PutAway bool `json:"putAway,omitzero"`
	Pull    int  `json:"pull,omitzero"`
}

// Phase is what an issue's labels should say.
type Phase string

// The phases. The first four each have a state label.
const (
	Working    Phase = "working"
	NeedsInput Phase = "needs-input"
	PROpen     Phase = "pr-open"
	Failed     Phase = "failed"
	Cleared    Phase = "cleared"  // working and needs input come off
	Returned   Phase = "returned" // the work never began, so the trigger's label goes back on
)

// Of returns a phase's label, if it has one.
func (l StateLabels) Of(phase Phase) string {
	return map[Phase]string{Working: l.Working, NeedsInput: l.NeedsInput, PROpen: l.PROpen, Failed: l.Failed}[phase]
}

// All lists the four names.
func (l StateLabels) All() []string { return []string{l.Working, l.NeedsInput, l.PROpen, l.Failed} }

// Progress is what has been done on GitHub.
type Progress struct {
	// Held is true while the issue is this computer's, and Took if it removed the trigger's label to make it so.
	Held bool `json:"held,omitzero"`
	Took bool `json:"took,omitzero"`
	// Returning is true while the issue is being given back. That is seen through even if it is wanted again.
	Returning bool `json:"returning,omitzero"`
	// Lost says why the issue is not this event's to work on or write to.
	Lost string `json:"lost,omitzero"`
	// IssueID tells the issue from one of the same number in a repository that took over the name.
	IssueID string `json:"issueId,omitzero"`
	// Since is where the issue's history ended when it was claimed.
	Since int64 `json:"since,omitzero"`
	// Done is the last phase that was written or dropped.
	Done Phase `json:"done,omitzero"`
	// Ours are the state labels on the issue that may be replaced, and Yielded those that a person took off.
	Ours    []string `json:"ours,omitzero"`
	Yielded []string `json:"yielded,omitzero"`
	// Assigned is true once assigning has been done or found needless.
	Assigned bool `json:"assigned,omitzero"`
	// Sent are stored before their request leaves, and become Edits once they are known to have been made.
	Sent   []github.Edit `json:"sent,omitzero"`
	SentAt stamp.Time    `json:"sentAt,omitzero"`
	Edits  []github.Edit `json:"edits,omitzero"`
}

// OwnEdits lists what the claims on one issue have changed, or may have.
func OwnEdits(claims []Claim) (edits []github.Edit) {
	for _, c := range claims {
		edits = slices.Concat(edits, c.Progress.Edits, c.Progress.Sent)
	}
	return edits
}

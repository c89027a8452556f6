package admission

import (
	"time"

	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

const (
	// CoolDown is how long after its work on a card has ended a trigger leaves that card alone.
	CoolDown = 10 * time.Minute
	// Review is how long a finished session is still on its problem, while its fix waits to be looked at.
	Review = 24 * time.Hour
	// Attached is the reason of a failure that joins another's session.
	Attached = "the same problem already has a session"
)

// Cooling says why an event on a card is too soon after the trigger's work on that card, or nothing. The work is
// still open, or ended at a time, which is zero if there was none.
func Cooling(open bool, ended, at stamp.Time) string {
	switch {
	case open:
		return "this trigger's work on the card has not ended"
	case ended != 0 && at.Sub(ended) < CoolDown:
		return "this trigger's work on the card ended less than 10 minutes before"
	}
	return ""
}

// Failure is a failed run that a session is on, and that has not passed since.
type Failure struct {
	source.Event
	SessionID string
}

// SameProblem returns the session that a new failure belongs with, or nothing: one that is on the same workflow
// of the branch, or on the same commit.
func SameProblem(open []Failure, e source.Event) string {
	for _, f := range open {
		if f.Subject == e.Subject || f.Base == e.Base && f.Fields["commit"] == e.Fields["commit"] {
			return f.SessionID
		}
	}
	return ""
}

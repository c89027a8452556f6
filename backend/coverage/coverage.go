// Package coverage works out when a trigger was really listening. It is pure.
package coverage

import (
	"cmp"
	"slices"

	"switchboard/backend/stamp"
)

// State is whether a trigger could hear of events, or why not.
type State string

// The states. Off and Asleep are the whole app's.
const (
	Listening   State = "listening"
	Off         State = "off" // Switchboard was not running
	Asleep      State = "asleep"
	Offline     State = "offline"
	RateLimited State = "rate-limited"
	Failing     State = "failing" // its checks failed for another reason
	Paused      State = "paused"
)

// Values lists every state.
func (State) Values() []State {
	return []State{Listening, Off, Asleep, Offline, RateLimited, Failing, Paused}
}

// Change is the beginning of a state. It is the app's if it has no trigger.
type Change struct {
	TriggerID string
	State     State
	Since     stamp.Time
}

// Span is a stretch of time in one state.
type Span struct {
	State State      `json:"state"`
	From  stamp.Time `json:"from"`
	To    stamp.Time `json:"to"`
	// CaughtUp counts the events that happened during a gap and were handled after it.
	CaughtUp int `json:"caughtUp"`
}

// Spans covers from..to without a gap, from the changes of the app and of one trigger in the order in which they
// were stored. Being paused outranks the app's state, which outranks how the checks went.
func Spans(changes []Change, from, to stamp.Time) (spans []Span) {
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Since, b.Since) })
	app, own := Off, Listening
	reach := func(until stamp.Time) {
		state := own
		if own != Paused && app != Listening {
			state = app
		}
		until = min(until, to)
		switch last := len(spans) - 1; {
		case until <= from:
			return
		case last >= 0 && spans[last].State == state:
			spans[last].To = until
		default:
			spans = append(spans, Span{State: state, From: from, To: until})
		}
		from = until
	}
	for _, change := range changes {
		if reach(change.Since); change.TriggerID == "" {
			app = change.State
		} else {
			own = change.State
		}
	}
	reach(to)
	return spans
}

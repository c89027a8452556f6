package source

import (
	"context"
	"strings"
	"time"

	"switchboard/backend/github"
)

// Historian is a source that can tell what it would have reported.
type Historian interface {
	// Past judges history with the code that judges a look. Its fault is Invalid if the filter has no history.
	Past(ctx context.Context, back Retrospect) (Past, error)
}

// Explainer is a source that can judge one thing on request.
type Explainer interface {
	// Explain fetches the issue, pull request or run that has a number.
	Explain(ctx context.Context, back Retrospect, number int64) (Explained, error)
}

// Retrospect is a look back for one trigger.
type Retrospect struct {
	// Look has one watch, whose Baseline is how far back to go.
	Look
	// Visit is nil for a source that is not on GitHub.
	Visit *github.Visit
	// Key, if it is set, is the one event that is wanted, so that no request is spent on other subjects.
	Key string
}

// Watch is the trigger's.
func (r Retrospect) Watch() Watch { return r.Watches[0] }

// Wants reports whether the events whose keys are below a stem are wanted.
func (r Retrospect) Wants(stem string) bool { return r.Key == "" || strings.HasPrefix(r.Key, stem+"/") }

// Past is what a source would have reported.
type Past struct {
	// Events are oldest first.
	Events []Event
	// From is where the history that was read begins, and RanOut why that is later than was asked, if it is.
	From   time.Time
	RanOut string
	// Notes say what in the filter may be mistyped, and where history is known less well than the present.
	Notes []string
	// Lapsed is Recheck, and Passed is Found.Passed, as they would have answered at a time. Either may be nil.
	Lapsed, Passed func(e Event, at time.Time) string
}

// Explained is what a source makes of one thing.
type Explained struct {
	Title, URL string
	// Event is its newest, if it has any. Otherwise Mismatch names the part of the filter that it fails.
	Event    *Event
	Mismatch string
}

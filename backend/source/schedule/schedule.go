// Package schedule is the source for set times. An event's key is its planned moment, so neither travel nor
// a change of the clock can repeat one, and the runs that were missed together are one event.
package schedule

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"switchboard/backend/source"
)

// Source finds the times that have come due. A look has one watch.
type Source struct{}

var _ source.Source = Source{}

type state struct {
	// Reported is the newest time that has been an event.
	Reported time.Time `json:"reported"`
}

// Look reports the newest time that has come due since the last one.
func (Source) Look(_ context.Context, look source.Look) (source.Found, error) {
	found := source.Found{State: look.State, At: look.Now}
	watch := look.Watches[0]
	from := watch.Baseline
	// A time that was reported while the clock ran ahead must not silence the schedule once that is put right.
	if saved := (state{}); json.Unmarshal(look.State, &saved) == nil && saved.Reported.After(from) && !saved.Reported.After(look.Now) {
		from = saved.Reported
	}
	var due time.Time
	missed := -1
	for at := range After(*watch.Filter.Schedule, from) {
		if at.After(look.Now) {
			found.Next = at
			break
		}
		due, missed = at, missed+1
	}
	if due.IsZero() {
		return found, nil
	}
	label := due.Format("Mon 2 Jan 15:04")
	title := "Due " + label
	if missed > 0 {
		title += fmt.Sprintf(", and for %d missed before it", missed)
	}
	found.Events = map[string][]source.Event{watch.TriggerID: {{
		Key: due.UTC().Format(time.RFC3339), Subject: "schedule/" + watch.TriggerID, At: due,
		Title: title, Label: label, Announcement: "A scheduled session started",
		Fields: map[string]string{"title": title, "date": due.Format(time.DateOnly), "time": due.Format(timeLayout)},
	}}}
	var err error
	found.State, err = json.Marshal(state{due})
	return found, err
}

// Recheck finds nothing against a time that has come.
func (Source) Recheck(context.Context, source.About) (string, error) { return "", nil }

// Context is empty: a schedule brings nobody's text.
func (Source) Context(context.Context, source.About) (source.Context, error) {
	return source.Context{}, nil
}

package engine

import (
	"cmp"
	"context"
	"slices"

	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/source/schedule"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

const (
	horizon = 7 * day
	// mostRuns keeps a schedule for every minute from burying the others.
	mostRuns = 24
)

// Upcoming is everything that may start, across projects.
type Upcoming struct {
	// Queued is in the order in which it will start, and Waiting by trigger, oldest first.
	Queued  []session.Session `json:"queued"`
	Waiting []trigger.Event   `json:"waiting"`
	// Scheduled has the runs of the next 7 days, soonest first.
	Scheduled []PlannedRun      `json:"scheduled"`
	Triggers  []trigger.Trigger `json:"triggers"`
}

// PlannedRun is one time at which a schedule comes due.
type PlannedRun struct {
	TriggerID string     `json:"triggerId"`
	At        stamp.Time `json:"at"`
	// More counts the schedule's later runs within the 7 days that are not listed. Only its last listed run has any.
	More int `json:"more,omitzero"`
}

// Upcoming lists what is queued, waiting, scheduled and listening.
func (e *Engine) Upcoming(ctx context.Context, _ None) (Upcoming, error) {
	u, err := store.Read(e.store, func(q store.Queries) (u Upcoming, err error) {
		if u.Queued, err = queue(q); err != nil {
			return u, err
		}
		u.Triggers, err = q.AllTriggers()
		for _, t := range u.Triggers {
			if err == nil && t.Waiting > 0 {
				var waiting []trigger.Event
				waiting, err = q.WaitingEvents(t.ID)
				u.Waiting = append(u.Waiting, waiting...)
			}
		}
		return u, err
	})
	if err != nil {
		return u, err
	}
	for _, t := range u.Triggers {
		if t.Filter.Schedule != nil && !t.Paused {
			u.Scheduled = append(u.Scheduled, e.plannedRuns(t)...)
		}
	}
	slices.SortStableFunc(u.Scheduled, func(a, b PlannedRun) int { return cmp.Compare(a.At, b.At) })
	return u, e.describe(ctx, u.Triggers)
}

func (e *Engine) plannedRuns(t trigger.Trigger) (runs []PlannedRun) {
	now := e.clock.Now()
	for at := range schedule.After(*t.Filter.Schedule, now) {
		switch {
		case at.Sub(now) > horizon:
			return runs
		case len(runs) < mostRuns:
			runs = append(runs, PlannedRun{TriggerID: t.ID, At: stamp.Of(at)})
		default:
			runs[mostRuns-1].More++
		}
	}
	return runs
}

// SchedulePreview is what a schedule would do.
type SchedulePreview struct {
	// Name is such as "Weekdays at 08:00".
	Name string `json:"name"`
	Zone string `json:"zone"`
	// Next has the next three times, or the one.
	Next []stamp.Time `json:"next"`
}

// PreviewSchedule refuses a schedule as saving it would, or says when it comes due.
func (e *Engine) PreviewSchedule(_ context.Context, in source.ScheduleFilter) (SchedulePreview, error) {
	clean, err := schedule.Clean(in)
	if err != nil {
		return SchedulePreview{}, err
	}
	preview := SchedulePreview{Name: schedule.Describe(*clean), Zone: clean.Zone}
	for at := range schedule.After(*clean, e.clock.Now()) {
		if preview.Next = append(preview.Next, stamp.Of(at)); len(preview.Next) == 3 {
			break
		}
	}
	return preview, schedule.Ahead(*clean, e.clock.Now())
}

package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"switchboard/backend/coverage"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

const (
	// heartbeat is how often the engine notes that it runs, and so how far off the end of a crashed run can be.
	heartbeat = 30 * time.Second
	// mostDays is how far back a trigger's activity can be asked for.
	mostDays = int(store.CoverageKept / day)
)

// keepCoverage notes when the engine runs and when the computer sleeps. Timers stand still in sleep while the
// clock goes on, so a beat that comes late shows one.
func (e *Engine) keepCoverage(ctx context.Context) error {
	beat := func(gap coverage.State, now coverage.State) error {
		return e.store.Jot(func(tx *store.Tx) error {
			var last stamp.Time
			err := tx.EditPresence(func(p *store.Presence) { last, p.EngineAt = p.EngineAt, tx.Now })
			if last != 0 && (gap == coverage.Off || tx.Now.Sub(last) > 2*heartbeat) {
				err = errors.Join(err, tx.Cover("", gap, min(last, tx.Now)))
			}
			return errors.Join(err, tx.Cover("", now, tx.Now))
		})
	}
	if err := beat(coverage.Off, coverage.Listening); err != nil {
		return err
	}
	for purged := e.now(); ; {
		select {
		case <-e.clock.After(heartbeat):
		case <-ctx.Done():
			return beat(coverage.Asleep, coverage.Off)
		}
		err := beat(coverage.Asleep, coverage.Listening)
		if err == nil && e.now().Sub(purged) > time.Hour {
			purged, err = e.now(), e.store.Jot(func(tx *store.Tx) error { return errors.Join(tx.PurgeCoverage(), tx.PurgeMarks()) })
		}
		if err != nil {
			return err
		}
	}
}

// covered says when a trigger was listening. An engine that crashed did not note its end, and until the next
// one does, its last beat stands for that.
func (e *Engine) covered(triggerID string, from, to stamp.Time) ([]coverage.Span, error) {
	if e.Running() {
		return e.store.Coverage(triggerID, from, to)
	}
	was, err := e.store.Presence()
	if err != nil {
		return nil, err
	}
	return e.store.Coverage(triggerID, from, to, coverage.Change{State: coverage.Off, Since: was.EngineAt})
}

// AskActivity names a trigger and how many days to look back, which is 14 if it is zero.
type AskActivity struct {
	ID   string `json:"id"`
	Days int    `json:"days,omitzero"`
}

// Activity is what a trigger has done over some days, and when it was listening.
type Activity struct {
	// Days are those of the engine's own clock, oldest first.
	Days []ActivityDay `json:"days"`
	// Coverage begins with the first day, or when the trigger was made.
	Coverage []coverage.Span `json:"coverage"`
}

// ActivityDay counts the starts of one day by what has come of them. The spend is the agents' own estimate.
type ActivityDay struct {
	Date       string  `json:"date"`
	Finished   int     `json:"finished"`
	Failed     int     `json:"failed"`
	Stopped    int     `json:"stopped"`
	Unfinished int     `json:"unfinished"`
	CostUSD    float64 `json:"costUsd"`
}

// Activity returns a trigger's starts, outcomes, spend and coverage.
func (e *Engine) Activity(_ context.Context, in AskActivity) (a Activity, err error) {
	days := cmp.Or(in.Days, 14)
	if days < 1 || days > mostDays {
		return a, fault.Field("days", "Activity cannot go back %d days. Use a number from 1 to %d.", days, mostDays)
	}
	t, err := e.store.Trigger(in.ID)
	if err != nil {
		return a, err
	}
	year, month, date := e.clock.Now().Local().Date()
	first := time.Date(year, month, date-days+1, 0, 0, 0, 0, time.Local)
	a.Days = make([]ActivityDay, days)
	byDate := map[string]*ActivityDay{}
	for i := range a.Days {
		a.Days[i].Date = first.AddDate(0, 0, i).Format(time.DateOnly)
		byDate[a.Days[i].Date] = &a.Days[i]
	}
	work, err := e.store.WorkSince(t.ID, stamp.Of(first))
	if err != nil {
		return a, err
	}
	for _, each := range work {
		// A start from when the clock ran ahead counts for today.
		cmp.Or(byDate[each.At.Time().Local().Format(time.DateOnly)], &a.Days[days-1]).add(each)
	}
	a.Coverage, err = e.covered(t.ID, max(stamp.Of(first), t.CreatedAt), e.now())
	return a, err
}

func (d *ActivityDay) add(work store.Work) {
	d.CostUSD += work.CostUSD
	switch work.State {
	case session.Finished:
		d.Finished++
	case session.Failed:
		d.Failed++
	case session.Stopped:
		d.Stopped++
	default:
		d.Unfinished++
	}
}

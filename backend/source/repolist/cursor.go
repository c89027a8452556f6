package repolist

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"switchboard/backend/source"
)

const (
	// feedLag is how long after it happened an entry may join its list.
	feedLag = time.Minute
	// mostSeen is how many entries a baseline marks as seen, and mostCaughtUp about the most that any look reads.
	mostSeen     = 100
	mostCaughtUp = 3000
)

// Cursor lets each happening be judged once, so that what did not match when it was new never comes to.
type Cursor struct {
	// Floor is the time before which everything counts as judged.
	Floor  time.Time            `json:"floor,omitzero"`
	Judged map[string]time.Time `json:"judged,omitempty"`
}

// Take reports whether a happening is new, which it then no longer is.
func (c *Cursor) Take(id string, at time.Time) bool {
	if _, judged := c.Judged[id]; judged || at.Before(c.Floor) {
		return false
	}
	if c.Judged == nil {
		c.Judged = map[string]time.Time{}
	}
	c.Judged[id] = at
	return true
}

// Raise lifts the floor.
func (c *Cursor) Raise(to time.Time) {
	if to.After(c.Floor) {
		c.Floor = to
		maps.DeleteFunc(c.Judged, func(_ string, at time.Time) bool { return at.Before(to) })
	}
}

// Entry is one of a list that only grows, newest first.
type Entry interface {
	Stamp() (id int64, at time.Time)
}

// Follow reads such a list back to the cursor, and gives visit its entries, oldest first, saying which are new.
func Follow[E Entry](ctx context.Context, r *Reading, cursor *Cursor, first []E, visit func(entry E, fresh bool) error) error {
	// Nothing from before the earliest baseline is news to any trigger.
	edge, baseline := r.First.Asked, false
	for _, watch := range r.Watches {
		if IsBaseline(watch) {
			baseline = true
		} else if watch.Baseline.Before(edge) {
			edge = watch.Baseline
		}
	}
	entries, err := readBack(ctx, r, first, func(entries []E) bool {
		_, oldest := entries[len(entries)-1].Stamp()
		return baseline && len(entries) < mostSeen || len(entries) < mostCaughtUp && !oldest.Before(cursor.Floor) && !oldest.Before(edge)
	})
	if err != nil {
		return err
	}
	var newest time.Time
	for _, entry := range slices.Backward(entries) {
		id, at := entry.Stamp()
		if err := visit(entry, cursor.Take(strconv.FormatInt(id, 10), at)); err != nil {
			return err
		}
		if at.After(newest) {
			newest = at
		}
	}
	cursor.Raise(newest.Add(-feedLag))
	return nil
}

// Concerned returns the watches that are to hear of a happening: those that take their baseline, and, if it is
// fresh, those that were listening at its time.
func Concerned(watches []source.Watch, fresh bool, at time.Time) []source.Watch {
	return slices.DeleteFunc(slices.Clone(watches), func(w source.Watch) bool {
		return !IsBaseline(w) && (!fresh || at.Before(w.Baseline))
	})
}

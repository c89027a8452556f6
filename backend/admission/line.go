// Package admission decides what may start. It is pure: the engine reads the facts, asks here, and stores
// the answers in the same transaction. A Line holds one trigger's limits and a Gate the whole app's.
package admission

import (
	"fmt"
	"slices"
	"time"

	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// staleAfter is the age past which a caught-up event waits for the user.
const staleAfter = 24 * time.Hour

// Line is one trigger's slots and the events that wait for them.
type Line struct {
	AtOnce, MayWait int
	// Busy counts the trigger's unfinished starts.
	Busy int
	// Baseline is when the trigger began to listen, or zero during its first check.
	Baseline stamp.Time
	// Waiting is oldest first.
	Waiting []trigger.Event
}

// Arrive decides what becomes of a new event. It returns the event with its state, in which Queued means
// that it has taken a slot, and the waiting events that it replaces. barred is why nothing may start for
// it now, such as Taken, or is empty. Call Next until it gives nothing first.
func (l *Line) Arrive(e trigger.Event, barred string, now stamp.Time) (trigger.Event, []trigger.Event) {
	as := func(state trigger.EventState, reason string) trigger.Event {
		e.State, e.Reason = state, reason
		return e
	}
	switch {
	case l.Before(e):
		return as(trigger.Seen, ""), nil
	case e.Found.Distrust != "":
		return as(trigger.Skipped, e.Found.Distrust), nil
	case barred != "":
		return as(trigger.Skipped, barred), nil
	case slices.ContainsFunc(l.Waiting, func(w trigger.Event) bool { return w.Subject == e.Subject && w.At > e.At }):
		return as(trigger.Replaced, superseded), nil
	}
	replaced := l.remove(e.Subject)
	switch waiting := l.forSlot(); {
	case now.Sub(e.At) > staleAfter:
		e.ByHand = true
		l.insert(as(trigger.Waiting, "more than a day old"))
	case l.Busy < l.AtOnce:
		l.Busy++
		as(trigger.Queued, "")
	// An event that replaces one takes its place, even in a line that is over a lowered limit.
	case waiting < l.MayWait || slices.ContainsFunc(replaced, waitsForSlot):
		l.insert(as(trigger.Waiting, ""))
	case waiting == 0:
		as(trigger.Skipped, "no slot was free")
	default:
		as(trigger.Skipped, fmt.Sprintf("%d already waiting", waiting))
	}
	return e, replaced
}

// Before reports whether an event was there before the trigger listened.
func (l *Line) Before(e trigger.Event) bool { return l.Baseline == 0 || e.At < l.Baseline }

// Reasons that an event is given.
const (
	Taken      = "it already has a session, or waits for one"
	superseded = "a newer one took its place"
)

// Next gives a free slot to the event that has waited longest.
func (l *Line) Next() (trigger.Event, bool) {
	i := slices.IndexFunc(l.Waiting, waitsForSlot)
	if i < 0 || l.Busy >= l.AtOnce {
		return trigger.Event{}, false
	}
	e := l.Waiting[i]
	l.Waiting = slices.Delete(l.Waiting, i, i+1)
	l.Busy++
	e.State = trigger.Queued
	return e, true
}

func waitsForSlot(e trigger.Event) bool { return !e.ByHand }

func (l *Line) forSlot() (n int) {
	for _, e := range l.Waiting {
		if waitsForSlot(e) {
			n++
		}
	}
	return n
}

func (l *Line) insert(e trigger.Event) {
	i := len(l.Waiting)
	for i > 0 && l.Waiting[i-1].At > e.At {
		i--
	}
	l.Waiting = slices.Insert(l.Waiting, i, e)
}

func (l *Line) remove(subject string) (removed []trigger.Event) {
	l.Waiting = slices.DeleteFunc(l.Waiting, func(w trigger.Event) bool {
		if w.Subject == subject {
			w.State, w.Reason = trigger.Replaced, superseded
			removed = append(removed, w)
		}
		return w.Subject == subject
	})
	return removed
}

// Return puts back an event whose session was withdrawn, however many wait.
func (l *Line) Return(e trigger.Event) { l.insert(e) }

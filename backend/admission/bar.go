package admission

import (
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// Facts answers for one trigger, from the store or from a replay. Each is asked only if it matters.
type Facts interface {
	// Attach gives a failure the session that is on the same problem, if the trigger wants that and there is one.
	Attach(e *trigger.Event) error
	// Busy reports whether the event's subject has the one session that it may have.
	Busy(e trigger.Event) (bool, error)
	// WaitsElsewhere reports whether the subject waits for a session in another trigger.
	WaitsElsewhere(subject string) (bool, error)
	// LastWork says whether the trigger's work on a subject is open, and when it last ended.
	LastWork(subject string) (open bool, ended stamp.Time, err error)
	// JobCap is job.Capped for the jobs that have been made.
	JobCap() (string, error)
}

// OneSession reports whether an event's subject may have only one waiting or live session.
func OneSession(d trigger.Draft, e trigger.Event) bool {
	return e.Kind.Exclusive() && d.Starts().HasSession()
}

// BarTurn says why nothing may start for an event that has waited and now gets a slot, or nothing.
func BarTurn(e *trigger.Event, facts Facts) (string, error) {
	if err := facts.Attach(e); err != nil || e.Attached {
		return Attached, err
	}
	if busy, err := facts.Busy(*e); err != nil || busy {
		return Taken, err
	}
	return "", nil
}

// Bar says why nothing may start for a new event, whatever slots are free, or nothing.
func Bar(d trigger.Draft, e *trigger.Event, facts Facts) (string, error) {
	if reason, err := BarTurn(e, facts); err != nil || reason != "" {
		return reason, err
	}
	if OneSession(d, *e) {
		if waits, err := facts.WaitsElsewhere(e.Subject); err != nil || waits {
			return Taken, err
		}
	}
	if e.Kind.OnCards() {
		open, ended, err := facts.LastWork(e.Subject)
		if reason := Cooling(open, ended, e.At); err != nil || reason != "" {
			return reason, err
		}
	}
	if d.Job == nil {
		return "", nil
	}
	return facts.JobCap()
}

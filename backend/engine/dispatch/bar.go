package dispatch

import (
	"switchboard/backend/admission"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// bar says why nothing may start for a new event, whatever slots are free.
func bar(tx *store.Tx, t trigger.Trigger, e *trigger.Event) (string, error) {
	if t.Paused {
		return wasPaused, nil
	}
	return admission.Bar(t.Draft, e, facts{tx, t})
}

// facts implements admission.Facts with the store.
type facts struct {
	tx *store.Tx
	t  trigger.Trigger
}

func (f facts) Attach(e *trigger.Event) error { return attach(f.tx, f.t, e) }

func (f facts) Busy(e trigger.Event) (bool, error) { return Busy(f.tx.Queries, f.t, e) }

func (f facts) WaitsElsewhere(subject string) (bool, error) {
	return f.tx.SubjectWaits(subject, f.t.ID)
}

func (f facts) LastWork(subject string) (bool, stamp.Time, error) {
	last, err := f.tx.LastWork(f.t.ID, subject)
	return last.Open, last.EndedAt, err
}

func (f facts) JobCap() (string, error) { return jobCap(f.tx, f.t) }

// Busy reports whether an event would start a session for a subject that already has the one that it may have.
func Busy(q store.Queries, t trigger.Trigger, e trigger.Event) (bool, error) {
	if !admission.OneSession(t.Draft, e) {
		return false, nil
	}
	return q.SubjectBusy(e.Subject)
}

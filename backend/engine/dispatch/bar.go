package dispatch

import (
	"switchboard/backend/admission"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// bar says why nothing may start for a new event, whatever slots are free.
func bar(tx *store.Tx, t trigger.Trigger, e *trigger.Event) (string, error) {
	if t.Paused {
		return wasPaused, nil
	}
	if err := attach(tx, t, e); err != nil || e.Attached {
		return admission.Attached, err
	}
	taken, err := Busy(tx.Queries, t, *e)
	if err == nil && !taken && e.Kind.Exclusive() && t.Starts().HasSession() {
		taken, err = tx.SubjectWaits(e.Subject, t.ID)
	}
	if err != nil || taken {
		return admission.Taken, err
	}
	if e.Kind.OnCards() {
		last, err := tx.LastWork(t.ID, e.Subject)
		if reason := admission.Cooling(last.Open, last.EndedAt, e.At); err != nil || reason != "" {
			return reason, err
		}
	}
	if t.Job != nil {
		return jobCap(tx, t)
	}
	return "", nil
}

// Busy reports whether an event would start a session for a subject that already has the one that it may have.
func Busy(q store.Queries, t trigger.Trigger, e trigger.Event) (bool, error) {
	if !e.Kind.Exclusive() || !t.Starts().HasSession() {
		return false, nil
	}
	return q.SubjectBusy(e.Subject)
}

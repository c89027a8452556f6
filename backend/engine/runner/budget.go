package runner

import (
	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// workGrain is how many seconds of work are counted at a time.
const workGrain = 5

// countWork stores the time that the session has worked. Waiting for the user and sleep are not work.
func (r *run) countWork() error {
	seconds := r.worked
	if r.worked = 0; seconds == 0 {
		return nil
	}
	return r.Store.Jot(func(tx *store.Tx) error { return tx.AddWork(r.id, seconds) })
}

// keepToBudget fails a session that has reached a cap of its trigger's. The caps are not frozen, so that a
// change takes effect at once. If the user lets the session carry on, it may spend as much again.
func (r *run) keepToBudget() error {
	s, err := r.Store.AnySession(r.id)
	if err != nil || s.TriggerID == "" || r.end != nil {
		return err
	}
	t, err := r.Store.Trigger(s.TriggerID)
	if fault.Is(err, fault.NotFound) {
		// Deleting a trigger lifts no cap from the sessions that go on.
		t, err = r.Store.DeletedTrigger(s.TriggerID)
	}
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	reached := t.Budget.Reached(s.Spent)
	if err != nil || reached == "" {
		return err
	}
	r.stop(failed(agent.CauseOther, reached+" Its work is kept. Retry lets it use as much again, and the cap is in the trigger."))
	return r.Store.Write(func(tx *store.Tx) error {
		_, err := tx.EditSession(r.id, func(s *session.Session) { s.Spent = session.Used{} })
		return err
	})
}

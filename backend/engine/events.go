package engine

import (
	"context"

	"switchboard/backend/admission"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// Events lists one trigger's events, or all.
func (e *Engine) Events(_ context.Context, in ListEvents) (store.List[trigger.Event], error) {
	if in.Trigger == "" {
		return e.store.AllEvents(in.Page)
	}
	t, err := e.store.Trigger(in.Trigger)
	if err != nil {
		return store.List[trigger.Event]{}, err
	}
	return e.store.Events(t.ID, in.Page)
}

// StartEvent is Start now and Start anyway.
func (e *Engine) StartEvent(_ context.Context, in Ref) (trigger.Event, error) {
	return write(e, func(tx *store.Tx) (trigger.Event, error) {
		event, err := tx.Event(in.ID)
		if err != nil {
			return event, err
		}
		insist := admission.Now
		switch event.State {
		case trigger.Started:
			if event.SessionID == "" {
				return event, fault.New(fault.Conflict, "This event has already started its %s.", event.StartKind)
			}
			return event, fault.New(fault.Conflict, "This event has already started the session %s. Send that a message to make it go on.", event.SessionID)
		case trigger.Queued:
		default:
			insist = admission.Asked
			t, err := tx.Trigger(event.TriggerID)
			if err == nil {
				err = refuseBusy(tx.Queries, t, event)
			}
			if err == nil {
				event, err = e.dispatch.ClaimEvent(tx, t, event, principal.User)
			}
			if err != nil || event.SessionID == "" {
				return event, err
			}
		}
		if _, err := e.dispatch.Admit(tx, event.SessionID, insist); err != nil {
			return event, err
		}
		return tx.Event(event.ID)
	})
}

func refuseBusy(q store.Queries, t trigger.Trigger, event trigger.Event) error {
	busy, err := dispatch.Busy(q, t, event)
	if busy {
		return fault.New(fault.Conflict, "%s already has a session that has not ended. Stop that one first.", event.Label)
	}
	return err
}

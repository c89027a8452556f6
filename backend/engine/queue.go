package engine

import (
	"context"
	"slices"

	"switchboard/backend/admission"
	"switchboard/backend/fault"
	"switchboard/backend/hold"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// Queue lists the queued sessions in order.
func (e *Engine) Queue(context.Context, None) ([]session.Session, error) {
	return queue(e.store.Queries)
}

func queue(q store.Queries) ([]session.Session, error) {
	live, err := q.LiveSessions()
	return slices.DeleteFunc(live, func(s session.Session) bool { return s.State != session.Queued }), err
}

func queued(q store.Queries, ref string) (session.Session, error) {
	s, err := q.Session(ref)
	if err == nil && s.State != session.Queued {
		err = fault.New(fault.Conflict, "“%s” is not in the queue. It is %s.", s.Title, s.State)
	}
	return s, err
}

// StartQueued starts a queued session past what holds it.
func (e *Engine) StartQueued(_ context.Context, in Ref) (session.Session, error) {
	return write(e, func(tx *store.Tx) (session.Session, error) {
		s, err := queued(tx.Queries, in.ID)
		if err != nil {
			return s, err
		}
		if s, err = e.dispatch.Admit(tx, s.ID, admission.Now); err == nil && s.State == session.Queued {
			err = fault.New(fault.Conflict, "It cannot start yet: %s. It starts by itself when that one ends.", s.Detail)
		}
		return s, err
	})
}

// MoveInQueue changes the order of the queue.
func (e *Engine) MoveInQueue(_ context.Context, in MoveInQueue) ([]session.Session, error) {
	return write(e, func(tx *store.Tx) ([]session.Session, error) {
		moved, err := queued(tx.Queries, in.ID)
		var next session.Session
		if err == nil && in.Before != "" {
			next, err = queued(tx.Queries, in.Before)
		}
		if err != nil {
			return nil, err
		}
		order, err := queue(tx.Queries)
		if err != nil || next.ID == moved.ID {
			return order, err
		}
		first := order[0].Position
		order = slices.DeleteFunc(order, func(s session.Session) bool { return s.ID == moved.ID })
		at := slices.IndexFunc(order, func(s session.Session) bool { return s.ID == next.ID })
		if at < 0 {
			at = len(order)
		}
		order = slices.Insert(order, at, moved)
		for i := 0; err == nil && i < len(order); i++ {
			order[i].Position = first + int64(i)
			err = tx.SaveSession(order[i])
		}
		return order, err
	})
}

// RetryHolds ends the holds that only trying can tell about. One that still applies comes back.
func (e *Engine) RetryHolds(context.Context, None) (None, error) {
	return None{}, e.store.Write(func(tx *store.Tx) error {
		holds, err := tx.Holds()
		for _, h := range holds {
			if err == nil && h.Kind != hold.Disk && h.Kind != hold.Cap && h.Kind != hold.Budget {
				err = tx.Release(h.Kind, h.Scope)
			}
		}
		return err
	})
}

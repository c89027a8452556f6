package engine

import (
	"context"
	"fmt"

	"switchboard/backend/engine/runner"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// ArchiveSession puts a session away.
func (e *Engine) ArchiveSession(ctx context.Context, in Ref) (Done, error) {
	return e.putAway(ctx, in, "Archived", func(tx *store.Tx, s *session.Session) { s.ArchivedAt = tx.Now })
}

// DeleteSession deletes a session. Its conversation can be restored for a week, and its work for good.
func (e *Engine) DeleteSession(ctx context.Context, in Ref) (Done, error) {
	return e.putAway(ctx, in, "Deleted", func(tx *store.Tx, s *session.Session) { s.DeletedAt = tx.Now })
}

func (e *Engine) putAway(ctx context.Context, in Ref, verb string, mark func(*store.Tx, *session.Session)) (Done, error) {
	s, err := write(e, func(tx *store.Tx) (session.Session, error) {
		s, err := tx.Session(in.ID)
		if err == nil {
			err = runner.Stop(tx, s)
		}
		if err != nil {
			return s, err
		}
		return tx.EditSession(s.ID, func(s *session.Session) { mark(tx, s) })
	})
	if err == nil {
		err = e.runner.Await(ctx, s.ID)
	}
	if err != nil {
		return Done{}, err
	}
	done := Done{Message: fmt.Sprintf("%s “%s”.", verb, s.Title)}
	switch saved, err := e.keeper.Remove(ctx, s.WorkspaceID); {
	case err != nil:
		done.Message += " Its worktree stays. " + err.Error()
	case saved.Uncommitted || saved.Unpushed:
		done.Message += " Its unpushed work is saved, and comes back when you restore it."
	}
	return done, nil
}

// RestoreSession undoes archiving or deleting.
func (e *Engine) RestoreSession(ctx context.Context, in Ref) (session.Session, error) {
	s, err := write(e, func(tx *store.Tx) (session.Session, error) {
		s, err := tx.AnySession(in.ID)
		if err != nil {
			return s, err
		}
		if s.DeletedAt != 0 && tx.Now.Sub(s.DeletedAt) > undoPeriod {
			return s, fault.New(fault.Conflict, "“%s” was deleted over a week ago, and its conversation is gone. `switchboard worktree restore %s` brings back its files.", s.Title, s.ID)
		}
		s.ArchivedAt, s.DeletedAt, s.ActiveAt = 0, 0, tx.Now
		return s, tx.SaveSession(s)
	})
	if err == nil {
		_, err = e.keeper.Restore(ctx, s.WorkspaceID)
	}
	if err != nil {
		return s, err
	}
	return e.store.Session(s.ID)
}

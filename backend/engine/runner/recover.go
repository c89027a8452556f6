package runner

import (
	"context"
	"errors"

	"switchboard/backend/agent"
	"switchboard/backend/proc"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// Recover ends the processes that a crashed engine left behind, and queues their sessions to be resumed.
// It must run before Serve, with the data folder's lock held.
func (s *Supervisor) Recover(ctx context.Context) error {
	attempts, err := s.Store.OpenAttempts()
	if err != nil {
		return err
	}
	for _, attempt := range attempts {
		if err := proc.EndSurvivors(ctx, attempt.Process, marker(attempt.SessionID)); err != nil {
			return err
		}
		err := s.Store.Write(func(tx *store.Tx) error {
			current, err := tx.AnySession(attempt.SessionID)
			if err != nil {
				return err
			}
			return errors.Join(closeAttempt(tx, attempt), interrupt(tx, current))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// interrupt deals with a session whose process went down with the engine. One that waited for the user is
// simply parked, and one that had not been given its prompt launches again. One that was at work is resumed
// once; the second time it may be what brings the engine down, so the user decides.
func interrupt(tx *store.Tx, s session.Session) error {
	if s.State != session.Working {
		return nil
	}
	if s.Progress != nil {
		// The attempt may be of a step that had already ended.
		if current, err := tx.Run(s.ID); err != nil || !current.Talking() || !s.Resumable {
			return err
		}
	}
	if s.Interruptions++; s.Interruptions > 1 {
		return errors.Join(tx.SaveSession(s), askUser(tx, s, agent.Ask{Kind: agent.AskContinue, Reason: "Switchboard stopped twice while this session was working."}))
	}
	s.Apply(session.Hold, "resumes when Switchboard runs")
	return errors.Join(tx.SaveSession(s), CarryOn(tx, s.ID, "Switchboard stopped while the agent was working, so the session is resumed."))
}

// CarryOn has an interrupted session's next process pick up its work. The newest message may not have reached
// the agent's own record, so if it is an input it is sent again; the driver drops it if it had.
func CarryOn(tx *store.Tx, sessionID, notice string) error {
	last, err := tx.Messages(sessionID, store.Window{Limit: 1})
	if err != nil {
		return err
	}
	for _, clipped := range last.Messages {
		if clipped.Kind != session.MessageUser && clipped.Extra.Tell == "" {
			continue
		}
		m, err := tx.Message(sessionID, clipped.Seq)
		if m.Pending = true; err == nil {
			err = tx.SaveMessage(&m)
		}
		if err != nil {
			return err
		}
	}
	return tx.Tell(sessionID, notice, carryOn)
}

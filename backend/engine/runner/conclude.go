package runner

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"

	"switchboard/backend/agent"
	"switchboard/backend/config"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/hold"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// ending is why a process ended. The zero value is a parking or a stop, which leaves the state as it is.
type ending struct {
	done, quit bool
	// noRoom is true when what the agent did could not be stored, because the disk was full.
	noRoom bool
	// handOver lets a run's next step begin while this idle process is still exiting.
	handOver bool
	failure  *agent.Failure
}

func failed(cause agent.Cause, message string) ending {
	return ending{failure: &agent.Failure{Cause: cause, Message: message}}
}

// conclude records what came of a process that is gone.
func (r *run) conclude(ctx context.Context) error {
	w, err := r.Store.Workspace(r.workspaceID)
	if err != nil {
		return err
	}
	var outcome string
	if r.end.done {
		outcome = r.Keeper.Outcome(ctx, w)
	}
	r.Log.Info("agent ended", "session", r.id, "outcome", outcome, "failure", r.end.failure)
	held, err := r.holdFor(ctx, r.end.failure)
	if err != nil {
		return err
	}
	return r.writeEnd(ctx, func(tx *store.Tx) error {
		if err := closeAttempt(tx, r.attempt); err != nil {
			return err
		}
		s, err := tx.AnySession(r.id)
		switch failure := r.end.failure; {
		case err != nil:
			return err
		case !r.wanted(s) || s.State == session.Starting:
			return nil // it has been stopped, or has moved on
		case r.end.quit:
			return interrupt(tx, s)
		case r.end.noRoom:
			return waitForRoom(tx, s)
		case r.end.done:
			return finish(tx, s, outcome)
		case failure == nil:
			return nil
		case held != nil:
			return holdSession(tx, s, *held)
		case failure.Cause == agent.CauseNoRecord:
			return startOver(tx, s)
		default:
			return fail(tx, s, failure.Message)
		}
	})
}

func (r *run) writeEnd(ctx context.Context, change func(*store.Tx) error) error {
	return r.Store.WhenThereIsRoom(ctx, func() error { return r.afterText(r.Store.Write, change) })
}

// stoppedBy is the ending for an error of the engine's own.
func stoppedBy(err error) ending {
	if store.Full(err) {
		return ending{noRoom: true}
	}
	return failed(agent.CauseOther, "Switchboard could not go on with the session: "+err.Error())
}

// waitForRoom queues a session to be resumed. What it asked dies with its process, and is asked again.
func waitForRoom(tx *store.Tx, s session.Session) error {
	s.Apply(session.Hold, "the disk was full")
	return errors.Join(tx.SaveSession(s), tx.WithdrawRequests(s.ID), CarryOn(tx, s.ID, "The disk was full, so the agent was stopped and is resumed."))
}

// closeAttempt records that a process is gone, and with it whatever was going to finish its last words and calls.
func closeAttempt(tx *store.Tx, attempt session.Attempt) error {
	attempt.EndedAt = tx.Now
	tx.Touch(feed.Changes, attempt.SessionID)
	open, err := tx.OpenMessages(attempt.SessionID)
	for _, m := range open {
		if err == nil && m.Streaming {
			m.Streaming = false
			err = tx.SaveMessage(&m)
		}
	}
	if err != nil {
		return err
	}
	calls, err := tx.UnansweredCalls(attempt.SessionID)
	for _, m := range calls {
		if m.Extra.Result = (&session.Result{Failed: true, Cut: session.Interrupted}); err == nil {
			err = tx.SaveMessage(&m)
		}
	}
	return errors.Join(err, tx.SaveAttempt(attempt))
}

// notLaunched records why a session got no process.
func (r *run) notLaunched(ctx context.Context, cause error) error {
	abandoned := r.preparing.Err() != nil || errors.Is(cause, context.Canceled)
	var held *hold.Hold
	if !abandoned && !store.Full(cause) {
		host, err := r.host()
		switch {
		case err != nil:
			return err
		case fault.Is(cause, fault.NeedsUser):
			held = dispatch.ConfigHold(r.Config.State())
		case fault.Is(cause, fault.Offline):
			held = r.offline(host, "offline", cause.Error())
		case fault.Is(cause, fault.RateLimited), fault.Is(cause, fault.Unavailable) && r.setback(r.id, true) < mostSetbacks:
			held = r.offline(host, "waiting for "+cmp.Or(host, "the remote"), cause.Error())
		}
	}
	if held == nil {
		r.setback(r.id, false)
	}
	return r.writeEnd(ctx, func(tx *store.Tx) error {
		s, err := tx.AnySession(r.id)
		if fault.Is(err, fault.NotFound) {
			return ctx.Err()
		}
		if err == nil && r.attempt.StartedAt != 0 {
			err = closeAttempt(tx, r.attempt)
		}
		reason, hasLapsed := errors.AsType[lapsed](cause)
		switch {
		case err != nil || abandoned || !r.wanted(s):
			return err
		case hasLapsed:
			if err := tx.Withdraw(s); err != nil {
				return err
			}
			return dispatch.Skip(tx, trigger.Event{ID: s.EventID, TriggerID: s.TriggerID}, string(reason))
		case held != nil:
			return holdSession(tx, s, *held)
		case store.Full(cause):
			s.Apply(session.Hold, "the disk was full")
			return tx.SaveSession(s)
		}
		return fail(tx, s, cause.Error())
	})
}

// finish leaves a session that was sent more in the meantime at work, so that it gets another process.
func finish(tx *store.Tx, s session.Session, outcome string) error {
	if err := tx.CloseRequests(s.ID); err != nil {
		return err
	}
	s.Apply(session.Proceed, "")
	if pending, err := hasPending(tx, s.ID); pending || err != nil {
		return errors.Join(err, tx.SaveSession(s))
	}
	return complete(tx, s, outcome)
}

func complete(tx *store.Tx, s session.Session, outcome string) error {
	if s.PullState != "" { // it may have ended since the outcome was worked out
		outcome = s.PullState.Outcome(s.PullNumber)
	}
	s.Apply(session.Finish, outcome)
	s.Interruptions, s.ActiveAt = 0, tx.Now
	return errors.Join(tx.SaveSession(s), announce(tx, s, config.NoticeFinished, "“"+s.Title+"” has finished", outcome))
}

func fail(tx *store.Tx, s session.Session, message string) error {
	s.Apply(session.Fail, prompt.Line(message[:min(len(message), 1000)], 200))
	s.ActiveAt = tx.Now
	return errors.Join(
		tx.SaveSession(s),
		tx.CloseRequests(s.ID),
		tx.Say(s.ID, session.MessageError, message),
		announce(tx, s, config.NoticeFailed, "“"+s.Title+"” has failed", s.Detail),
	)
}

// startOver gives a new conversation everything that the user has said, since the agent has no record of the old one.
func startOver(tx *store.Tx, s session.Session) error {
	s.ConversationID, s.Resumable = uuid.NewString(), false
	s.Apply(session.Relaunch, "")
	open, err := tx.OpenMessages(s.ID)
	if err != nil {
		return err
	}
	inputs, err := tx.Inputs(s.ID)
	for _, m := range append(open, inputs...) {
		if m.Pending = m.Kind == session.MessageUser; err == nil {
			err = tx.SaveMessage(&m)
		}
	}
	return errors.Join(err, tx.SaveSession(s), tx.CloseRequests(s.ID),
		tx.Say(s.ID, session.MessageNotice, "The agent has no record of this conversation, so it starts again from the prompt."))
}

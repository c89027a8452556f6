package dispatch

import (
	"cmp"

	"switchboard/backend/config"
	"switchboard/backend/notify"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// Recall takes back the sessions that a trigger has queued and that have never launched. Their
// events wait again.
func Recall(tx *store.Tx, triggerID string) error {
	live, err := tx.LiveSessions()
	if err != nil {
		return err
	}
	for _, s := range live {
		if s.TriggerID != triggerID || s.EventID == "" || !s.Automatic || s.State != session.Queued {
			continue
		}
		withdrawn, err := withdraw(tx, s)
		if withdrawn && err == nil {
			err = tx.MoveEvent(trigger.Event{ID: s.EventID, TriggerID: triggerID, State: trigger.Waiting})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withdraw removes a queued session, unless it has launched or the user has had a hand in it. One that already
// has a worktree is stopped, which leaves that to the clean-up.
func withdraw(tx *store.Tx, s session.Session) (bool, error) {
	untouched, err := tx.Untouched(s.ID)
	if err != nil {
		return false, err
	}
	w, err := tx.Workspace(s.WorkspaceID)
	if err != nil || !untouched {
		return false, err
	}
	if w.Kind == workspace.Worktree && w.BaseSHA != "" {
		s.Apply(session.Stop, "")
		return false, tx.SaveSession(s)
	}
	return true, tx.Withdraw(s)
}

const wasPaused = "the trigger was paused"

// Pause turns a trigger off. What had not started yet is skipped, so that resuming starts nothing old.
func Pause(tx *store.Tx, t trigger.Trigger, reason string) error {
	t.Paused, t.PausedReason = true, reason
	if err := tx.SaveTrigger(t); err != nil {
		return err
	}
	return cmp.Or(Cancel(tx, t.ID), SkipWaiting(tx, t.ID, wasPaused))
}

// PauseAndTell is Pause for a reason that the user did not give, and so has to hear of.
func PauseAndTell(tx *store.Tx, t trigger.Trigger, reason string) error {
	if err := Pause(tx, t, reason); err != nil {
		return err
	}
	return tx.Want("paused/"+t.ID, notify.Notice{Kind: config.NoticeTrouble, Title: t.Name + " is paused", Body: reason})
}

// Cancel ends a trigger's jobs that nobody has taken, and its macro runs that have not begun.
func Cancel(tx *store.Tx, triggerID string) error {
	return cmp.Or(cancelJobs(tx, triggerID), cancelMacroRuns(tx, triggerID))
}

// SkipWaiting skips all of a trigger's events that have not started.
func SkipWaiting(tx *store.Tx, triggerID, reason string) error {
	if err := Recall(tx, triggerID); err != nil {
		return err
	}
	waiting, err := tx.WaitingEvents(triggerID)
	for i := 0; err == nil && i < len(waiting); i++ {
		err = Skip(tx, waiting[i], reason)
	}
	return err
}

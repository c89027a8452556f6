package dispatch

import (
	"switchboard/backend/admission"
	"switchboard/backend/principal"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// Receive stores those of a trigger's events that it does not have yet, claims a slot for each that gets
// one, and returns how many happened after the baseline. seenAt is when the source reported them.
func (d *Dispatcher) Receive(tx *store.Tx, t trigger.Trigger, found []source.Event, seenAt stamp.Time) (fresh int, err error) {
	line, err := d.line(tx, t)
	if err != nil {
		return 0, err
	}
	for _, f := range found {
		known, err := tx.HasEvent(t.ID, f.Key)
		if err != nil {
			return 0, err
		}
		if known {
			continue
		}
		e, err := d.arrive(tx, t, line, trigger.Event{
			ID: store.NewID(), TriggerID: t.ID, Key: f.Key, Subject: f.Subject, Kind: t.Filter.Kind,
			Title: f.Title, Label: f.Label, URL: f.URL, Found: f, At: stamp.Of(f.At), SeenAt: seenAt,
		})
		if err != nil {
			return 0, err
		}
		if e.State != trigger.Seen {
			fresh++
		}
	}
	return fresh, nil
}

func (d *Dispatcher) arrive(tx *store.Tx, t trigger.Trigger, line *admission.Line, e trigger.Event) (trigger.Event, error) {
	taken, err := Busy(tx.Queries, e)
	if err == nil && !taken && e.Kind.Exclusive() {
		taken, err = tx.SubjectWaits(e.Subject, t.ID)
	}
	if err != nil {
		return e, err
	}
	e, replaced := line.Arrive(e, taken, tx.Now)
	for _, old := range replaced {
		if err := tx.MoveEvent(old); err != nil {
			return e, err
		}
	}
	switch err := tx.AddEvent(e); {
	case err != nil:
		return e, err
	case e.State == trigger.Queued:
		return d.ClaimEvent(tx, t, e, principal.Trigger)
	case e.State == trigger.Waiting && !e.ByHand:
		return e, pickUp(tx, t, e, false)
	}
	return e, nil
}

// Busy reports whether an event's subject already has the one unfinished session that it may have.
func Busy(q store.Queries, e trigger.Event) (bool, error) {
	if !e.Kind.Exclusive() {
		return false, nil
	}
	return q.SubjectBusy(e.Subject)
}

// line reads a trigger's line and gives its free slots to the events that wait.
func (d *Dispatcher) line(tx *store.Tx, t trigger.Trigger) (*admission.Line, error) {
	p, err := tx.Project(t.ProjectID)
	if err != nil {
		return nil, err
	}
	line := &admission.Line{AtOnce: t.AtOnce, MayWait: t.MayWait, Busy: t.Busy, Baseline: t.BaselineAt}
	if t.Runs == nil && t.Choices.Resolve(p.Resolve().Defaults).Workspace == workspace.Folder {
		line.AtOnce = 1
	}
	if line.Waiting, err = tx.WaitingEvents(t.ID); err != nil {
		return nil, err
	}
	for next, ok := line.Next(); ok; next, ok = line.Next() {
		e, err := tx.Event(next.ID)
		if err != nil {
			return nil, err
		}
		busy, err := Busy(tx.Queries, e)
		switch {
		case err != nil:
		case busy:
			line.Busy--
			err = Skip(tx, e, admission.Taken)
		default:
			_, err = d.ClaimEvent(tx, t, e, principal.Trigger)
		}
		if err != nil {
			return nil, err
		}
	}
	return line, nil
}

// Skip gives up on an event, which then offers Start anyway.
func Skip(tx *store.Tx, e trigger.Event, reason string) error {
	return tx.MoveEvent(trigger.Event{ID: e.ID, TriggerID: e.TriggerID, State: trigger.Skipped, Reason: reason})
}

// ClaimEvent makes an event's queued session with the trigger's settings as they are now.
func (d *Dispatcher) ClaimEvent(tx *store.Tx, t trigger.Trigger, e trigger.Event, who principal.Principal) (trigger.Event, error) {
	if err := pickUp(tx, t, e, who == principal.User && e.State != trigger.Waiting); err != nil {
		return e, err
	}
	id, err := d.Claim(tx, Order{
		Start: session.Start{Principal: who, ProjectID: t.ProjectID, TriggerID: t.ID, EventID: e.ID, Frozen: session.Frozen{
			Choices: t.Choices, TriggerName: t.Name, Filter: t.Filter, TrustAuthor: who == principal.User && e.Found.Distrust != "",
		}},
		Title:      e.Found.SessionTitle,
		BranchHint: e.Found.BranchHint,
		Base:       e.Found.Base,
		Runs:       t.Runs,
		Prompt:     prompt.Fill(t.Prompt, e.Found.Fields),
	})
	if err != nil {
		return e, err
	}
	e.State, e.Reason, e.ByHand, e.SessionID = trigger.Queued, "", false, id
	return e, tx.MoveEvent(e)
}

// Recall takes back the sessions that a trigger has queued and that have never launched. Their
// events wait again.
func Recall(tx *store.Tx, triggerID string) error {
	live, err := tx.LiveSessions()
	if err != nil {
		return err
	}
	for _, s := range live {
		if s.TriggerID != triggerID || !s.Automatic || s.State != session.Queued {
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

// Pause turns a trigger off. What had not started yet is skipped, so that resuming starts nothing old.
func Pause(tx *store.Tx, t trigger.Trigger, reason string) error {
	t.Paused, t.PausedReason = true, reason
	if err := tx.SaveTrigger(t); err != nil {
		return err
	}
	return SkipWaiting(tx, t.ID, "the trigger was paused")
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

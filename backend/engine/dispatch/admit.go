package dispatch

import (
	"switchboard/backend/admission"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// admit puts a queued session to the gate and stores the verdict.
func admit(tx *store.Tx, gate *admission.Gate, c admission.Candidate) (verdict admission.Verdict, err error) {
	s := c.Session
	start, err := tx.Start(s.StartID)
	if err != nil {
		return verdict, err
	}
	p, err := tx.Project(s.ProjectID)
	if err != nil {
		return verdict, err
	}
	var round bool
	if s.FollowUps > 0 {
		if round, err = tx.RoundQueued(s.ID); err != nil {
			return verdict, err
		}
	}
	c.Host, c.First = p.Host, start.AdmittedAt == 0 || round
	if s.Automatic && c.First {
		if c.DayUSD, c.SpentUSD, err = tx.DayBudget(s.TriggerID, tx.Now.Add(-day)); err != nil {
			return verdict, err
		}
	}
	verdict = gate.Admit(c)
	state := trigger.Queued
	switch verdict.Reason {
	case "":
		s.Apply(session.Admit, "")
		state, start.AdmittedAt = trigger.Started, tx.Now
	case s.Detail:
		return verdict, nil
	default:
		s.Detail = verdict.Reason
	}
	if round && verdict.Reason == "" {
		if err := tx.AdmitRound(s.ID); err != nil {
			return verdict, err
		}
	}
	if err := tx.SaveSession(s); err != nil || !c.First || round {
		return verdict, err
	}
	if err := tx.SaveStart(start); err != nil || s.EventID == "" {
		return verdict, err
	}
	return verdict, tx.MoveEvent(trigger.Event{ID: s.EventID, TriggerID: s.TriggerID, SessionID: s.ID, State: state, Reason: verdict.Reason})
}

package dispatch

import (
	"switchboard/backend/admission"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// admit puts a queued session to the gate and stores the verdict.
func admit(tx *store.Tx, gate *admission.Gate, c admission.Candidate, place store.QueuePlace) (verdict admission.Verdict, err error) {
	s := c.Session
	c.Host, c.First, c.DayUSD = place.Host, !place.Admitted || place.Round, place.DayUSD
	if s.Automatic && c.First && c.DayUSD > 0 {
		if c.SpentUSD, err = tx.TriggerCostSince(s.TriggerID, tx.Now.Add(-day)); err != nil {
			return verdict, err
		}
	}
	verdict = gate.Admit(c)
	state := trigger.Queued
	switch verdict.Reason {
	case "":
		s.Apply(session.Admit, "")
		state = trigger.Started
	case s.Detail:
		return verdict, nil
	default:
		s.Detail = verdict.Reason
	}
	if place.Round && verdict.Reason == "" {
		if err := tx.AdmitRound(s.ID); err != nil {
			return verdict, err
		}
	}
	if err := tx.SaveSession(s); err != nil || !c.First || place.Round {
		return verdict, err
	}
	if verdict.Reason == "" {
		err = tx.AdmitStart(s.StartID)
	}
	if err != nil || s.EventID == "" {
		return verdict, err
	}
	return verdict, tx.MoveEvent(trigger.Event{ID: s.EventID, TriggerID: s.TriggerID, SessionID: s.ID, State: state, Reason: verdict.Reason})
}

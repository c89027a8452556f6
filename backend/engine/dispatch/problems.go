package dispatch

import (
	"switchboard/backend/admission"
	"switchboard/backend/config"
	"switchboard/backend/notify"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// attach gives a failure the session that is already on the same problem, if the trigger wants that and there is one.
func attach(tx *store.Tx, t trigger.Trigger, e *trigger.Event) error {
	if !t.OneProblem {
		return nil
	}
	events, err := tx.OpenFailures(t.ID, tx.Now.Add(-admission.Review))
	open := make([]admission.Failure, len(events))
	for i, each := range events {
		open[i] = admission.Failure{Event: each.Found, SessionID: each.SessionID}
	}
	e.SessionID = admission.SameProblem(open, e.Found)
	e.Attached = e.SessionID != ""
	return err
}

// Passed tells each of a trigger's sessions whose failures have all passed. how says how one has, or nothing.
func Passed(tx *store.Tx, triggerID string, how func(source.Event) string) error {
	open, err := tx.OpenFailures(triggerID, tx.Now.Add(-admission.Review))
	if err != nil {
		return err
	}
	for _, e := range open {
		reason := how(e.Found)
		if reason == "" {
			continue
		}
		last, err := tx.Pass(e, reason)
		// One that has not launched finds out for itself, and is skipped.
		if err == nil && last && e.SessionState != session.Queued && e.SessionState != session.Starting {
			err = tellPassed(tx, e.SessionID, reason)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func tellPassed(tx *store.Tx, sessionID, reason string) error {
	s, err := tx.EditSession(sessionID, func(s *session.Session) { s.Passed = reason })
	if err != nil {
		return err
	}
	if err := tx.Say(s.ID, session.MessageNotice, "The failure is gone: "+reason+"."); err != nil || !s.State.Live() {
		return err
	}
	return tx.Want("passed/"+s.ID, notify.Notice{Kind: config.NoticeFinished, Session: s.ID, Title: "“" + s.Title + "” may no longer be needed", Body: "The failure is gone: " + reason + ". Open the session to stop it."})
}

package dispatch

import (
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/macro"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// claimMacroRun stores the run of a start that has just been saved.
func claimMacroRun(tx *store.Tx, t trigger.Trigger, e trigger.Event, start session.Start) error {
	return AddMacroRun(tx, t, start, e.ID, macro.Plan{Steps: t.Steps, ProjectID: t.ProjectID, Filter: t.Filter, Event: e.Found, TrustAuthor: start.Frozen.TrustAuthor})
}

// AddMacroRun queues a run under the id of a start that has been saved. It refuses a macro with a command that is
// not approved, so that none runs by half.
func AddMacroRun(tx *store.Tx, t trigger.Trigger, start session.Start, eventID string, plan macro.Plan) error {
	if macro.Unapproved(plan.Steps) {
		return fault.New(fault.NeedsUser, "The macro has a command that you have not approved. Review it on its card, or run `switchboard macro approve %s`.", t.ID)
	}
	run := macro.NewRun(start.ID, t.ID, t.Name, plan, tx.Now)
	run.EventID, run.Automatic = eventID, start.Principal == principal.Trigger
	tx.Touch(feed.Events, t.ID)
	return tx.AddMacroRun(run)
}

// cancelMacroRuns takes back the automatic runs that are still queued.
func cancelMacroRuns(tx *store.Tx, triggerID string) error {
	live, err := tx.LiveMacroRuns()
	for _, run := range live {
		if err == nil && run.TriggerID == triggerID && run.Automatic && run.State == macro.Queued {
			err = SkipMacroRun(tx, run, "the macro was paused or deleted")
		}
	}
	return err
}

// SkipMacroRun takes back an event's run that has done nothing. The event then offers Start anyway.
func SkipMacroRun(tx *store.Tx, run macro.MacroRun, reason string) error {
	if err := tx.WithdrawMacroRun(run.ID); err != nil {
		return err
	}
	return Skip(tx, trigger.Event{ID: run.EventID, TriggerID: run.TriggerID}, reason)
}

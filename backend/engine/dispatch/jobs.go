package dispatch

import (
	"switchboard/backend/job"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

func newJob(tx *store.Tx, id string, t trigger.Trigger, e trigger.Event) job.Job {
	return job.Job{ID: id, EventID: e.ID, TriggerID: t.ID, ProjectID: t.ProjectID, State: job.Waiting, SessionLabel: t.Job.SessionLabel, CreatedAt: tx.Now}
}

// claimJob stores the waiting job of a start that has just been saved.
func claimJob(tx *store.Tx, t trigger.Trigger, e trigger.Event, start session.Start) error {
	j := newJob(tx, start.ID, t, e)
	j.Instruction = prompt.Fill(t.Prompt, e.Found.Fields)
	return tx.AddJob(j)
}

// skipJob lists a new event that was skipped among the jobs, with its reason.
func skipJob(tx *store.Tx, t trigger.Trigger, e trigger.Event) error {
	j := newJob(tx, store.NewID(), t, e)
	j.Apply(job.Skip, e.Reason, tx.Now)
	return tx.AddJob(j)
}

// jobCap says which cap keeps the trigger from making another job now, or nothing.
func jobCap(tx *store.Tx, t trigger.Trigger) (string, error) {
	hour, day, err := tx.JobsMade(t.ID, t.ProjectID)
	return job.Capped(hour, day), err
}

// cancelJobs cancels the waiting jobs of a trigger that is off. Those of one that is deleted while it is on
// are out of sight and reach with it, and wait again after Undo.
func cancelJobs(tx *store.Tx, triggerID string) error {
	waiting, err := tx.JobsWaitingInVain(triggerID)
	for i := 0; err == nil && i < len(waiting); i++ {
		waiting[i].Apply(job.Cancel, "the trigger was turned off", tx.Now)
		err = tx.MoveJob(waiting[i])
	}
	return err
}

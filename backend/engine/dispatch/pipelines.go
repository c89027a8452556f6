package dispatch

import (
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// Fitting returns the pipeline that a start names, or an Invalid fault that says why it cannot run in the project.
func Fitting(q store.Queries, in project.Project, start pipeline.Start) (pipeline.Pipeline, error) {
	p, err := q.Pipeline(start.Pipeline)
	if fault.Is(err, fault.NotFound) {
		return p, fault.Field("pipeline", "The pipeline %q does not exist, or has been deleted. Pick another; `switchboard pipeline list` shows them.", start.Pipeline)
	}
	if err != nil {
		return p, err
	}
	return p, p.Fits(in)
}

// PauseUnfit pauses each trigger whose pipeline is gone or no longer fits its project.
func PauseUnfit(tx *store.Tx) error {
	triggers, err := tx.AllTriggers()
	if err != nil {
		return err
	}
	for _, t := range triggers {
		if t.Runs == nil || t.Paused {
			continue
		}
		in, err := tx.Project(t.ProjectID)
		if err != nil {
			return err
		}
		p, err := Fitting(tx.Queries, in, *t.Runs)
		if fault.Is(err, fault.Invalid) {
			reason := err.Error()
			if p.ID == "" {
				reason = "Its pipeline was deleted. Pick another, then resume."
			}
			err = PauseAndTell(tx, t, reason)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// beginRun makes a new session a run. Its first message is the task, which reaches agents only through the steps' prompts.
func beginRun(tx *store.Tx, in project.Project, sessionID string, order Order) error {
	p, err := Fitting(tx.Queries, in, *order.Runs)
	if err != nil {
		return err
	}
	run := pipeline.NewRun(p.Definition, order.Runs.Leave)
	run.SessionID = sessionID
	if _, err := tx.SaveRun(run); err != nil {
		return err
	}
	return tx.SaveMessage(&session.Message{SessionID: sessionID, Kind: session.MessageUser, Text: order.Prompt, Extra: session.Extra{Images: order.Images, Context: order.Context}})
}

package engine

import (
	"context"
	"errors"
	"slices"

	"switchboard/backend/agent"
	"switchboard/backend/engine/runner"
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// RunRow is a session that is a pipeline's run. Every operation on sessions takes its id.
type RunRow struct {
	session.Session
	Steps []session.StepProgress `json:"steps"`
}

// RunDetail is a run with its timeline.
type RunDetail struct {
	RunRow
	// Pipeline is as it was when the run began.
	Pipeline pipeline.Definition `json:"pipeline"`
	pipeline.Leave
	// Passes has every turn that a step has had, oldest first.
	Passes   []pipeline.Pass   `json:"passes"`
	Requests []session.Request `json:"requests"`
}

// ListRuns asks for one project's runs, or all.
type ListRuns struct {
	Project string `json:"project,omitzero"`
	store.Page
}

// Runs lists runs.
func (e *Engine) Runs(_ context.Context, in ListRuns) (list store.List[RunRow], err error) {
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return list, err
	}
	found, err := e.store.Sessions(store.SessionFilter{ProjectID: projectID, Runs: true}, in.Page)
	for _, s := range found.Items {
		list.Items = append(list.Items, RunRow{s, s.Progress.Steps})
	}
	list.More = found.More
	return list, err
}

func runOf(q store.Queries, ref string) (session.Session, pipeline.Run, error) {
	s, err := q.Session(ref)
	if err == nil && s.Progress == nil {
		err = fault.New(fault.NotFound, "“%s” is a plain session, not a pipeline's run. `switchboard run list` shows the runs.", s.Title)
	}
	if err != nil {
		return s, pipeline.Run{}, err
	}
	run, err := q.Run(s.ID)
	return s, run, err
}

// Run returns one run.
func (e *Engine) Run(_ context.Context, in Ref) (RunDetail, error) {
	return store.Read(e.store, func(q store.Queries) (RunDetail, error) {
		s, run, err := runOf(q, in.ID)
		if err != nil {
			return RunDetail{}, err
		}
		requests, err := q.WaitingRequests(s.ID)
		return RunDetail{RunRow{s, s.Progress.Steps}, run.Pipeline, run.Leave, run.Passes, requests}, err
	})
}

// ContinueRun lets a run go on from where it waits, was stopped or failed. A tool's permission and a question
// need their own answers.
func (e *Engine) ContinueRun(ctx context.Context, in Ref) (RunDetail, error) {
	run, err := e.Run(ctx, in)
	switch {
	case err != nil:
	case len(run.Requests) == 0:
		_, err = e.RetrySession(ctx, Ref{run.ID})
	case slices.Contains([]agent.AskKind{agent.AskPermission, agent.AskQuestion}, run.Requests[0].Ask.Kind):
		err = fault.New(fault.Conflict, "The agent wants to %s. See it with `switchboard session show %[2]s`, and answer with `session allow`, `deny` or `answer`.", run.Detail, run.ID)
	default:
		_, err = e.Answer(ctx, Answer{Session: run.ID, Request: run.Requests[0].ID, Decision: agent.Decision{Allow: true}})
	}
	if err != nil {
		return run, err
	}
	return e.Run(ctx, Ref{run.ID})
}

// RetryStep names a step that the run has reached. It is the current one when empty.
type RetryStep struct {
	ID   string `json:"id"`
	Step string `json:"step,omitzero"`
}

// RetryStep starts a step afresh. The steps after it follow again.
func (e *Engine) RetryStep(ctx context.Context, in RetryStep) (RunDetail, error) {
	return e.redirect(ctx, in.ID, func(tx *store.Tx, run *pipeline.Run) error {
		step := run.Pass().Step
		if in.Step != "" {
			step = run.Pipeline.Index(in.Step)
		}
		if step < 0 || step > run.Pass().Step {
			return fault.Field("step", "The run has not reached a step %q. `switchboard run show` lists its steps.", in.Step)
		}
		s, err := tx.Session(run.SessionID)
		if err != nil {
			return err
		}
		run.GoTo(step, "", nil, tx.Now)
		return e.permit(ctx, tx.Queries, s, s.Choices)
	})
}

// SkipStep passes over the current step.
func (e *Engine) SkipStep(ctx context.Context, in Ref) (RunDetail, error) {
	return e.redirect(ctx, in.ID, func(tx *store.Tx, run *pipeline.Run) error {
		if run.Done() {
			return fault.New(fault.Conflict, "The run has no step left to skip.")
		}
		name := run.Step().Name
		run.Skip(tx.Now)
		return tx.Say(run.SessionID, session.MessageNotice, "You skipped "+name+".")
	})
}

func (e *Engine) redirect(ctx context.Context, ref string, move func(*store.Tx, *pipeline.Run) error) (RunDetail, error) {
	s, err := e.revive(ref, func(tx *store.Tx, s session.Session) error {
		if _, _, err := runOf(tx.Queries, s.ID); err != nil {
			return err
		}
		return runner.Redirect(tx, s.ID, func(run *pipeline.Run) error { return move(tx, run) })
	})
	if err != nil {
		return RunDetail{}, err
	}
	return e.Run(ctx, Ref{s.ID})
}

// sendToRun makes sure that the user's words reach a step that can act on them, now or later.
func sendToRun(tx *store.Tx, sessionID, text string, images []agent.Image) error {
	run, err := tx.Run(sessionID)
	switch {
	case err != nil:
		return err
	case run.Talking() && (run.Step().Review == nil || run.WorkStep() < 0):
		return errors.Join(runner.Note(tx, sessionID, text), tx.Prompt(sessionID, text, images))
	case len(images) > 0:
		return fault.Field("images", "Only a step that is at work takes images. Send the text alone, or wait for one.")
	case run.Open() && run.WorkStep() < 0:
		return errors.Join(runner.Note(tx, sessionID, text), tx.Say(sessionID, session.MessageAnswer, text))
	}
	return runner.Amend(tx, sessionID, text)
}

// atAgent reports whether a message to a session would reach an agent as things stand.
func atAgent(q store.Queries, s session.Session) (bool, error) {
	if s.Progress == nil {
		return true, nil
	}
	run, err := q.Run(s.ID)
	return err == nil && run.Talking(), err
}

// retryRun gives a step that has failed a new pass. One that was cut short goes on as it is.
func retryRun(tx *store.Tx, sessionID string) error {
	return runner.Redirect(tx, sessionID, func(run *pipeline.Run) error {
		if run.Pass().State == pipeline.Faulted {
			run.GoTo(run.Pass().Step, "", nil, tx.Now)
		}
		run.Pass().Starts = 0
		return tx.Say(sessionID, session.MessageNotice, "Trying again.")
	})
}

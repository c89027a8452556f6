package engine

import (
	"cmp"
	"context"
	"fmt"

	"switchboard/backend/admission"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/job"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// JobAction is what an agent does with a job.
type JobAction string

// The actions.
const (
	TakeJob   JobAction = "take"
	JobDone   JobAction = "done"
	JobFailed JobAction = "failed"
)

// Values lists every action.
func (JobAction) Values() []JobAction { return []JobAction{TakeJob, JobDone, JobFailed} }

// UpdateJob takes a job, or reports on it.
type UpdateJob struct {
	ID           string    `json:"id" jsonschema:"The job's id."`
	Action       JobAction `json:"action" jsonschema:"take before the work, which returns the instruction; done or failed after it."`
	SessionLabel string    `json:"sessionLabel,omitzero" jsonschema:"With take: this session's label, if the user has given it one."`
	Result       string    `json:"result,omitzero" jsonschema:"With done or failed: what was done or went wrong, in plain text of up to 4000 characters."`
}

// JobUpdate is a job's new state. The fields after State come with taking.
type JobUpdate struct {
	ID    string    `json:"id"`
	State job.State `json:"state"`
	// Folder is the project's, and Repo its name on GitHub.
	Folder string `json:"folder,omitzero"`
	Repo   string `json:"repo,omitzero"`
	// Instruction is the user's, followed by the event's text inside a fence.
	Instruction string `json:"instruction,omitzero"`
}

// UpdateJob takes a job, or reports on it.
func (e *Engine) UpdateJob(ctx context.Context, in UpdateJob) (JobUpdate, error) {
	switch in.Action {
	case TakeJob:
		return e.takeJob(ctx, in)
	case JobDone:
		return e.reportJob(ctx, in, job.Finish)
	case JobFailed:
		return e.reportJob(ctx, in, job.Fail)
	}
	return JobUpdate{}, fault.Field("action", "There is no action %q. Use take, done or failed.", prompt.Line(string(in.Action), 40))
}

// jobFacts are the records around a job that is about to be worked on.
type jobFacts struct {
	start   session.Start
	event   trigger.Event
	project project.Project
}

// factsOf refuses a job to which the change would not apply, before GitHub is asked for anything.
func (e *Engine) factsOf(j job.Job, change job.Change, advice string) (f jobFacts, err error) {
	if j.Apply(job.Expire, "", e.now()); !j.Apply(change, "", e.now()) {
		return f, jobRefusal(j, advice)
	}
	if f.start, err = e.store.Start(j.ID); err != nil {
		return f, err
	}
	if f.event, err = e.store.Event(j.EventID); err != nil {
		return f, err
	}
	f.project, err = e.store.Project(j.ProjectID)
	return f, err
}

func (f jobFacts) about() source.About {
	repo := trigger.RepoOf(f.project.Source(), f.event.Found)
	return source.About{Repo: repo, Filter: f.start.Frozen.Filter, Event: f.event.Found, TrustAuthor: f.start.Frozen.TrustAuthor}
}

const leaveJob = "Leave it alone."

// takeJob asks the source first and decides last, in one write, so that one of any number of takers wins and
// a failure to ask leaves the job waiting.
func (e *Engine) takeJob(ctx context.Context, in UpdateJob) (out JobUpdate, err error) {
	j, err := shownJob(e.store.Queries, in.ID)
	if err != nil {
		return out, err
	}
	f, err := e.factsOf(j, job.Take, leaveJob)
	if err != nil {
		return out, err
	}
	if !j.For(in.SessionLabel) {
		return out, fault.New(fault.Conflict, "The job %s is for a session with the label %q. If this is that session, give its label; if not, leave the job alone.", j.ID, j.SessionLabel)
	}
	from, ctx := e.sources[f.event.Kind], github.Urgent(ctx)
	var lapsed string
	if f.start.Principal == principal.Trigger {
		if lapsed, err = from.Recheck(ctx, f.about()); err != nil {
			return out, err
		}
	}
	change, text := job.Skip, source.Context{}
	if lapsed == "" {
		change = job.Take
		if text, err = from.Context(ctx, f.about()); err != nil {
			return out, err
		}
	}
	err = e.store.Write(func(tx *store.Tx) (err error) {
		if j, err = shownJob(tx.Queries, j.ID); err != nil {
			return err
		}
		if j.Apply(job.Expire, "", tx.Now); !j.Apply(change, lapsed, tx.Now) {
			return jobRefusal(j, leaveJob)
		}
		if change == job.Take {
			j.TakenBy = principal.From(ctx)
		}
		return tx.MoveJob(j)
	})
	switch {
	case err != nil:
		return out, err
	case lapsed != "":
		return out, jobRefusal(j, leaveJob)
	}
	instruction := j.Instruction
	if pull := f.event.Found.ForkPull; pull != 0 {
		instruction += fmt.Sprintf("\n\nPull request #%d comes from a fork, so its code is a stranger's. Ask the user before you check it out or run any of it.", pull)
	}
	return JobUpdate{ID: j.ID, State: j.State, Folder: f.project.Path, Repo: f.about().Repo.Name, Instruction: prompt.WithContext(instruction, &text)}, nil
}

func (e *Engine) reportJob(ctx context.Context, in UpdateJob, change job.Change) (out JobUpdate, err error) {
	if err := job.CheckResult(in.Result); err != nil {
		return out, err
	}
	j, err := write(e, func(tx *store.Tx) (job.Job, error) {
		j, err := tx.Job(in.ID)
		switch {
		case err != nil:
			return j, err
		case j.State == job.Waiting:
			return j, jobRefusal(j, "Take it first.")
		case j.State == job.Taken && j.SessionID != "":
			return j, fault.New(fault.Conflict, "The job %s runs in Switchboard's session %s, and ends when that does.", j.ID, j.SessionID)
		case !j.Apply(change, "", tx.Now):
			return j, jobRefusal(j, "Stop working on it.")
		case j.TakenBy != principal.From(ctx) && !op.May(ctx, op.Manage):
			return j, fault.New(fault.Forbidden, "Someone else took the job %s. Only they and the user can report on it.", j.ID)
		}
		j.Result = job.PlainResult(in.Result)
		return j, tx.MoveJob(j)
	})
	return JobUpdate{ID: j.ID, State: j.State}, err
}

// RunJob is Run here: it starts a job that waits or has expired as a session. A person asks, so its reason is not checked again.
func (e *Engine) RunJob(ctx context.Context, in Ref) (job.Job, error) {
	const advice = "Only one that waits or has expired can run here."
	j, err := shownJob(e.store.Queries, in.ID)
	if err != nil {
		return j, err
	}
	f, err := e.factsOf(j, job.RunHere, advice)
	if err != nil {
		return j, err
	}
	text, err := e.sources[f.event.Kind].Context(github.Urgent(ctx), f.about())
	if err != nil {
		return j, err
	}
	found := f.event.Found
	order := dispatch.Order{
		Start: session.Start{Principal: principal.From(ctx), ProjectID: j.ProjectID, TriggerID: j.TriggerID, ParentID: j.ID, Frozen: f.start.Frozen},
		Title: found.SessionTitle, BranchHint: found.BranchHint, Base: found.Base, ForkPull: found.ForkPull, Prompt: j.Instruction,
	}
	if text.Summary != "" {
		order.Context = &text
	}
	return write(e, func(tx *store.Tx) (job.Job, error) {
		j, err := shownJob(tx.Queries, j.ID)
		if err != nil {
			return j, err
		}
		if !j.Apply(job.RunHere, "", tx.Now) {
			return j, jobRefusal(j, advice)
		}
		// The zero trigger starts sessions, and so is bound by the rule of one for each card.
		if err := refuseBusy(tx.Queries, trigger.Trigger{}, f.event); err != nil {
			return j, err
		}
		if j.SessionID, err = e.dispatch.Claim(tx, order); err != nil {
			return j, err
		}
		j.TakenBy, f.event.SessionID = order.Start.Principal, j.SessionID
		if err := cmp.Or(tx.MoveJob(j), tx.MoveEvent(f.event)); err != nil {
			return j, err
		}
		_, err = e.dispatch.Admit(tx, j.SessionID, admission.Asked)
		return j, err
	})
}

package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"switchboard/backend/admission"
	"switchboard/backend/backtest"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/pace"
	"switchboard/backend/pipeline"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// requestsPerStep is few, since a backtest is cancelled by not asking for its next step.
const requestsPerStep = 3

var errStepOver = errors.New("the step has had its requests")

// Tested names what to play against history: a saved trigger, a draft of one, or a draft in a project.
type Tested struct {
	ID      string         `json:"id,omitzero"`
	Project string         `json:"project,omitzero"`
	Draft   *trigger.Draft `json:"draft,omitzero"`
	// Days is 30 if it is zero.
	Days int `json:"days,omitzero"`
}

// AskBacktest asks for a backtest, whole or in steps.
type AskBacktest struct {
	Tested
	// Step counts from 1. An answer that has Reading calls for the next. Zero asks for the whole at once.
	Step int `json:"step,omitzero"`
}

// rehearsal is a Tested as it was found and checked.
type rehearsal struct {
	id      string
	draft   trigger.Draft
	project project.Project
	since   time.Time
}

func (e *Engine) tested(in Tested) (s rehearsal, err error) {
	days := cmp.Or(in.Days, 30)
	if days < 1 || days > mostDays {
		return s, fault.Field("days", "A backtest cannot go back %d days. Use a number from 1 to %d.", days, mostDays)
	}
	s.since = e.clock.Now().Add(-time.Duration(days) * day)
	var t trigger.Trigger
	switch {
	case in.ID != "":
		if t, err = e.store.Trigger(in.ID); err == nil {
			s.id = t.ID
			s.project, err = e.store.ProjectOf(t)
		}
	case in.Draft == nil:
		err = fault.New(fault.Invalid, "Say what to test: a trigger, or a draft.")
	case in.Project != "":
		s.project, err = e.store.Project(in.Project)
	}
	if s.draft = t.Draft; err == nil && in.Draft != nil {
		s.draft, err = cleanDraft(e.store.Queries, s.project, *in.Draft)
	}
	if err == nil && s.draft.Filter.Kind.OnGitHub() {
		err = e.canFire(s.project, s.draft.Filter)
	}
	return s, err
}

// lookBack lets read at a rehearsal's history. With a step it may end in errStepOver.
func (e *Engine) lookBack(ctx context.Context, s rehearsal, step int, read func(source.Retrospect) error) (err error) {
	back := e.watcher.Retrospect(s.project.Source(), s.id, s.draft, s.since)
	if !s.draft.Filter.Kind.OnGitHub() {
		return read(back)
	}
	client, asked := e.github.Client(s.project.Host), 0
	back.Visit, err = client.Visit(ctx, s.project.Repo, func() error {
		if asked++; step > 0 && asked > requestsPerStep {
			return errStepOver
		}
		if !pace.Spare(client.Budget()) {
			return fault.New(fault.RateLimited, "Few of this hour's requests to GitHub are left, and your triggers need them. Try again later.")
		}
		return nil
	})
	if err != nil {
		return err
	}
	defer back.Visit.Leave()
	back.Visit.Resumed = step > 1
	return read(back)
}

func (e *Engine) past(ctx context.Context, back source.Retrospect) (source.Past, error) {
	kind := back.Watch().Filter.Kind
	if historian, ok := e.sources[kind].(source.Historian); ok {
		return historian.Past(ctx, back)
	}
	if kind == source.KindHand {
		return source.Past{}, fault.New(fault.Invalid, "A macro that is run by hand has no history to test it on. Use Test run.")
	}
	return source.Past{}, fault.New(fault.Invalid, "An MCP resource has no history to test this on: a server says only what it holds now. Turn the trigger on, and watch its events.")
}

// Backtest says what a trigger would have done. It writes and starts nothing.
func (e *Engine) Backtest(ctx context.Context, in AskBacktest) (report backtest.Backtest, err error) {
	if in.Draft != nil { // what the agent is told decides nothing, and may not be written yet
		in.Draft.Prompt = cmp.Or(in.Draft.Prompt, "Unwritten.")
	}
	s, err := e.tested(in.Tested)
	if err != nil {
		return report, err
	}
	setup := backtest.Setup{Draft: s.draft, Slots: dispatch.Slots(s.draft, s.project)}
	if setup.Settings, err = e.store.Settings(); err != nil {
		return report, err
	}
	kind := session.StartsSession
	if s.draft.Runs != nil {
		kind = session.StartsPipeline
	}
	usual, err := e.store.Usual(kind)
	if err != nil {
		return report, err
	}
	err = e.lookBack(ctx, s, in.Step, func(back source.Retrospect) error {
		past, err := e.past(ctx, back)
		if errors.Is(err, errStepOver) {
			report.Reading = &backtest.Headway{Entries: back.Visit.Read}
			if reached := back.Visit.Reached; !reached.IsZero() {
				report.Reading.Percent = max(0, min(99, int(100*back.Now.Sub(reached).Seconds()/back.Now.Sub(s.since).Seconds())))
			}
			return nil
		}
		if err == nil {
			report = backtest.Run(setup, usual, past, back.Now)
		}
		return err
	})
	return report, err
}

// PastEvent names one event of a backtest by its key.
type PastEvent struct {
	Tested
	Key string `json:"key"`
}

// Briefed is what an agent would be given for an event.
type Briefed struct {
	Text string `json:"text"`
	// Distrust is why the event would start nothing by itself. Text is then what starting it anyway gives.
	Distrust string `json:"distrust,omitzero"`
}

// trialOrder is the start by hand of a past event. It belongs to no trigger, which keeps from it the state
// labels, the assigning and the follow-up, and it is given no leave to push.
func (e *Engine) trialOrder(ctx context.Context, in PastEvent) (s rehearsal, found source.Event, order dispatch.Order, err error) {
	if s, err = e.tested(in.Tested); err != nil {
		return s, found, order, err
	}
	if s.draft.Starts() == session.StartsMacro {
		return s, found, order, fault.New(fault.Invalid, "A macro has no prompt to give an agent. Use Test run to see what its steps would do.")
	}
	// The oldest events of a backtest must still be found while the user reads it.
	s.since = s.since.Add(-time.Hour)
	err = e.lookBack(ctx, s, 0, func(back source.Retrospect) error {
		back.Key = in.Key
		past, err := e.past(ctx, back)
		if at := slices.IndexFunc(past.Events, func(each source.Event) bool { return each.Key == in.Key }); at >= 0 {
			found = past.Events[at]
			return err
		}
		return cmp.Or[error](err, fault.New(fault.NotFound, "The backtest has no such event. Run it again, and pick one of its events."))
	})
	if err != nil {
		return s, found, order, err
	}
	about := source.About{Repo: trigger.RepoOf(s.project.Source(), found), Filter: s.draft.Filter, Event: found, TrustAuthor: found.Distrust != ""}
	text, err := e.sources[s.draft.Filter.Kind].Context(github.Urgent(ctx), about)
	order = dispatch.OrderFor(s.draft, found, session.Start{
		Principal: principal.User, ProjectID: s.project.ID, Frozen: session.Frozen{Choices: s.draft.Choices},
	})
	if text.Summary != "" {
		order.Context = &text
	}
	if order.Title = "Trial: " + cmp.Or(order.Title, found.Title); order.Runs != nil {
		order.Runs = &pipeline.Start{Pipeline: order.Runs.Pipeline}
	}
	return s, found, order, err
}

// PreviewEvent returns the text that an agent would get for a past event.
func (e *Engine) PreviewEvent(ctx context.Context, in PastEvent) (Briefed, error) {
	_, found, order, err := e.trialOrder(ctx, in)
	return Briefed{Text: prompt.WithContext(order.Prompt, order.Context), Distrust: found.Distrust}, err
}

// StartTrial names a past event to start. Force is Start anyway.
type StartTrial struct {
	PastEvent
	Force bool `json:"force,omitzero"`
}

// StartTrial starts a session for a past event.
func (e *Engine) StartTrial(ctx context.Context, in StartTrial) (session.Session, error) {
	s, found, order, err := e.trialOrder(ctx, in.PastEvent)
	if err != nil {
		return session.Session{}, err
	}
	if found.Distrust != "" && !in.Force {
		return session.Session{}, fault.New(fault.Confirm, "%s would be skipped: %s. A trial gives the agent that text.", found.Label, found.Distrust)
	}
	return write(e, func(tx *store.Tx) (none session.Session, err error) {
		if err := refuseBusy(tx.Queries, trigger.Trigger{}, trigger.Event{Kind: s.draft.Filter.Kind, Subject: found.Subject, Label: found.Label}); err != nil {
			return none, err
		}
		id, err := e.dispatch.Claim(tx, order)
		if err != nil {
			return none, err
		}
		// A fork's checkout gets no standing permission.
		if order.ForkPull == 0 {
			if _, err := tx.EditSession(id, func(trial *session.Session) { trial.Rules = s.draft.Rules }); err != nil {
				return none, err
			}
		}
		return e.dispatch.Admit(tx, id, admission.Asked)
	})
}

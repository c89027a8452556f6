package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/op"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

func (e *Engine) serveMacros(ctx context.Context) error { return e.macros.Serve(ctx) }

// vetMacro sees every trigger, clean, in the write that saves it. was is the draft before, or the zero one.
func (e *Engine) vetMacro(ctx context.Context, tx *store.Tx, t *trigger.Trigger, was trigger.Draft) error {
	if len(t.Steps) > 0 {
		if t.Choices != (session.Choices{}) && t.Choices != was.Choices {
			return fault.Field("choices", "A macro has no model, mode or workspace of its own. Give them to the step that starts a session, as its choices.")
		}
		t.Choices = session.Choices{}
	}
	if err := e.resolveMacro(tx.Queries, t); err != nil || op.May(ctx, op.Manage) {
		return err
	}
	t.Steps = macro.Distrust(t.Steps, was.Steps)
	for i, s := range t.Steps {
		if s.Leave != (pipeline.Leave{}) && !slices.ContainsFunc(was.Steps, func(had macro.Step) bool { return reflect.DeepEqual(had, s) }) {
			return fault.New(fault.Forbidden, "Step %d: Only the user may say what happens without asking.", i+1)
		}
	}
	return nil
}

// resolveMacro refuses steps and conditions that name what is not there, and spells the rest as it is stored.
func (e *Engine) resolveMacro(q store.Queries, t *trigger.Trigger) error {
	for i := range t.Steps {
		s := &t.Steps[i]
		err := resolveServer(q, "server", &s.Server)
		if s.Kind.StartsWork() {
			err = e.resolveWork(q, s, t.ProjectID)
		}
		if err != nil {
			return macro.At(i, err)
		}
	}
	for i := range t.OnlyIf {
		if err := resolveServer(q, fmt.Sprintf("onlyIf[%d].server", i), &t.OnlyIf[i].Server); err != nil {
			return err
		}
	}
	return nil
}

func resolveServer(q store.Queries, field string, name *string) error {
	if *name == "" {
		return nil
	}
	server, err := q.ServerNamed(*name)
	if *name = server.Name; fault.Is(err, fault.NotFound) {
		return fault.Field(field, "%s", err)
	}
	return err
}

func (e *Engine) resolveWork(q store.Queries, s *macro.Step, ownProject string) error {
	if s.Project == "" && ownProject == "" {
		return fault.Field("project", "This macro has no project, so say which one the work starts in.")
	}
	p, err := q.Project(cmp.Or(s.Project, ownProject))
	if err != nil {
		return fault.Field("project", "%s", err)
	}
	if s.Project = p.ID; p.ID == ownProject {
		s.Project = ""
	}
	if runs := s.Runs(); runs != nil {
		chosen, err := dispatch.Fitting(q, p, *runs)
		if err != nil {
			return err
		}
		s.Pipeline = chosen.ID
	}
	return cmp.Or(checkChoices(q, &s.Choices), e.checkDefaults(s.Choices))
}

// Macros lists the triggers that have steps.
func (e *Engine) Macros(ctx context.Context, in store.Page) (store.List[trigger.Trigger], error) {
	list, err := e.store.Macros(in)
	if err != nil {
		return list, err
	}
	return list, e.describe(ctx, list.Items)
}

// Macro returns one trigger that has steps.
func (e *Engine) Macro(ctx context.Context, in Ref) (trigger.Trigger, error) {
	t, err := e.store.Macro(in.ID)
	if err != nil {
		return t, err
	}
	return e.Trigger(ctx, Ref{t.ID})
}

// ApproveMacro names a macro, with its steps as the user has seen them.
type ApproveMacro struct {
	ID    string       `json:"id"`
	Steps []macro.Step `json:"steps"`
}

// ApproveMacro lets a macro's commands run, if they are still those that the user has seen.
func (e *Engine) ApproveMacro(ctx context.Context, in ApproveMacro) (trigger.Trigger, error) {
	return e.editTrigger(ctx, in.ID, func(tx *store.Tx, t trigger.Trigger) error {
		if !reflect.DeepEqual(t.Steps, in.Steps) {
			return fault.New(fault.Conflict, "%s has changed since you read it. Read it again.", t.Name)
		}
		for i := range t.Steps {
			t.Steps[i].Unapproved = false
		}
		return tx.SaveTrigger(t)
	})
}

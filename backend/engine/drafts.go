package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"switchboard/backend/github"
	"switchboard/backend/op"
	"switchboard/backend/session"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/source"
	"switchboard/backend/source/schedule"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// CreateTrigger makes a trigger. One that an agent proposes is off until the user turns it on.
func (e *Engine) CreateTrigger(ctx context.Context, in CreateTrigger) (t trigger.Trigger, err error) {
	var p project.Project
	if in.Project != "" || in.Draft.Starts() != session.StartsMacro || in.Draft.Filter.Kind.OnGitHub() {
		if p, err = e.refreshProject(ctx, in.Project); err != nil {
			return t, err
		}
	}
	return e.saveTrigger(ctx, p, trigger.Trigger{ID: store.NewID(), ProjectID: p.ID}, in.Draft)
}

// UpdateTrigger replaces what the user wrote. A trigger that an agent changes is off until the user turns it on.
func (e *Engine) UpdateTrigger(ctx context.Context, in UpdateTrigger) (trigger.Trigger, error) {
	t, err := e.store.Trigger(in.ID)
	if err != nil {
		return t, err
	}
	p, err := e.store.ProjectOf(t)
	if err != nil {
		return t, err
	}
	return e.saveTrigger(ctx, p, t, in.Draft)
}

// saveTrigger gives a draft to a trigger, which is new if it has no time of creation.
func (e *Engine) saveTrigger(ctx context.Context, p project.Project, t trigger.Trigger, draft trigger.Draft) (_ trigger.Trigger, err error) {
	if draft, err = cleanDraft(e.store.Queries, p, draft); err != nil {
		return t, err
	}
	if err := e.checkDefaults(draft.Choices); err != nil {
		return t, err
	}
	if !reflect.DeepEqual(t.Filter, draft.Filter) {
		follows := draft.Filter.Card != nil && draft.Name == trigger.DefaultName(draft.Filter, p.DefaultBranch)
		if draft.Filter, err = e.prepare(ctx, p, draft.Filter); err != nil {
			return t, err
		}
		if follows { // the status is now spelled as on the board
			draft.Name = trigger.DefaultName(draft.Filter, p.DefaultBranch)
		}
	}
	err = e.store.Write(func(tx *store.Tx) (err error) {
		if t.CreatedAt == 0 {
			t.CreatedAt = tx.Now
		} else if t, err = tx.Trigger(t.ID); err != nil {
			return err
		}
		was := t.Draft
		t.Draft = draft
		if err := cmp.Or(e.vetMacro(ctx, tx, &t, was), vetJobs(tx, t)); err != nil {
			return err
		}
		if !reflect.DeepEqual(was.Filter, t.Filter) {
			t.Rebaseline(tx.Now)
			if err := dispatch.SkipWaiting(tx, t.ID, "the trigger's filter was changed"); err != nil {
				return err
			}
		}
		if !op.May(ctx, op.Manage) {
			return propose(tx, t, was, principal.From(ctx))
		}
		if err := tx.SaveTrigger(t); err != nil {
			return err
		}
		return settleCoveredOf(tx, t.ID)
	})
	if err != nil {
		return t, err
	}
	return e.baselined(ctx, t.ID)
}

// propose stores the trigger of someone who may not turn it on.
func propose(tx *store.Tx, t trigger.Trigger, was trigger.Draft, who principal.Principal) error {
	leave := func(d trigger.Draft) pipeline.Leave { return cmp.Or(d.Runs, &pipeline.Start{}).Leave }
	newRule := slices.ContainsFunc(t.Rules, func(rule string) bool { return !slices.Contains(was.Rules, rule) })
	if newRule || leave(t.Draft) != leave(was) && (leave(t.Draft) != pipeline.Leave{}) {
		return fault.New(fault.Forbidden, "An agent may not say what happens without asking. Leave that to the user.")
	}
	did, by := "Changed", string(who)
	if was.Filter.Kind == "" {
		did = "Made"
	}
	if who == principal.Agent {
		by = "an agent"
	}
	return dispatch.Pause(tx, t, fmt.Sprintf("%s by %s. Check it, then resume.", did, by))
}

func cleanDraft(q store.Queries, p project.Project, draft trigger.Draft) (trigger.Draft, error) {
	if p.ID == "" && (draft.Starts() != session.StartsMacro || draft.Filter.Kind.OnGitHub()) {
		return draft, fault.Field("project", "Only a macro that watches nothing on GitHub can do without a project. Make this one in a project.")
	}
	if err := checkChoices(q, &draft.Choices); err != nil {
		return draft, err
	}
	if draft.Runs != nil {
		chosen, err := dispatch.Fitting(q, p, *draft.Runs)
		if err != nil {
			return draft, err
		}
		draft.Runs = &pipeline.Start{Pipeline: chosen.ID, Leave: draft.Runs.Leave}
	}
	return draft.Clean(p.DefaultBranch)
}

// prepare checks a new filter, with the other side too if its source does that.
func (e *Engine) prepare(ctx context.Context, p project.Project, filter source.Filter) (source.Filter, error) {
	preparer, ok := e.sources[filter.Kind].(source.Preparer)
	if err := e.canFire(p, filter); err != nil || !ok {
		return filter, err
	}
	return preparer.Prepare(github.Urgent(ctx), p.Source(), filter)
}

// canFire refuses a new filter that nothing could ever match.
func (e *Engine) canFire(p project.Project, filter source.Filter) error {
	switch {
	case filter.Kind.OnGitHub() && p.Repo == "":
		return fault.New(fault.NeedsUser, "%s", p.Problem)
	case filter.Schedule != nil:
		return schedule.Ahead(*filter.Schedule, e.clock.Now())
	}
	return nil
}

package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"switchboard/backend/admission"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/source"
	"switchboard/backend/source/schedule"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// CreateTrigger makes a trigger. One that an agent proposes is off until the user turns it on.
func (e *Engine) CreateTrigger(ctx context.Context, in CreateTrigger) (t trigger.Trigger, err error) {
	p, err := e.refreshProject(ctx, in.Project)
	if err != nil {
		return t, err
	}
	t = trigger.Trigger{ID: store.NewID(), ProjectID: p.ID}
	if t.Draft, err = cleanDraft(e.store.Queries, p, in.Draft); err != nil {
		return t, err
	}
	if err := e.canFire(p, t.Filter); err != nil {
		return t, err
	}
	if principal.From(ctx) != principal.User {
		if len(t.Rules) > 0 || (t.Runs != nil && t.Runs.Leave != pipeline.Leave{}) {
			return t, fault.New(fault.Forbidden, "An agent may not say what happens without asking. Leave that to the user.")
		}
		t.Paused, t.PausedReason = true, "Made by an agent. Check it, then resume."
	}
	err = e.store.Write(func(tx *store.Tx) error {
		t.CreatedAt = tx.Now
		t.Rebaseline(tx.Now)
		return tx.SaveTrigger(t)
	})
	if err != nil {
		return t, err
	}
	return e.baselined(ctx, t.ID)
}

func cleanDraft(q store.Queries, p project.Project, draft trigger.Draft) (trigger.Draft, error) {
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

// describe adds to a trigger what is not stored: how its checks go, and when it is next due.
func (e *Engine) describe(triggers []trigger.Trigger) error {
	projects, err := e.store.AllProjects()
	for i, t := range triggers {
		if at := slices.IndexFunc(projects, func(p project.Project) bool { return p.ID == t.ProjectID }); at >= 0 {
			e.watcher.Describe(projects[at], &triggers[i])
		}
		if t.Filter.Schedule != nil && !t.Paused {
			for next := range schedule.After(*t.Filter.Schedule, e.clock.Now()) {
				triggers[i].NextAt = stamp.Of(next)
				break
			}
		}
	}
	return err
}

// baselined returns a trigger once the check that it needs has been tried, so that whatever happens from
// now on is new. A check that fails shows on the trigger.
func (e *Engine) baselined(ctx context.Context, id string) (trigger.Trigger, error) {
	t, err := e.store.Trigger(id)
	if err != nil {
		return t, err
	}
	if e.Running() && !t.Paused && t.BaselineAt == 0 {
		p, err := e.store.Project(t.ProjectID)
		if err != nil {
			return t, err
		}
		_, _ = e.watcher.Check(ctx, p, t)
	}
	return e.Trigger(ctx, Ref{id})
}

// Triggers lists triggers.
func (e *Engine) Triggers(_ context.Context, in ListTriggers) (list store.List[trigger.Trigger], err error) {
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return list, err
	}
	if list, err = e.store.Triggers(projectID, in.Page); err != nil {
		return list, err
	}
	return list, e.describe(list.Items)
}

// Trigger returns one trigger.
func (e *Engine) Trigger(_ context.Context, in Ref) (trigger.Trigger, error) {
	t, err := e.store.Trigger(in.ID)
	if err != nil {
		return t, err
	}
	one := []trigger.Trigger{t}
	err = e.describe(one)
	return one[0], err
}

// editTrigger lets edit store a change to a trigger, and returns the trigger once it listens again.
func (e *Engine) editTrigger(ctx context.Context, ref string, edit func(*store.Tx, trigger.Trigger) error) (trigger.Trigger, error) {
	t, err := write(e, func(tx *store.Tx) (trigger.Trigger, error) {
		t, err := tx.Trigger(ref)
		if err != nil {
			return t, err
		}
		return t, edit(tx, t)
	})
	if err != nil {
		return t, err
	}
	return e.baselined(ctx, t.ID)
}

// UpdateTrigger replaces what the user wrote.
func (e *Engine) UpdateTrigger(ctx context.Context, in UpdateTrigger) (trigger.Trigger, error) {
	return e.editTrigger(ctx, in.ID, func(tx *store.Tx, t trigger.Trigger) error {
		p, err := tx.Project(t.ProjectID)
		if err != nil {
			return err
		}
		was := t.Filter
		if t.Draft, err = cleanDraft(tx.Queries, p, in.Draft); err != nil {
			return err
		}
		if !reflect.DeepEqual(was, t.Filter) {
			if err := e.canFire(p, t.Filter); err != nil {
				return err
			}
			t.Rebaseline(tx.Now)
			if err := dispatch.SkipWaiting(tx, t.ID, "the trigger's filter was changed"); err != nil {
				return err
			}
		}
		if err := tx.SaveTrigger(t); err != nil {
			return err
		}
		return settleCovered(tx, t.ID, "", t.Rules)
	})
}

// PauseTrigger turns a trigger off.
func (e *Engine) PauseTrigger(ctx context.Context, in Ref) (trigger.Trigger, error) {
	return e.editTrigger(ctx, in.ID, func(tx *store.Tx, t trigger.Trigger) error { return dispatch.Pause(tx, t, t.PausedReason) })
}

// ResumeTrigger turns a trigger on. What came while it was off is listed as seen.
func (e *Engine) ResumeTrigger(ctx context.Context, in Ref) (trigger.Trigger, error) {
	return e.editTrigger(ctx, in.ID, func(tx *store.Tx, t trigger.Trigger) error {
		if !t.Paused {
			return nil
		}
		p, err := tx.Project(t.ProjectID)
		if err == nil && t.Runs != nil {
			_, err = dispatch.Fitting(tx.Queries, p, *t.Runs)
		}
		if err != nil {
			return err
		}
		t.Paused, t.PausedReason = false, ""
		t.Rebaseline(tx.Now)
		return tx.SaveTrigger(t)
	})
}

// DeleteTrigger deletes a trigger. Its waiting events are kept with it, for Undo.
func (e *Engine) DeleteTrigger(_ context.Context, in Ref) (trigger.Trigger, error) {
	return write(e, func(tx *store.Tx) (trigger.Trigger, error) {
		t, err := tx.Trigger(in.ID)
		if err == nil {
			err = deleteTrigger(tx, &t)
		}
		return t, err
	})
}

func deleteTrigger(tx *store.Tx, t *trigger.Trigger) error {
	if err := dispatch.Recall(tx, t.ID); err != nil {
		return err
	}
	t.DeletedAt = tx.Now
	return tx.SaveTrigger(*t)
}

// RestoreTrigger undoes a deletion.
func (e *Engine) RestoreTrigger(ctx context.Context, in Ref) (trigger.Trigger, error) {
	t, err := write(e, func(tx *store.Tx) (trigger.Trigger, error) {
		t, err := tx.DeletedTrigger(in.ID)
		if err != nil {
			return t, err
		}
		t.DeletedAt = 0
		t.Rebaseline(tx.Now)
		return t, errors.Join(tx.SaveTrigger(t), dispatch.PauseUnfit(tx))
	})
	if err != nil {
		return t, err
	}
	return e.baselined(ctx, t.ID)
}

// CheckTrigger checks a trigger now.
func (e *Engine) CheckTrigger(ctx context.Context, in Ref) (Checked, error) {
	t, err := e.store.Trigger(in.ID)
	if err != nil {
		return Checked{}, err
	}
	if t.Paused {
		return Checked{}, fault.New(fault.Conflict, "%s is paused. Resume it to check it.", t.Name)
	}
	p, err := e.refreshProject(ctx, t.ProjectID)
	if err == nil && t.Filter.Kind.OnGitHub() {
		err = e.canFire(p, t.Filter)
	}
	if err != nil {
		return Checked{}, err
	}
	fresh, err := e.watcher.Check(ctx, p, t)
	found := "Nothing new"
	if fresh > 0 {
		found = plural(fresh, map[source.Kind]string{source.KindCI: "new failure", source.KindIssues: "new issue", source.KindSchedule: "due run"}[t.Filter.Kind])
	}
	return Checked{NewEvents: fresh, Message: fmt.Sprintf("Checked %s. %s.", t.Name, found)}, err
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Events lists a trigger's events.
func (e *Engine) Events(_ context.Context, in ListEvents) (store.List[trigger.Event], error) {
	t, err := e.store.Trigger(in.Trigger)
	if err != nil {
		return store.List[trigger.Event]{}, err
	}
	return e.store.Events(t.ID, in.Page)
}

// StartEvent is Start now and Start anyway.
func (e *Engine) StartEvent(_ context.Context, in Ref) (trigger.Event, error) {
	return write(e, func(tx *store.Tx) (trigger.Event, error) {
		event, err := tx.Event(in.ID)
		if err != nil {
			return event, err
		}
		insist := admission.Now
		switch event.State {
		case trigger.Started:
			return event, fault.New(fault.Conflict, "This event has already started the session %s. Send that a message to make it go on.", event.SessionID)
		case trigger.Queued:
		default:
			insist = admission.Asked
			t, err := tx.Trigger(event.TriggerID)
			if err == nil {
				err = refuseBusy(tx.Queries, event)
			}
			if err == nil {
				event, err = e.dispatch.ClaimEvent(tx, t, event, principal.User)
			}
			if err != nil {
				return event, err
			}
		}
		if _, err := e.dispatch.Admit(tx, event.SessionID, insist); err != nil {
			return event, err
		}
		return tx.Event(event.ID)
	})
}

func refuseBusy(q store.Queries, event trigger.Event) error {
	busy, err := dispatch.Busy(q, event)
	if busy {
		return fault.New(fault.Conflict, "%s already has a session that has not ended. Stop that one first.", event.Label)
	}
	return err
}

package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/op"
	"switchboard/backend/project"
	"switchboard/backend/source"
	"switchboard/backend/source/schedule"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// describe adds to a trigger what is not stored: how its checks go, and when it is next due. It takes out
// what only the user may see.
func (e *Engine) describe(ctx context.Context, triggers []trigger.Trigger) error {
	projects, err := e.store.AllProjects()
	for i, t := range triggers {
		if !op.May(ctx, op.Manage) {
			triggers[i].Steps = macro.WithoutValues(t.Steps)
		}
		var p project.Project
		if at := slices.IndexFunc(projects, func(p project.Project) bool { return p.ID == t.ProjectID }); at >= 0 {
			p = projects[at]
		}
		if e.watcher.Describe(p, &triggers[i]); t.Filter.MCP != nil {
			e.describeResource(&triggers[i])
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
		p, err := e.store.ProjectOf(t)
		if err != nil {
			return t, err
		}
		_, _ = e.watcher.Check(ctx, p, t)
	}
	return e.Trigger(ctx, Ref{id})
}

// Triggers lists triggers.
func (e *Engine) Triggers(ctx context.Context, in ListTriggers) (list store.List[trigger.Trigger], err error) {
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return list, err
	}
	if list, err = e.store.Triggers(projectID, in.Page); err != nil {
		return list, err
	}
	return list, e.describe(ctx, list.Items)
}

// Trigger returns one trigger.
func (e *Engine) Trigger(ctx context.Context, in Ref) (trigger.Trigger, error) {
	t, err := e.store.Trigger(in.ID)
	if err != nil {
		return t, err
	}
	one := []trigger.Trigger{t}
	err = e.describe(ctx, one)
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
		p, err := tx.ProjectOf(t)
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
	if err := cmp.Or(dispatch.Recall(tx, t.ID), dispatch.Cancel(tx, t.ID)); err != nil {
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
		if err := vetJobs(tx, t); err != nil {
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
	var p project.Project
	if t.Filter.Kind.OnGitHub() {
		if p, err = e.refreshProject(ctx, t.ProjectID); err == nil {
			err = e.canFire(p, t.Filter)
		}
	}
	if err != nil {
		return Checked{}, err
	}
	fresh, err := e.watcher.Check(ctx, p, t)
	found := "Nothing new"
	if fresh > 0 {
		found = plural(fresh, cmp.Or(map[source.Kind]string{source.KindCI: "new failure", source.KindIssues: "new issue", source.KindSchedule: "due run"}[t.Filter.Kind], "new event"))
	}
	return Checked{NewEvents: fresh, Message: fmt.Sprintf("Checked %s. %s.", t.Name, found)}, err
}

func plural(n int, noun string) string { return english.Plural(n, noun, noun+"s") }

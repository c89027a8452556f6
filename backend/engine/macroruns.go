package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/engine/macrorun"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/placeholder"
	"switchboard/backend/principal"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// RunMacro names a macro, and the values that it is to run with.
type RunMacro struct {
	ID string `json:"id"`
	// Event is one of the macro's events, whose values it then has.
	Event string `json:"event,omitzero"`
	// Fields are NAME=value, and set or replace {{event.NAME}}.
	Fields []string `json:"fields,omitzero"`
}

// RunMacro runs a macro by hand, also one that is paused. It passes the limits, but not the macro's Only if.
func (e *Engine) RunMacro(ctx context.Context, in RunMacro) (macro.MacroRun, error) {
	return write(e, func(tx *store.Tx) (none macro.MacroRun, err error) {
		t, err := tx.Macro(in.ID)
		if err != nil {
			return none, err
		}
		plan, eventID, err := planByHand(tx.Queries, t, in, e.clock.Now())
		if err == nil && eventID == "" {
			err = needValues(t, plan.Event.Fields)
		}
		if err != nil {
			return none, err
		}
		start := session.Start{
			ID: store.NewID(), Kind: session.StartsMacro, Principal: principal.From(ctx), ProjectID: t.ProjectID, TriggerID: t.ID,
			Frozen: session.Frozen{TriggerName: t.Name, Filter: t.Filter}, CreatedAt: tx.Now,
		}
		if err := cmp.Or(tx.SaveStart(start), dispatch.AddMacroRun(tx, t, start, eventID, plan)); err != nil {
			return none, err
		}
		return tx.MacroRun(start.ID)
	})
}

func planByHand(q store.Queries, t trigger.Trigger, in RunMacro, now time.Time) (plan macro.Plan, eventID string, err error) {
	const title = "Run by hand"
	fields := map[string]string{"title": title, "date": now.Format(time.DateOnly), "time": now.Format("15:04")}
	if f := t.Filter.MCP; f != nil {
		if fields["server"] = f.Server; !strings.Contains(f.Resource, "*") {
			fields["uri"], fields["name"] = f.Resource, f.Resource
		}
	}
	plan = macro.Plan{Steps: t.Steps, OnlyIf: t.OnlyIf, ProjectID: t.ProjectID, Filter: t.Filter, Event: source.Event{Title: title, Fields: fields}}
	if in.Event != "" {
		event, err := q.Event(in.Event)
		switch {
		case err != nil:
			return plan, "", err
		case event.TriggerID != t.ID || event.Kind != t.Filter.Kind:
			return plan, "", fault.Field("event", "That event is not from this macro's source. `switchboard trigger events %s` shows those that are.", t.ID)
		}
		plan.Event, eventID, fields = event.Found, event.ID, map[string]string{}
		maps.Copy(fields, event.Found.Fields)
		plan.Event.Fields = fields
	}
	for _, given := range in.Fields {
		name, value, ok := strings.Cut(given, "=")
		if names := t.Filter.Kind.Fields(); !ok || !slices.Contains(names, name) {
			return plan, "", fault.Field("fields", "%q does not set a field. Write NAME=value, with one of %s.", prompt.Line(given, 60), strings.Join(names, ", "))
		}
		fields[name] = value
	}
	return plan, eventID, nil
}

// needValues refuses a run without an event if a step would miss one, before an earlier step has done anything.
func needValues(t trigger.Trigger, fields map[string]string) error {
	for _, name := range macro.Names(t.Steps) {
		field, ofEvent := strings.CutPrefix(name, "event.")
		if name == placeholder.Content {
			field = "uri"
		}
		if _, has := fields[field]; ofEvent && !has {
			return fault.New(fault.Conflict, "%s uses {{%s}}, which only an event has. Start one of its events, or give `switchboard macro run` an --event or a --field.", t.Name, name)
		}
	}
	return nil
}

// TestMacro is RunMacro for a test run. Without an event, the macro's newest gives the values.
type TestMacro struct {
	RunMacro
	// Draft is tested in place of what is saved. For a macro that is not saved at all, ID is empty and Project is its project.
	Draft   *trigger.Draft `json:"draft,omitzero"`
	Project string         `json:"project,omitzero"`
}

// TestMacro says what a run would do, and changes nothing.
func (e *Engine) TestMacro(ctx context.Context, in TestMacro) (none macro.MacroRun, err error) {
	t, err := e.macroToTest(in)
	if err != nil {
		return none, err
	}
	if in.Event == "" && t.ID != "" {
		newest, err := e.store.Events(t.ID, store.Page{Limit: 1})
		if err != nil {
			return none, err
		}
		if len(newest.Items) > 0 && newest.Items[0].Kind == t.Filter.Kind {
			in.Event = newest.Items[0].ID
		}
	}
	plan, eventID, err := planByHand(e.store.Queries, t, in.RunMacro, e.clock.Now())
	if err != nil {
		return none, err
	}
	run := macro.NewRun("", t.ID, t.Name, plan, e.now())
	run.EventID = eventID
	return e.macros.Test(ctx, run)
}

func (e *Engine) macroToTest(in TestMacro) (t trigger.Trigger, err error) {
	switch {
	case in.Draft == nil:
		return e.store.Macro(in.ID)
	case len(in.Draft.Steps) == 0:
		return t, fault.Field("steps", "The macro has no steps. Add one.")
	case in.ID != "":
		t, err = e.store.Trigger(in.ID)
	default:
		t.ProjectID, err = e.projectID(in.Project)
	}
	if err != nil {
		return t, err
	}
	p, err := e.store.ProjectOf(t)
	if err != nil {
		return t, err
	}
	if t.Draft, err = cleanDraft(e.store.Queries, p, *in.Draft); err != nil {
		return t, err
	}
	err = e.resolveMacro(e.store.Queries, &t)
	return t, err
}

// ListMacroRuns asks for a page of one macro's runs, or of all.
type ListMacroRuns struct {
	Macro string `json:"macro,omitzero"`
	// Live leaves out the runs that have ended.
	Live bool `json:"live,omitzero"`
	store.Page
}

// MacroRuns lists runs, without their steps.
func (e *Engine) MacroRuns(_ context.Context, in ListMacroRuns) (list store.List[macro.MacroRun], err error) {
	var t trigger.Trigger
	if in.Macro != "" {
		if t, err = e.store.Macro(in.Macro); err != nil {
			return list, err
		}
	}
	return e.store.MacroRuns(t.ID, in.Live, in.Page)
}

// MacroRun returns a run with the record of its steps.
func (e *Engine) MacroRun(_ context.Context, in Ref) (macro.MacroRun, error) {
	return e.store.MacroRun(in.ID)
}

// StopMacroRun stops a run. One that has ended stays as it is.
func (e *Engine) StopMacroRun(_ context.Context, in Ref) (macro.MacroRun, error) {
	return write(e, func(tx *store.Tx) (macro.MacroRun, error) {
		run, err := tx.MacroRun(in.ID)
		if err == nil {
			err = macrorun.Stop(tx, &run)
		}
		return run, err
	})
}

package macrorun

import (
	"context"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/macro"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// Screen answers the Only if of each event that waits for it, until ctx ends. A trigger's events are taken in
// order, and apart from every other trigger's, so a server that hangs holds up only those that ask it.
func (r *Runner) Screen(ctx context.Context) error {
	changes := r.Store.Feed.Subscribe(feed.Events, feed.Triggers)
	defer changes.Close()
	var asking workers
	defer asking.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for ctx.Err() == nil {
		changes.Take()
		events, err := r.Store.ScreeningEvents()
		if err != nil {
			return err
		}
		byTrigger := map[string][]trigger.Event{}
		for _, e := range events {
			byTrigger[e.TriggerID] = append(byTrigger[e.TriggerID], e)
		}
		asking.stopOthers(func(triggerID string) bool { return byTrigger[triggerID] != nil })
		for triggerID, waiting := range byTrigger {
			asking.start(ctx, triggerID, func(ctx context.Context) {
				for _, e := range waiting {
					if err := r.screen(ctx, e); err != nil && !fault.Is(err, fault.NotFound) {
						cancel(err)
					}
				}
			}, changes.Nudge)
		}
		changes.Wait(ctx, r.Clock, time.Hour)
	}
	return context.Cause(ctx)
}

func (r *Runner) screen(ctx context.Context, e trigger.Event) error {
	t, err := r.Store.Trigger(e.TriggerID)
	if err != nil || ctx.Err() != nil {
		return err
	}
	plan := macro.Plan{OnlyIf: t.OnlyIf, ProjectID: t.ProjectID, Filter: t.Filter, Event: e.Found}
	about, err := r.subject(ctx, plan)
	if err != nil {
		return err
	}
	unmet := r.unmet(ctx, plan, about)
	if ctx.Err() != nil {
		return nil //nolint:nilerr // an answer that was cut short is none, so the event goes on waiting
	}
	return r.Store.Write(func(tx *store.Tx) error { return r.Dispatch.Screened(tx, e.ID, unmet) })
}

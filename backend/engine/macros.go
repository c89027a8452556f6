package engine

import (
	"context"

	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

type macroParts struct{}

// openMacros is UNBUILT. Everything else is open by now.
func (*Engine) openMacros(context.Context) error { return nil }

// vetMacro is UNBUILT: it sees every trigger, clean, in the write that saves it. was is the draft before, or the zero one.
func (*Engine) vetMacro(_ context.Context, _ *store.Tx, _ *trigger.Trigger, _ trigger.Draft) error {
	return nil
}

// serveMacros is UNBUILT.
func (*Engine) serveMacros(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

// serveConditions is UNBUILT.
func (*Engine) serveConditions(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

package engine

import (
	"context"

	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

type jobParts struct{}

// openJobs is UNBUILT. Everything else is open by now.
func (*Engine) openJobs(context.Context) error { return nil }

// vetJobs is UNBUILT: it sees every trigger, clean, in the write that saves it.
func vetJobs(*store.Tx, trigger.Trigger) error { return nil }

// serveJobs is UNBUILT.
func (*Engine) serveJobs(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

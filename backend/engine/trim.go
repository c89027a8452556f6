package engine

import (
	"context"
	"time"

	"switchboard/backend/feed"
	"switchboard/backend/proc"
)

// settleTime is how long nothing has to change for a burst of work to be over.
const settleTime = 5 * time.Second

// trimAfterWork gives memory back after the start and after each burst of work.
func (e *Engine) trimAfterWork(ctx context.Context) error {
	changes := e.store.Feed.Subscribe(feed.Sessions, feed.Messages, feed.Triggers, feed.Projects, feed.Residents)
	defer changes.Close()
	// Memory goes by the real clock.
	settled := time.NewTimer(settleTime)
	defer settled.Stop()
	for {
		select {
		case <-changes.Ready():
			changes.Take()
			settled.Reset(settleTime)
		case <-settled.C:
			proc.Trim()
		case <-ctx.Done():
			return nil
		}
	}
}

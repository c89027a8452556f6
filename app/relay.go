package app

import (
	"context"
	"slices"
	"time"

	"switchboard/backend/feed"
)

const (
	// frame is the least time between two batches: each costs the page a script run and its refetches.
	frame = 33 * time.Millisecond
	// maxChanges is where fetching everything again becomes cheaper than listing what changed.
	maxChanges = 512
)

// relay passes on a feed until it ends. A batch after a quiet spell goes at once, and those that follow
// within a frame are merged.
func relay(ctx context.Context, watch func(context.Context, func(feed.Batch) error) error, emit func(feed.Batch)) {
	batches := make(chan feed.Batch)
	go func() {
		defer close(batches)
		// Whatever ended the feed, the caller's next step is the same.
		_ = watch(ctx, func(batch feed.Batch) error {
			batches <- batch
			return nil
		})
	}()
	var (
		unsent  feed.Batch
		waiting bool
		rest    <-chan time.Time
	)
	for {
		select {
		case batch, open := <-batches:
			if !open {
				return
			}
			unsent, waiting = merge(unsent, batch), true
		case <-rest:
			rest = nil
		}
		if waiting && rest == nil {
			emit(unsent)
			unsent, waiting, rest = feed.Batch{}, false, time.After(frame)
		}
	}
}

func merge(older, newer feed.Batch) feed.Batch {
	changes := older.Changes
	for _, change := range newer.Changes {
		if !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	if older.Reset || newer.Reset || len(changes) > maxChanges {
		return feed.Batch{Seq: newer.Seq, Reset: true}
	}
	return feed.Batch{Seq: newer.Seq, Changes: changes}
}

package worktree

import (
	"context"
	"sync"
)

// locks holds a channel for each key that is locked, closed when it is released.
var locks sync.Map

// lock waits its turn for one job on one thing. It covers this process, which is the only engine.
func lock(ctx context.Context, job, thing string) (unlock func(), err error) {
	key, mine := [2]string{job, thing}, make(chan struct{})
	for {
		holder, held := locks.LoadOrStore(key, mine)
		if !held {
			return func() { locks.Delete(key); close(mine) }, nil
		}
		released, _ := holder.(chan struct{})
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func locked(ctx context.Context, job, thing string, do func() error) error {
	unlock, err := lock(ctx, job, thing)
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

package app

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/transport/host"
	"switchboard/backend/version"
)

var errQuitting = fault.New(fault.NoEngine, "Switchboard is quitting. Open it again to carry on.")

// keeper gives the window an engine for as long as it is open: its own, or another process's while that lasts.
type keeper struct {
	open func(context.Context) (*host.Link, error)

	mu      sync.Mutex
	current *host.Link
	changed chan struct{} // closed and replaced whenever current is set
}

// listener hears what the pages must be told.
type listener struct {
	// present gets false when an attached engine has gone, and true when there is an engine again.
	present func(bool)
	changes func(feed.Batch)
}

func newKeeper(open func(context.Context) (*host.Link, error)) *keeper {
	return &keeper{open: open, changed: make(chan struct{})}
}

// peek returns the present link, which is nil between engines.
func (k *keeper) peek() (*host.Link, <-chan struct{}) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.current, k.changed
}

func (k *keeper) set(link *host.Link) {
	k.mu.Lock()
	defer k.mu.Unlock()
	close(k.changed)
	k.current, k.changed = link, make(chan struct{})
}

// link waits until there is an engine.
func (k *keeper) link(ctx context.Context) (*host.Link, error) {
	for ctx.Err() == nil {
		link, changed := k.peek()
		if link != nil {
			return link, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return nil, errQuitting
}

// keep returns when ctx has ended and the engine is let go, or with the reason why there can be no engine.
func (k *keeper) keep(ctx context.Context, tell listener) error {
	for again := false; ; again = true {
		link, err := k.connect(ctx)
		if err != nil {
			if ctx.Err() != nil {
				return nil
			}
			return err
		}
		k.set(link)
		if again {
			tell.present(true)
		}
		follow(ctx, link, tell.changes)
		k.set(nil)
		err = link.Close()
		switch {
		case ctx.Err() != nil:
			return err
		case !link.Attached:
			return fault.New(fault.Internal, "Switchboard's engine has stopped: %v. Open the app again to carry on.", cmp.Or(err, errors.New("it gave no reason")))
		}
		tell.present(false)
	}
}

func (k *keeper) connect(ctx context.Context) (*host.Link, error) {
	// An engine that is stopping can still accept a connection and then not answer on it.
	const tries, pause = 20, 100 * time.Millisecond
	for try := 1; ; try++ {
		link, err := k.open(ctx)
		if err != nil || !link.Attached {
			return link, err
		}
		status, err := api.Status.Call(ctx, link, engine.None{})
		switch {
		case err == nil && status.Version == version.Version:
			return link, nil
		case err == nil:
			_ = link.Close()
			return nil, fault.New(fault.Conflict,
				"Switchboard %s is already running on this data folder (process %d), and this window is version %s. Stop that one, then open the app again.",
				status.Version, status.PID, version.Version)
		}
		if err = errors.Join(err, link.Close()); try == tries {
			return nil, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// follow passes on changes until ctx ends or the engine stops.
func follow(ctx context.Context, link *host.Link, emit func(feed.Batch)) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-link.Done():
			stop()
		case <-ctx.Done():
		}
	}()
	relay(ctx, link.Watch, emit)
}

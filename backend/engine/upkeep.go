package engine

import (
	"context"
	"errors"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/hold"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

const (
	day = 24 * time.Hour
	// undoPeriod is how long a deleted trigger or conversation can be restored.
	undoPeriod = 7 * day
	// holdRecheck is the longest nap while a hold has an end. Timers stand still in sleep; its end does not.
	holdRecheck = 5 * time.Second
)

// expireHolds ends each hold when its time has come. One for being offline lasts until the host answers.
func (e *Engine) expireHolds(ctx context.Context) error {
	changes := e.store.Feed.Subscribe(feed.Holds)
	defer changes.Close()
	for last := stamp.Time(0); ctx.Err() == nil; {
		changes.Take()
		holds, err := e.store.Holds()
		if err != nil {
			return err
		}
		// A clock that is set back, or was while the engine was off, would put off the next try for as long.
		now := e.now()
		doubted := last == 0 || now < last
		last = now
		nap := time.Hour
		for _, h := range holds {
			switch left := h.Until.Sub(e.now()); {
			case h.Until == 0:
			case left > 0 && (h.Kind != hold.Offline || !doubted):
				nap = min(nap, left, holdRecheck)
			case h.Kind == hold.Offline && h.Scope != "" && fault.Is(e.github.Client(h.Scope).Ping(ctx), fault.Offline):
				nap = min(nap, holdRecheck)
				if left > 0 {
					last = 0
				}
			default:
				if err := e.store.Write(func(tx *store.Tx) error { return tx.Release(h.Kind, h.Scope) }); err != nil {
					return err
				}
			}
		}
		changes.Wait(ctx, e.clock, nap)
	}
	return nil
}

func (e *Engine) now() stamp.Time { return stamp.Of(e.clock.Now()) }

// keepHouse removes old worktrees and what was deleted long ago, soon after the start and then hourly.
func (e *Engine) keepHouse(ctx context.Context) error {
	for wait := time.Minute; ; wait = time.Hour {
		select {
		case <-e.clock.After(wait):
		case <-ctx.Done():
			return nil
		}
		settings, err := e.store.Settings()
		if err != nil {
			return err
		}
		if settings.CleanUpDays > 0 {
			if _, _, err := e.keeper.Clean(ctx, "", e.now().Add(-time.Duration(settings.CleanUpDays)*day)); err != nil {
				e.log.Warn("some old worktrees could not be removed", "error", err)
			}
		}
		e.forgetConversations()
		err = e.store.Write(func(tx *store.Tx) error {
			return errors.Join(tx.PurgeTriggers(tx.Now.Add(-undoPeriod)), tx.PurgeSessions(tx.Now.Add(-undoPeriod)))
		})
		if err != nil {
			return err
		}
	}
}

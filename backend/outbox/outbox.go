// Package outbox makes stored wishes true. A wish is written in the transaction that caused it, so a crash
// or a dropped connection delays its effect and never loses it.
package outbox

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/feed"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

// Worker delivers the wishes of one kind, in order. Delivery is at least once.
type Worker[W store.Wish] struct {
	Store   *store.Store
	Clock   clockwork.Clock
	Log     *slog.Logger
	Deliver func(context.Context, W) error
	// Retry says how long to wait after the nth failure, or false to give up.
	Retry func(err error, failures int) (time.Duration, bool)
}

// Serve delivers until ctx ends.
func (w Worker[W]) Serve(ctx context.Context) error {
	changes := w.Store.Feed.Subscribe(feed.Effects)
	defer changes.Close()
	for ctx.Err() == nil {
		changes.Take()
		var wish W
		effect, ok, err := w.Store.NextEffect(wish.EffectKind())
		if err != nil {
			return err
		}
		wait := time.Hour
		if ok {
			wait = effect.DueAt.Sub(stamp.Of(w.Clock.Now()))
		}
		if wait > 0 {
			changes.Wait(ctx, w.Clock, wait)
		} else if err := w.deliver(ctx, effect); err != nil {
			return err
		}
	}
	return nil
}

func (w Worker[W]) deliver(ctx context.Context, effect store.Effect) error {
	var wish W
	failure := json.Unmarshal(effect.Payload, &wish)
	if failure == nil {
		failure = w.Deliver(ctx, wish)
	}
	return w.Store.Jot(func(tx *store.Tx) error {
		if failure != nil {
			if wait, again := w.Retry(failure, effect.Failures+1); again {
				return tx.PostponeEffect(effect, tx.Now.Add(wait))
			}
			w.Log.Warn("gave up on an effect", "kind", effect.Kind, "error", failure)
		}
		return tx.SettleEffect(effect)
	})
}

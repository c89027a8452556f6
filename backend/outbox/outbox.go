// Package outbox makes stored wishes true. A wish is written in the transaction that caused it, so a crash
// or a dropped connection delays its effect and never loses it.
package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/feed"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

// Worker delivers the wishes of one kind, in order. Delivery is at least once.
type Worker[W store.Wish] struct {
	Store *store.Store
	Clock clockwork.Clock
	Log   *slog.Logger
	// Gather is how long a wish waits for others to be delivered with it. With none, each goes alone.
	Gather  time.Duration
	Deliver func(context.Context, []W) error
	// Longest is the most that a wish is ever put off, if there is such a limit. One that is due later is from
	// before the clock was set back, and is due now.
	Longest time.Duration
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
		if !ok {
			changes.Wait(ctx, w.Clock, time.Hour)
			continue
		}
		now, effects := stamp.Of(w.Clock.Now()), []store.Effect{effect}
		if wait := effect.DueAt.Add(w.Gather).Sub(now); wait > 0 && (w.Longest == 0 || wait <= w.Longest) {
			changes.Wait(ctx, w.Clock, min(wait, longestNap))
			continue
		}
		if w.Gather > 0 {
			effects, err = w.Store.DueEffects(effect.Kind, now)
		}
		if err == nil {
			err = w.deliver(ctx, effects)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// longestNap bounds how late a wish is after the computer has slept, during which timers stand still.
const longestNap = 5 * time.Second

func (w Worker[W]) deliver(ctx context.Context, effects []store.Effect) error {
	wishes := make([]W, len(effects))
	var failure error
	for i, effect := range effects {
		failure = errors.Join(failure, json.Unmarshal(effect.Payload, &wishes[i]))
	}
	if failure == nil {
		failure = w.Deliver(ctx, wishes)
	}
	if failure != nil && ctx.Err() != nil {
		return nil //nolint:nilerr // cut short by quitting, so it is simply due again at the next start
	}
	return w.Store.Jot(func(tx *store.Tx) (err error) {
		for _, effect := range effects {
			if failure != nil {
				if wait, again := w.Retry(failure, effect.Failures+1); again {
					err = errors.Join(err, tx.PostponeEffect(effect, tx.Now.Add(wait)))
					continue
				}
				w.Log.Warn("gave up on an effect", "kind", effect.Kind, "error", failure)
			}
			err = errors.Join(err, tx.SettleEffect(effect))
		}
		return err
	})
}

// Package labels keeps a state label on each issue that a trigger has picked up, and assigns it. Nothing calls
// it when a session changes: it works out what is wanted from the records, and the outbox makes that true.
//
// Every write is stored before it is sent and checked against the issue afterwards, so it is made once.
// A label that someone else has changed is left as they made it.
package labels

import (
	"context"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/outbox"
	"switchboard/backend/pace"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// Writer owns what triggers write to issues.
type Writer struct {
	Store  *store.Store
	Clock  clockwork.Clock
	Log    *slog.Logger
	GitHub *github.Hub

	mu sync.Mutex // guards turns
	// turns has a lock for each host, held from reading an issue until the write that follows is recorded.
	turns map[string]chan struct{}
}

// wish asks for a claim's issue to be brought up to date. What that takes is decided when its turn comes.
type wish struct {
	EventID string `json:"eventId"`
}

// EffectKind names the outbox's worker for issues.
func (wish) EffectKind() string { return "issue" }

// Serve keeps what each claim wants in step with its event and session, until ctx ends.
func (w *Writer) Serve(ctx context.Context) error {
	changes := w.Store.Feed.Subscribe(feed.Sessions, feed.Events, feed.Triggers, feed.Worktrees)
	defer changes.Close()
	for ctx.Err() == nil {
		if err := w.follow(changes.Take()); err != nil {
			return err
		}
		changes.Wait(ctx, w.Clock, time.Hour)
	}
	return nil
}

func (w *Writer) follow(batch feed.Batch) error {
	moved := func(q store.Queries) (moved []store.ClaimStanding, err error) {
		standings, err := q.ClaimStandings(batch)
		for _, s := range standings {
			if s.Now != s.Noted {
				moved = append(moved, s)
			}
		}
		return moved, err
	}
	if standings, err := moved(w.Store.Queries); err != nil || len(standings) == 0 {
		return err
	}
	// A note that a power cut loses is worked out again at the next start.
	return w.Store.Jot(func(tx *store.Tx) error {
		standings, err := moved(tx.Queries)
		for i := 0; err == nil && i < len(standings); i++ {
			err = note(tx, standings[i])
		}
		return err
	})
}

func note(tx *store.Tx, s store.ClaimStanding) error {
	c, _, err := tx.Claim(s.EventID)
	if err != nil {
		return err
	}
	was := c
	c.Standing, c.Busy = s.Now, s.Now.Waiting || s.Now.Session.Live()
	if c.Want = wanted(was.Want, was.Standing, s.Now); c.Want != was.Want {
		c.WantedAt = tx.Now
	}
	// A claim that was pending already has its wish, which keeps its place and its pause after a failure.
	unchanged := c.Want == was.Want && pending(was)
	if err := tx.SaveClaim(c); err != nil || unchanged || !pending(c) {
		return err
	}
	return tx.Want("issue/"+c.EventID, wish{c.EventID})
}

// Deliver makes the writes until ctx ends. An issue whose write fails waits apart from the others.
func (w *Writer) Deliver(ctx context.Context) error {
	return outbox.Worker[wish]{
		Store: w.Store, Clock: w.Clock, Log: w.Log, Longest: pace.Backoff(fault.NeedsUser, math.MaxInt),
		Deliver: func(ctx context.Context, wishes []wish) error {
			_, err := w.advance(ctx, wishes[0].EventID, pending)
			return err
		},
		// A refusal is no error here, so whatever fails can pass or be mended.
		Retry: func(err error, failures int) (time.Duration, bool) {
			return pace.Backoff(fault.From(err).Kind, failures), true
		},
	}.Serve(ctx)
}

// Claim settles whose an event's issue is, ahead of a launch, and says why if it is not this computer's.
// It changes the filter to what a recheck must ask of an issue whose label has been taken off.
func (w *Writer) Claim(ctx context.Context, sessionID, eventID string, filter *source.Filter) (lost string, err error) {
	c, ok, err := w.Store.Claim(eventID)
	if err != nil || !ok || !c.Terms.Writes.StateLabels {
		return "", err
	}
	if err := w.follow(feed.Batch{Changes: []feed.Change{{Topic: feed.Sessions, ID: sessionID}}}); err != nil {
		return "", err
	}
	if c, err = w.advance(ctx, eventID, claiming); err != nil || c.Forced {
		return "", err
	}
	if !c.Progress.Held {
		return c.Progress.Lost, nil
	}
	issues := *filter.Issues
	issues.Label = ""
	// Taking this label off is how a person calls off an issue that waits.
	if working := c.Terms.Writes.Names().Working; among(c.Progress.Ours, working) && c.Progress.Done == trigger.Working {
		issues.Label = working
	}
	filter.Issues = &issues
	return "", nil
}

// advance takes steps for as long as the claim calls for one, and returns it.
func (w *Writer) advance(ctx context.Context, eventID string, due func(trigger.Claim) bool) (trigger.Claim, error) {
	for {
		c, _, err := w.Store.Claim(eventID)
		if err != nil || !due(c) {
			return c, err
		}
		turn := w.turn(c.Host)
		select {
		case turn <- struct{}{}:
		case <-ctx.Done():
			return c, ctx.Err()
		}
		err = w.step(ctx, w.GitHub.Client(c.Host), eventID, due)
		if <-turn; err != nil {
			return c, err
		}
	}
}

func (w *Writer) turn(host string) chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.turns == nil {
		w.turns = map[string]chan struct{}{}
	}
	if w.turns[host] == nil {
		w.turns[host] = make(chan struct{}, 1)
	}
	return w.turns[host]
}

// Package followup watches the pull requests that triggers' sessions have opened, and resumes a session when
// checks fail or a collaborator asks for changes.
//
// Every look judges the pull request as it stands, so nothing that a look finds has to be stored and a restart
// loses nothing. What is stored is the round: its causes, its place in the count and the resume, together.
package followup

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/pace"
	"switchboard/backend/store"
)

// longestNap bounds how late a look is after the computer has slept, during which timers stand still.
const longestNap = time.Second

// Follower owns the looks at pull requests.
type Follower struct {
	Store  *store.Store
	Clock  clockwork.Clock
	Log    *slog.Logger
	GitHub *github.Hub

	// Only Serve uses these.
	pulls map[store.Followed]*pull
	paces map[string]*pace.Pulls
	every time.Duration

	mu sync.Mutex // guards undos
	// undos has, by session, the way back from a round that Recheck has yet to judge. The store drops its own copy
	// when the round leaves the queue.
	undos map[string]*store.Undo
}

// now is wall time, which goes on while the computer sleeps.
func (f *Follower) now() time.Time { return f.Clock.Now().Round(0) }

// Serve looks at one pull request at a time, until ctx ends.
func (f *Follower) Serve(ctx context.Context) error {
	changes := f.Store.Feed.Subscribe(feed.Sessions, feed.Triggers, feed.Projects, feed.Settings)
	defer changes.Close()
	f.paces = map[string]*pace.Pulls{}
	for ctx.Err() == nil {
		if batch := changes.Take(); batch.Reset || len(batch.Changes) > 0 {
			if err := f.reload(); err != nil {
				return err
			}
		}
		switch next, wait := f.soonest(); {
		case next == nil:
			changes.Wait(ctx, f.Clock, time.Hour)
		case wait > 0:
			changes.Wait(ctx, f.Clock, min(wait, longestNap))
		default:
			f.take(ctx, next)
		}
	}
	return nil
}

// Recover takes back the rounds that an earlier engine left in the queue, and must come before anything leaves it.
// Their causes may have gone meanwhile, and the first look finds again those that stand.
func (f *Follower) Recover() error {
	queued, err := f.Store.QueuedRounds()
	for _, round := range queued {
		err = errors.Join(err, f.callOff(round, "Switchboard was restarted, and looks at the pull request again"))
	}
	return err
}

// reload makes the pulls those that are followed now, and calls off the queued rounds of any others.
func (f *Follower) reload() error {
	followed, err := f.Store.Followed()
	if err != nil {
		return err
	}
	pulls, sessions := map[store.Followed]*pull{}, map[string]bool{}
	for _, key := range followed {
		if pulls[key], sessions[key.SessionID] = f.pulls[key], true; pulls[key] == nil {
			pulls[key] = newPull(key, f.GitHub.Client(key.Host))
		}
		if f.paces[key.Host] == nil {
			f.paces[key.Host] = &pace.Pulls{}
		}
	}
	f.pulls = pulls
	queued, err := f.Store.QueuedRounds()
	for _, round := range queued {
		if err == nil && !sessions[round.SessionID] {
			err = f.callOff(round, unfollowed)
		}
	}
	if err != nil || len(pulls) == 0 {
		return err
	}
	settings, err := f.Store.Settings()
	f.every = time.Duration(settings.CheckSeconds) * time.Second
	return err
}

// soonest returns the pull request whose turn comes first, and how long that is.
func (f *Follower) soonest() (next *pull, wait time.Duration) {
	now, first, counts := f.now(), map[string]*pull{}, map[string]int{}
	for key, p := range f.pulls {
		counts[key.Host]++
		if other := first[key.Host]; other == nil || p.due(now, f.every).Before(other.due(now, f.every)) {
			first[key.Host] = p
		}
	}
	for host, p := range first {
		own := max(p.due(now, f.every).Sub(now), p.client.PausedUntil().Sub(now), f.paces[host].Wait(now, counts[host], f.every, p.client.Budget()))
		if next == nil || own < wait {
			next, wait = p, own
		}
	}
	return next, wait
}

// due is when a pull request wants its next look. A last look in the future means that the clock was set back.
func (p *pull) due(now time.Time, every time.Duration) time.Time {
	if p.lookedAt.After(now) {
		return time.Time{}
	}
	if p.failure != nil {
		every = max(every, pace.Backoff(fault.From(p.failure).Kind, p.streak))
	}
	return p.lookedAt.Add(max(every, p.status.PollInterval))
}

// take gives a pull request its turn. A failure only puts off the next.
func (f *Follower) take(ctx context.Context, p *pull) {
	ctx, counted := github.Tally(ctx)
	p.requests = 1
	err := f.look(ctx, p)
	p.lookedAt = f.now()
	f.paces[p.Host].Looked(p.lookedAt, p.requests, counted.Load())
	if err == nil || ctx.Err() != nil {
		p.failure, p.streak = nil, 0
		return
	}
	if p.failure == nil || p.failure.Error() != err.Error() {
		f.Log.Warn("a look at a pull request failed", "repo", p.Repo, "number", p.Number, "error", err)
	}
	p.failure = err
	p.streak++
}

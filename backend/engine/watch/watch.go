// Package watch runs the sources. Each list is read once for all the triggers that share it, at the pace
// that the account's budget allows, and what is found is stored together with the source's new state.
package watch

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/config"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/pace"
	"switchboard/backend/source"
	"switchboard/backend/store"
)

// longestNap bounds how late a look is after the computer has slept, during which timers stand still.
const longestNap = time.Second

// shortestSleep is the jump of the clock between two naps that is taken for a sleep.
const shortestSleep = 10 * time.Second

// Watcher owns the schedule of looks.
type Watcher struct {
	Store    *store.Store
	Clock    clockwork.Clock
	Log      *slog.Logger
	GitHub   *github.Hub
	Sources  map[source.Kind]source.Source
	Dispatch *dispatch.Dispatcher
	Refs     Refs
	// Woke is called when the computer has slept.
	Woke func()

	// pushes has the keys of the polls that LookNow was called for. It has no need of mu, which a reload holds for long.
	pushes  sync.Map
	changes atomic.Pointer[feed.Reader]

	// covered holds each trigger's coverage as it was last stored.
	covered sync.Map

	mu    sync.Mutex // guards polls, and every field of a poll but turn
	polls map[store.PollKey]*poll
}

// Refs follows the branches that warm worktrees are on, at the same pace and on the same budget as the triggers.
type Refs interface {
	// Repos lists the repositories to look at. It is asked again when feed.Residents changes.
	Repos() ([]source.Repo, error)
	Look(ctx context.Context, repo source.Repo) (source.Found, error)
}

// Partial is a source that reads only what it has been told is new.
type Partial interface {
	// Reread makes a trigger's next look read everything, without a pause before it.
	Reread(triggerID string)
}

// LookNow makes the list of a trigger that is not on GitHub due at once, or as soon as its look in progress ends. It does not block.
func (w *Watcher) LookNow(kind source.Kind, triggerID string) {
	w.pushes.Store(store.PollKey{Repo: triggerID, Kind: kind}, nil)
	if changes := w.changes.Load(); changes != nil {
		changes.Nudge()
	}
}

// lane names the polls that take turns: those of an account, and all the schedules. A server can hang, so each
// trigger on one has a lane to itself.
func lane(key store.PollKey) store.PollKey {
	if key.Kind == source.KindMCP {
		return key
	}
	return store.PollKey{Host: key.Host}
}

// poll is what is remembered of one list between looks. All of it may be lost in a restart.
type poll struct {
	key store.PollKey
	// turn is held for the length of a look, so that each begins from the state that the last one stored.
	turn chan struct{}
	wish pace.Poll
	// lookedAt is when the last look began, and checkedAt the last that succeeded.
	lookedAt, checkedAt time.Time
	// next is when a source that is not on GitHub wants its next look, and stale is true if its trigger has changed or LookNow was called since.
	next  time.Time
	stale bool
	// failure is the last look's, and streak counts those in a row of its kind.
	failure  error
	streak   int
	troubles map[string]string
	// strikes counts, for each trigger, the failures in a row that only the user can mend.
	strikes map[string]int
}

// now is wall time, which goes on while the computer sleeps.
func (w *Watcher) now() time.Time { return w.Clock.Now().Round(0) }

// Serve looks at each list when it is due, until ctx ends. A lane has one scheduled look at a time.
func (w *Watcher) Serve(ctx context.Context) error {
	changes := w.Store.Feed.Subscribe(feed.Triggers, feed.Projects, feed.Settings, feed.Residents)
	defer changes.Close()
	w.changes.Store(changes)
	ctx, cancel := context.WithCancel(ctx)
	var looks sync.WaitGroup
	defer looks.Wait()
	defer cancel()
	var looking sync.Map
	var settings config.Settings
	awake := w.now()
	for ctx.Err() == nil {
		if batch := changes.Take(); batch.Reset || len(batch.Changes) > 0 {
			var err error
			if settings, err = w.reload(batch); err != nil {
				return err
			}
		}
		// A look nudges when it ends. Noting who is busy first keeps one that ends meanwhile from being repeated.
		busy := map[store.PollKey]bool{}
		for lane := range looking.Range {
			busy[lane.(store.PollKey)] = true //nolint:forcetypeassert // only lanes are stored
		}
		nap := longestNap
		for lane, next := range w.soonest(settings, busy) {
			if next.wait > 0 {
				nap = min(nap, next.wait)
				continue
			}
			looking.Store(lane, nil)
			looks.Go(func() {
				_, _ = w.look(ctx, next.poll, "") // a failure is kept in the poll, where the triggers show it
				looking.Delete(lane)
				changes.Nudge()
			})
		}
		changes.Wait(ctx, w.Clock, nap)
		before := awake
		if awake = w.now(); awake.Sub(before) >= shortestSleep && w.Woke != nil {
			w.Woke()
		}
	}
	return nil
}

// reload makes the polls those that some trigger needs. A list that is new since the start is not due at
// once, because whoever made its trigger checks it.
func (w *Watcher) reload(batch feed.Batch) (config.Settings, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	keys, err := w.Store.WatchedLists()
	if err != nil {
		return config.Settings{}, err
	}
	followed, err := w.Refs.Repos()
	if err != nil {
		return config.Settings{}, err
	}
	for _, repo := range followed {
		keys = append(keys, store.PollKey{Host: repo.Host, Repo: repo.Name, Kind: source.KindRef})
	}
	polls := map[store.PollKey]*poll{}
	for _, key := range keys {
		if w.polls[key] == nil && !batch.Reset {
			w.poll(key).lookedAt = w.now()
		}
		polls[key] = w.poll(key)
		if !key.Kind.OnGitHub() && (batch.Reset || polls[key].checkedAt.IsZero() || slices.ContainsFunc(batch.Changes, func(c feed.Change) bool {
			return c.Topic == feed.Triggers && (c.ID == key.Repo || c.ID == "")
		})) {
			polls[key].stale = true
		}
	}
	w.polls = polls
	return w.Store.Settings()
}

// poll needs mu.
func (w *Watcher) poll(key store.PollKey) *poll {
	if w.polls == nil {
		w.polls = map[store.PollKey]*poll{}
	}
	if w.polls[key] == nil {
		w.polls[key] = &poll{key: key, turn: make(chan struct{}, 1), strikes: map[string]int{}}
	}
	return w.polls[key]
}

type due struct {
	poll *poll
	wait time.Duration
}

// before settles a tie by the key, so that the order of looks is the same every time.
func (d due) before(other due) bool {
	return cmp.Or(cmp.Compare(d.wait, other.wait), cmp.Compare(d.poll.key.Repo, other.poll.key.Repo), cmp.Compare(d.poll.key.Kind, other.poll.key.Kind)) < 0
}

// soonest returns the poll that is due first in each lane that is not busy.
func (w *Watcher) soonest(settings config.Settings, busy map[store.PollKey]bool) map[store.PollKey]due {
	w.mu.Lock()
	defer w.mu.Unlock()
	for key := range w.pushes.Range {
		w.pushes.Delete(key)
		if p := w.polls[key.(store.PollKey)]; p != nil { //nolint:forcetypeassert // only keys are stored
			p.stale = true
		}
	}
	lanes := map[store.PollKey][]*poll{}
	for key, p := range w.polls {
		if lane := lane(key); !busy[lane] {
			lanes[lane] = append(lanes[lane], p)
		}
	}
	now, soonest := w.now(), map[store.PollKey]due{}
	for lane, polls := range lanes {
		intervals, paused := w.intervals(lane.Host, polls, settings)
		var first due
		for i, p := range polls {
			if wait := p.wait(now, intervals[i]); i == 0 || (due{p, wait}).before(first) {
				first = due{p, wait}
			}
		}
		if paused.After(now) {
			first.wait = max(first.wait, paused.Sub(now))
		}
		soonest[lane] = first
	}
	return soonest
}

// intervals shares an account's budget among its polls, and says until when GitHub has paused it.
func (w *Watcher) intervals(host string, polls []*poll, settings config.Settings) ([]time.Duration, time.Time) {
	if host == "" {
		return make([]time.Duration, len(polls)), time.Time{}
	}
	client := w.GitHub.Client(host)
	// Someone who has just touched one of a repository's lists is likely to touch the other.
	changed := map[string]time.Time{}
	for _, p := range polls {
		if p.wish.ChangedAt.After(changed[p.key.Repo]) {
			changed[p.key.Repo] = p.wish.ChangedAt
		}
	}
	wishes := make([]pace.Poll, len(polls))
	for i, p := range polls {
		wishes[i] = p.wish
		wishes[i].ChangedAt = changed[p.key.Repo]
		wishes[i].Base = time.Duration(settings.CheckSeconds) * time.Second
		wishes[i].Busy = time.Duration(min(settings.BusyCheckSeconds, settings.CheckSeconds)) * time.Second
	}
	return pace.Intervals(w.now(), wishes, client.Budget()), client.PausedUntil()
}

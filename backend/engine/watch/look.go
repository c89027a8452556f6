package watch

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/pace"
	"switchboard/backend/project"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// strikesToPause is how many checks in a row may fail for a reason that only the user can mend.
const strikesToPause = 5

func keyOf(p project.Project, t trigger.Trigger) store.PollKey {
	if !t.Filter.Kind.OnGitHub() {
		return store.PollKey{Repo: t.ID, Kind: t.Filter.Kind}
	}
	return store.PollKey{Host: p.Host, Repo: p.Repo, Kind: t.Filter.Kind}
}

// Check looks at a trigger's list now and returns how many new events the trigger got.
func (w *Watcher) Check(ctx context.Context, p project.Project, t trigger.Trigger) (int, error) {
	w.mu.Lock()
	list := w.poll(keyOf(p, t))
	list.lookedAt = w.now() // so that no scheduled look follows on this one's heels
	w.mu.Unlock()
	fresh, err := w.look(github.Urgent(ctx), list, t.ID)
	w.mu.Lock()
	defer w.mu.Unlock()
	if trouble := list.troubles[t.ID]; err == nil && trouble != "" && !t.Filter.Kind.OnGitHub() {
		err = fault.New(fault.Unavailable, "%s", trouble)
	}
	return fresh[t.ID], err
}

// Describe adds to a trigger how its checks are going.
func (w *Watcher) Describe(p project.Project, t *trigger.Trigger) {
	w.mu.Lock()
	defer w.mu.Unlock()
	list := w.polls[keyOf(p, *t)]
	if list == nil || t.Paused {
		return
	}
	if t.BaselineAt != 0 {
		t.CheckedAt = stamp.Of(list.checkedAt)
	}
	if list.failure != nil {
		t.CheckError = list.failure.Error()
	} else {
		t.CheckError = list.troubles[t.ID]
	}
}

// wait says how long until the poll is due. A last look in the future means that the clock was set back.
func (p *poll) wait(now time.Time, interval time.Duration) time.Duration {
	if p.failure != nil && !fault.Is(p.failure, fault.RateLimited) {
		interval = pace.Backoff(fault.From(p.failure).Kind, p.streak)
	}
	switch {
	case p.lookedAt.After(now) || p.stale:
		return 0
	case p.key.Kind.OnGitHub() || p.failure != nil && p.next.IsZero():
	case p.next.IsZero():
		return longestNap
	default:
		return p.next.Sub(now)
	}
	return p.lookedAt.Add(interval).Sub(now)
}

// look reads a list and returns each trigger's count of new events. askedFor is the trigger that a person
// is checking, if one is: then a failure counts against that trigger alone.
func (w *Watcher) look(ctx context.Context, p *poll, askedFor string) (map[string]int, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	began := w.now()
	w.mu.Lock()
	p.stale = false
	w.mu.Unlock()
	if partial, ok := w.Sources[p.key.Kind].(Partial); ok && askedFor != "" {
		partial.Reread(askedFor)
	}
	ctx, counted := github.Tally(ctx)
	var found source.Found
	var fresh map[string]int
	triggers, err := w.Store.Watchers(p.key)
	if p.key.Kind == source.KindRef {
		found, err = w.Refs.Look(ctx, source.Repo{Host: p.key.Host, Name: p.key.Repo})
	} else if err == nil && len(triggers) > 0 {
		found, fresh, err = w.read(ctx, p.key, triggers)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	w.mu.Lock()
	p.lookedAt, p.wish.Cost = began, pace.Cost(p.wish.Cost, counted.Load())
	var struckOut []string
	if err == nil {
		p.succeed(found, w.now())
	} else {
		if p.failure == nil || p.failure.Error() != err.Error() {
			w.Log.Warn("a check failed", "repo", p.key.Repo, "source", p.key.Kind, "error", err)
		}
		struckOut = p.fail(err, triggers, askedFor)
		// A source that fails may say when to try again.
		p.next = found.Next
	}
	w.mu.Unlock()

	w.cover(triggers, found, err)
	for _, t := range triggers {
		w.Store.Feed.Publish(feed.Change{Topic: feed.Checks, ID: t.ProjectID})
	}
	for _, id := range struckOut {
		if err := w.pause(id, err); err != nil {
			w.Log.Error("cannot pause a trigger", "trigger", id, "error", err)
		}
	}
	return fresh, err
}

func (p *poll) succeed(found source.Found, now time.Time) {
	p.checkedAt, p.next, p.failure, p.streak = now, found.Next, nil, 0
	p.troubles = found.Troubles
	clear(p.strikes)
	p.wish.Expecting, p.wish.MinInterval = found.Expecting, found.MinInterval
	if found.Changed {
		p.wish.ChangedAt = now
	}
}

// fail returns the triggers that have now failed too often.
func (p *poll) fail(err error, triggers []trigger.Trigger, askedFor string) (struckOut []string) {
	if !fault.Is(p.failure, fault.From(err).Kind) {
		p.streak = 0
	}
	p.failure = err
	if askedFor == "" || p.streak == 0 {
		p.streak++
	}
	if !fault.Is(err, fault.NeedsUser, fault.NotFound) {
		return nil
	}
	for _, t := range triggers {
		if askedFor != "" && askedFor != t.ID {
			continue
		}
		if p.strikes[t.ID]++; p.strikes[t.ID] >= strikesToPause {
			delete(p.strikes, t.ID)
			struckOut = append(struckOut, t.ID)
		}
	}
	return struckOut
}

func (w *Watcher) pause(id string, cause error) error {
	return w.Store.Write(func(tx *store.Tx) error {
		t, err := tx.Trigger(id)
		if err != nil || t.Paused {
			return err
		}
		return dispatch.PauseAndTell(tx, t, fmt.Sprintf("Paused after %d failed checks: %v", strikesToPause, cause))
	})
}

func (w *Watcher) read(ctx context.Context, key store.PollKey, triggers []trigger.Trigger) (source.Found, map[string]int, error) {
	saved, err := w.Store.Poll(key)
	if err != nil {
		return source.Found{}, nil, err
	}
	look := source.Look{Repo: source.Repo{Host: key.Host, Name: key.Repo}, State: saved.State, Now: w.now(), Known: w.known, Own: w.own}
	look.Names = w.names(look.Repo, "")
	for _, t := range triggers {
		watch := source.Watch{TriggerID: t.ID, Filter: t.Filter, Baseline: t.BaselineAt.Time()}
		if t.Writes.StateLabels {
			watch.StateLabels = t.Writes.Names().All()
		}
		look.Watches = append(look.Watches, watch)
	}
	found, err := w.Sources[key.Kind].Look(ctx, look)
	if err != nil {
		return found, nil, err
	}
	seenAt, watching := stamp.Of(w.now()), triggers
	triggers = slices.DeleteFunc(slices.Clone(triggers), func(t trigger.Trigger) bool {
		return t.BaselineAt != 0 && len(found.Events[t.ID]) == 0 && found.Unfit[t.ID] == ""
	})
	if len(triggers) == 0 && bytes.Equal(found.State, saved.State) {
		return found, nil, nil
	}
	fresh := map[string]int{}
	err = w.Store.Write(func(tx *store.Tx) (err error) {
		// First, so that a failure after a pass is a new problem.
		for i := 0; found.Passed != nil && i < len(watching); i++ {
			if err := dispatch.Passed(tx, watching[i].ID, found.Passed); err != nil {
				return err
			}
		}
		for _, t := range triggers {
			if fresh[t.ID], err = w.receive(tx, t, found, seenAt); err != nil {
				return err
			}
		}
		if err := dispatch.Reassign(tx, found.Assignees); err != nil {
			return err
		}
		if err := tx.SetDefaultBranch(key.Host, key.Repo, found.DefaultBranch); err != nil {
			return err
		}
		return tx.SavePoll(key, found.State)
	})
	if err != nil {
		found.Next = time.Time{}
		if partial, ok := w.Sources[key.Kind].(Partial); ok {
			partial.Reread(key.Repo)
		}
	}
	return found, fresh, err
}

// known errs towards no, which costs a request and loses nothing.
func (w *Watcher) known(triggerID, key string) bool {
	known, err := w.Store.HasEvent(triggerID, key)
	return known && err == nil
}

func (w *Watcher) own(subject string) ([]github.Edit, error) {
	claims, err := w.Store.ClaimsOn(subject)
	if err != nil {
		return nil, err
	}
	byTools, err := w.Store.CardEdits(subject)
	return append(trigger.OwnEdits(claims), byTools...), err
}

func (w *Watcher) names(repo source.Repo, except string) func() ([]string, error) {
	return sync.OnceValues(func() ([]string, error) { return w.Store.CommentNames(repo, except) })
}

// receive stores what was found for a trigger, unless the trigger has changed since the look began. Each
// such change makes it take a new baseline, which lists what is dropped here.
func (w *Watcher) receive(tx *store.Tx, then trigger.Trigger, found source.Found, seenAt stamp.Time) (int, error) {
	t, err := tx.Trigger(then.ID)
	if fault.Is(err, fault.NotFound) {
		return 0, nil
	}
	if err != nil || t.Paused || t.Epoch != then.Epoch {
		return 0, err
	}
	if reason := found.Unfit[t.ID]; reason != "" {
		return 0, dispatch.PauseAndTell(tx, t, reason)
	}
	fresh, err := w.Dispatch.Receive(tx, t, found.Events[t.ID], seenAt)
	// A baseline takes one look that went wholly right.
	if err != nil || t.BaselineAt != 0 || found.Troubles[t.ID] != "" && t.Filter.Kind.OnGitHub() {
		return fresh, err
	}
	t.BaselineAt = stamp.Of(found.At)
	return fresh, tx.SaveTrigger(t)
}

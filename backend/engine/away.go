package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"switchboard/backend/feed"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

const (
	// awayAfter is how long the window has to go unused for the user to have been away.
	awayAfter = 30 * time.Minute
	// awayRows bounds the sessions that Away lists.
	awayRows = 100
)

// AskAway says from when. If it does not, that is when the user last went away, or else a day ago.
type AskAway struct {
	Since stamp.Time `json:"since,omitzero"`
}

// Away is what happened while the user was not looking.
type Away struct {
	Since stamp.Time `json:"since"`
	store.Tally
	// CostUSD is the agents' own estimate.
	CostUSD float64 `json:"costUsd"`
	// Sessions has those that need the user first, then the newest. More is true if some are left out.
	Sessions []session.Session `json:"sessions"`
	More     bool              `json:"more"`
	// Troubled are the triggers that have paused themselves, whose checks fail, or that have events waiting.
	Troubled []trigger.Trigger `json:"troubled"`
}

// Away sums up what started, what came of it, what needs the user and what it cost.
func (e *Engine) Away(ctx context.Context, in AskAway) (Away, error) {
	a, err := store.Read(e.store, func(q store.Queries) (a Away, err error) {
		was, err := q.Presence()
		if err != nil {
			return a, err
		}
		if was.UserAt != 0 && e.now().Sub(was.UserAt) > awayAfter {
			was.LeftAt = was.UserAt
		}
		a.Since = cmp.Or(in.Since, was.LeftAt, e.now().Add(-day))
		if a.Tally, err = q.TallySince(a.Since); err != nil {
			return a, err
		}
		if a.CostUSD, err = q.CostSince(a.Since); err != nil {
			return a, err
		}
		if a.Sessions, err = q.SessionsSince(a.Since, awayRows+1); err != nil {
			return a, err
		}
		a.Sessions, a.More = a.Sessions[:min(len(a.Sessions), awayRows)], len(a.Sessions) > awayRows
		a.Troubled, err = q.AllTriggers()
		return a, err
	})
	if err == nil {
		err = e.describe(ctx, a.Troubled)
	}
	a.Troubled = slices.DeleteFunc(a.Troubled, func(t trigger.Trigger) bool { return t.PausedReason == "" && t.CheckError == "" && t.Waiting == 0 })
	return a, err
}

// Return says whether the user has just come back to something new.
type Return struct {
	News bool `json:"news"`
}

// Present notes that the user is at the window.
func (e *Engine) Present(context.Context, None) (r Return, err error) {
	var left stamp.Time
	err = e.store.Jot(func(tx *store.Tx) error {
		return tx.EditPresence(func(p *store.Presence) {
			if p.UserAt != 0 && tx.Now.Sub(p.UserAt) > awayAfter {
				left, p.LeftAt = p.UserAt, p.UserAt
				tx.Touch(feed.Coverage, "")
			}
			p.UserAt = tx.Now
		})
	})
	if err != nil || left == 0 {
		return r, err
	}
	t, err := e.store.TallySince(left)
	if err != nil {
		return r, err
	}
	asking, err := e.store.AskingSince(left)
	return Return{News: t.Started+t.Finished+t.Failed+t.Jobs+t.MacroRuns+asking > 0}, err
}

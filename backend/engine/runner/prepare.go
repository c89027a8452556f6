package runner

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"switchboard/backend/engine/keeper"
	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// lapsed is the error of a start whose reason has gone away.
type lapsed string

func (l lapsed) Error() string { return string(l) }

// briefing is what a session that an event caused has yet to learn from its source.
type briefing struct {
	source source.Source
	about  source.About
	// recheck is false when a person has asked for this session, or has had a hand in it.
	recheck bool
	// untouched is true when nothing is lost by withdrawing the session.
	untouched bool
	eventID   string
	prompt    session.Message
	seenAt    stamp.Time
}

// briefing returns nothing for a session that has no event, or already has its context.
func (r *run) briefing(s session.Session) (*briefing, error) {
	attempts, err := r.Store.Attempts(s.ID)
	if err != nil || len(attempts) > 0 || s.EventLabel == "" || s.Begun() {
		return nil, err
	}
	event, err := r.Store.Event(s.EventID)
	if err != nil {
		return nil, err
	}
	start, err := r.Store.Start(s.StartID)
	if err != nil {
		return nil, err
	}
	p, err := r.Store.Project(s.ProjectID)
	if err != nil {
		return nil, err
	}
	first, err := r.Store.FirstMessage(s.ID)
	if err != nil {
		return nil, err
	}
	repo := trigger.RepoOf(p.Source(), event.Found)
	untouched, err := r.Store.Untouched(s.ID)
	return &briefing{
		source:    r.Sources[event.Kind],
		about:     source.About{Repo: repo, Filter: start.Frozen.Filter, Event: event.Found, TrustAuthor: start.Frozen.TrustAuthor},
		recheck:   s.Automatic && untouched,
		untouched: untouched,
		eventID:   event.ID,
		prompt:    first,
		seenAt:    event.SeenAt,
	}, err
}

// prepare makes the workspace ready and, meanwhile, claims the issue and asks the source whether the reason
// still stands and for the context. No worktree is made for a reason that has lapsed.
func (r *run) prepare(ctx context.Context, place *keeper.Place, brief *briefing) error {
	timing := &r.attempt.Timing
	defer r.timed(&timing.Outside)()
	stands := make(chan struct{})
	var notes []session.Message
	steps, ctx := errgroup.WithContext(github.Urgent(ctx))
	steps.Go(func() error {
		if brief == nil {
			close(stands)
			return nil
		}
		defer r.timed(&timing.GitHub)()
		lost, err := r.Labels.Claim(ctx, r.id, brief.eventID, &brief.about.Filter)
		if err != nil {
			return err
		}
		if lost != "" && brief.untouched {
			return lapsed(lost)
		}
		if brief.recheck {
			reason, err := brief.source.Recheck(ctx, brief.about)
			if err != nil {
				return err
			}
			if reason != "" {
				return lapsed(reason)
			}
		}
		close(stands)
		found, err := brief.source.Context(ctx, brief.about)
		if found.Summary != "" {
			brief.prompt.Extra.Context = &found
		}
		return err
	})
	steps.Go(func() error {
		fetched := r.timed(&timing.Fetch)
		sha, err := r.Keeper.Base(ctx, place)
		if fetched(); err != nil {
			return err
		}
		select {
		case <-stands:
		case <-ctx.Done():
			return ctx.Err()
		}
		defer r.timed(&timing.Worktree)()
		if err := r.Keeper.Make(ctx, place, sha); err != nil {
			return err
		}
		notes = r.Keeper.Furnish(ctx, place, r.caption)
		return ctx.Err()
	})
	if err := steps.Wait(); err != nil {
		return err
	}
	// Not before: with a note in it, a session that is then held would no longer be rechecked or withdrawn.
	return r.Keeper.Furnished(place, notes)
}

// timed returns the function that stores how many milliseconds have passed.
func (r *run) timed(into *float64) func() {
	began := r.Clock.Now()
	return func() { *into = milliseconds(r.Clock.Since(began)) }
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// caption says what a start or a step is busy with. Failing to store it fails nothing.
func (r *run) caption(detail string) {
	_ = r.Store.Jot(func(tx *store.Tx) error {
		_, err := tx.EditSession(r.id, func(s *session.Session) {
			if s.State == session.Starting || s.State == session.Working {
				s.Detail = detail
			}
		})
		return err
	})
}

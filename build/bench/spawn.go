package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/stage"
)

// start is one launch, as the engine reports it and as it looked from outside.
type start struct {
	session.Timing
	// observed runs from GitHub's last answer to the look, to the agent's process showing in /proc.
	observed time.Duration
}

// spawn measures the engine's own share of the time from seeing an event to spawning its agent.
func spawn(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newScene(ctx, 3, bothKinds)
	return func(ctx context.Context) (result, error) {
		var starts []start
		for i := range pick(b, 10, 4) {
			one, err := s.timeStart(stage.User(ctx), s.repos[i%3], kinds[i%2])
			if err != nil {
				return result{}, err
			}
			starts = append(starts, one)
		}
		each := func(part func(start) float64) (all []time.Duration) {
			for _, one := range starts {
				all = append(all, fromMillis(part(one)))
			}
			return all
		}
		observed := each(func(s start) float64 { return s.observed.Seconds()*1000 - s.Outside })
		reported := each(func(s start) float64 { return s.Total - s.Outside })
		share := max(median(observed), median(reported))
		return result{
			lines: []line{{
				what:   "Event seen → agent process spawned, less GitHub, fetch and worktree, median",
				figure: fmt.Sprintf("%s (worst %s)", millis(share), millis(slices.Max(observed))), target: "≤ 50 ms", met: share <= 50*time.Millisecond,
			}},
			note: fmt.Sprintf("%d starts. The engine reports %s of its own; timing the whole from outside gives %s. Apart, and overlapping: GitHub %s, fetch %s, worktree %s.",
				len(starts), millis(median(reported)), millis(median(observed)), millis(median(each(func(s start) float64 { return s.GitHub }))),
				millis(median(each(func(s start) float64 { return s.Fetch }))), millis(median(each(func(s start) float64 { return s.Worktree })))),
		}, nil
	}, err
}

func (s *scene) timeStart(ctx context.Context, r *repo, kind source.Kind) (start, error) {
	r.push()
	fired := time.Now()
	r.fire(kind)
	var spawned time.Time
	var both errgroup.Group
	both.Go(func() error {
		_, err := api.CheckTrigger.Call(ctx, s, engine.Ref{ID: r.triggers[kind]})
		return err
	})
	both.Go(func() error {
		err := poll(ctx, "the agent's process", 2*time.Millisecond, func() bool { return slices.ContainsFunc(children(s.PID), isAgent) })
		spawned = time.Now()
		return err
	})
	if err := both.Wait(); err != nil {
		return start{}, err
	}
	event, err := s.seen(ctx, r, kind, fired)
	if err != nil {
		return start{}, err
	}
	detail, err := stage.Until(ctx, s.Stage, api.GetSession, engine.Ref{ID: event.SessionID}, func(d engine.SessionDetail) bool {
		return len(d.Attempts) > 0 && d.Attempts[0].EndedAt != 0
	})
	if err != nil {
		return start{}, err
	}
	// A look ends with its list, an issue's history or its author's permission. A start asks for none of them.
	for _, request := range slices.Backward(s.GitHub.Requests()) {
		detailOfLook := strings.Contains(request.Path, r.Name()) && (strings.HasSuffix(request.Path, "/events") || strings.HasSuffix(request.Path, "/permission"))
		if (list(request) == r.list(kind) || detailOfLook) && request.Time.Before(event.SeenAt.Time()) {
			return start{detail.Attempts[0].Timing, spawned.Sub(request.Time.Add(roundTrip))}, nil
		}
	}
	return start{}, errors.New("no request explains how the engine saw the event")
}

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

// waitingSessions counts the agents that are left when 20 sessions have waited five minutes for a permission.
func waitingSessions(ctx context.Context, b *bench) (measure, error) {
	count, wait := pick(b, 20, 3), 5*time.Minute
	s, err := b.newScene(ctx, 1, nil)
	if err != nil {
		return nil, err
	}
	const task = "Install the dependencies."
	s.Model.On(task, fakemodel.Bash("npm install"))
	for range count {
		started, err := api.StartSession.Call(stage.User(ctx), s, engine.StartSession{Project: s.repos[0].project.ID, Prompt: task})
		if err != nil {
			return nil, err
		}
		_, err = stage.Until(ctx, s.Stage, api.GetSession, engine.Ref{ID: started.ID}, func(d engine.SessionDetail) bool { return d.State == session.NeedsYou })
		if err != nil {
			return nil, err
		}
	}
	began, before := time.Now(), s.claudes()
	held, err := memory(pss, before...)
	return func(ctx context.Context) (result, error) {
		for len(s.claudes()) > 0 && time.Since(began) < wait {
			if err := sleep(ctx, time.Second); err != nil {
				return result{}, err
			}
		}
		gone := time.Since(began)
		if err := sleep(ctx, pick(b, wait-gone, 0)); err != nil {
			return result{}, err
		}
		left := len(s.claudes())
		status, err := api.Status.Call(stage.User(ctx), s, engine.None{})
		if err == nil && status.NeedsYou != count {
			err = fmt.Errorf("only %d of %d sessions still wait", status.NeedsYou, count)
		}
		return result{
			lines: []line{{
				what:   fmt.Sprintf("%d sessions waiting for the user, agent processes after 5 minutes", count),
				figure: fmt.Sprint(left), baseline: fmt.Sprintf("%d at first, with %s PSS", len(before), megabytes(held)),
				target: "none", met: left == 0,
			}},
			note: fmt.Sprintf("Agents ran for %s after the last request. All %d sessions still waited.", seconds(gone), count),
		}, err
	}, err
}

// claudes lists the engine's descendants that are claude.
func (s *scene) claudes() []int {
	return slices.DeleteFunc(family(s.PID), func(pid int) bool { return !isClaude(pid) })
}

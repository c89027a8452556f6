package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"switchboard/backend/source"
)

// view is a place in the window. Go is its address, or the words of a button that opens it over the view
// before. It has loaded when an element that matches Selector holds Words.
type view struct{ Name, Go, Selector, Words string }

func views(project, session string) []view {
	in := "#/project/" + project
	return []view{
		{"A project's sessions", in + "/sessions", "main li", "Orders time out"},
		{"A project's triggers", in + "/triggers", "main article li", "Tests failed"},
		{"The trigger editor", "New trigger", "[role=dialog] .cm-content", ""},
		{"A project's worktrees", in + "/worktrees", "main li", "switchboard/orders"},
		{"A project's settings", in + "/settings", "main section", "Install"},
		{"A session", "#/session/" + session, "main p", lastWords(session)},
		{"New session", "#/new", "main textarea", ""},
		{"Needs you", "#/needs-you", "main :is(li, article)", "npm install"},
		{"Upcoming", "#/upcoming", "main li", "service0"},
		{"While you were away", "#/away", "main :is(dl, p.font-semibold)", ""},
		{"Pipelines", "#/pipelines", "main p", "Duplicate one"},
		{"Macros", "#/macros", "main article", "Tell me"},
		{"Repositories", "#/repositories", "main li", "acme/service"},
		{"Settings", "#/settings", "main section", "An edit counts at once"},
		{"The palette", "Search and commands", "[role=dialog] [role=option]", "New session"},
	}
}

// everyView times the first opening of each view after a launch, with little data and with ten times a heavy user's.
func everyView(ctx context.Context, b *bench) (measure, error) {
	return func(ctx context.Context) (result, error) {
		launches := pick(b, 5, 1)
		little, err := b.timeViews(ctx, launches, 1, 10, 10)
		if err != nil {
			return result{}, err
		}
		much, err := b.timeViews(ctx, launches, fleetSize, 5_000, 100_000)
		if err != nil {
			return result{}, err
		}
		var timed []pageTime
		for i, v := range views("", "") {
			timed = append(timed, pageTime{v.Name, median(much[i]), median(little[i])})
			log.Printf("views: %s: %s, and %s with little", v.Name, millis(timed[i].long), millis(timed[i].short))
		}
		slowest := slowest(timed)
		return result{
			lines: []line{{
				what:   "The slowest view's first opening, with 50 projects, 200 triggers, 50 macros, 5,000 sessions of which 100 wait, and 100,000 events: " + slowest.page,
				figure: millis(slowest.long), baseline: millis(slowest.short) + " with 1 project", ratio: times(slowest.ratio()),
				target: "≤ 300 ms", met: slowest.long <= 300*time.Millisecond,
			}},
			note: fmt.Sprintf("%d views, each the median of %d launches.", len(timed), launches),
		}, nil
	}, ctx.Err()
}

func (b *bench) timeViews(ctx context.Context, launches, projects, sessions, events int) ([][]time.Duration, error) {
	s, err := b.newScreen(ctx, projects, fleetFilters)
	if err != nil {
		return nil, err
	}
	if err := s.addMacrosAndRepos(ctx); err != nil {
		return nil, err
	}
	ids, err := s.seed(ctx, slices.Repeat([]int{8}, sessions)...)
	if err == nil {
		err = s.seedEvents(ctx, s.repos[0].triggers[source.KindCI], events, ids)
	}
	if err == nil {
		err = s.seedRequests(ctx, ids[:2*projects])
	}
	if err != nil {
		return nil, err
	}
	all := views(s.repos[0].project.ID, ids[len(ids)-1])
	took := make([][]time.Duration, len(all))
	for range launches {
		p, err := s.inspect(ctx, s.app)
		if err != nil {
			return nil, err
		}
		for i, v := range all {
			if err := sleep(ctx, time.Second/2); err != nil {
				return nil, err
			}
			ms, err := call[float64](p, "show", v)
			if err != nil {
				return nil, errors.Join(fmt.Errorf("%s: %w", v.Name, err), p.close(ctx))
			}
			took[i] = append(took[i], fromMillis(ms))
		}
		if err := p.close(ctx); err != nil {
			return nil, err
		}
	}
	return took, nil
}

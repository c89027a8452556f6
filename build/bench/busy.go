package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
)

const (
	busyRepos     = 10
	eventsPerHour = 20
	pointsLimit   = 900
)

// busyFleet measures the share of GitHub's limits that the fleet takes while a fifth of it is busy.
func busyFleet(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newFleet(ctx, fleetFilters)
	return func(ctx context.Context) (result, error) {
		var fast, actual traffic
		var slowest time.Duration
		both, ctx := errgroup.WithContext(ctx)
		both.Go(func() (err error) {
			// The engine slows down as its own last hour fills, so only a second hour shows where that ends.
			fast, err = b.simulate(ctx, func(s *scene) error {
				_, err := s.work(ctx, pick(b, 2*time.Hour, 20*time.Minute), haste)
				return err
			})
			return err
		})
		both.Go(func() error {
			from := time.Now()
			events, err := s.work(ctx, pick(b, 8*time.Minute, 3*time.Minute), 1)
			actual = s.traffic(from, time.Now())
			for _, e := range events {
				event, failure := s.seen(ctx, e.repo, e.kind, e.at)
				slowest, err = max(slowest, event.SeenAt.Time().Sub(e.at)), cmp.Or(err, failure)
			}
			return err
		})
		if err := both.Wait(); err != nil {
			return result{}, err
		}
		counted, points := countedPerHour(fast, actual), max(fast.most(time.Minute), actual.most(time.Minute))
		return result{
			lines: []line{{
				what:   "Counted GitHub requests with 10 of the 50 repositories busy",
				figure: fmt.Sprintf("%.0f an hour", counted), baseline: "GitHub's limit of 5,000",
				ratio: percent(counted / fakegithub.HourlyLimit), target: "≤ 20%", met: counted <= fakegithub.HourlyLimit/5,
			}, {
				what:   "The same, points in the worst minute",
				figure: fmt.Sprint(points), baseline: "GitHub's limit of 900",
				ratio: percent(over(points, pointsLimit)), target: "≤ 20%", met: points <= pointsLimit/5,
			}, seenLine(slowest, actual.longestGap(fleetLists))},
			note: simulated(fast, actual) + fmt.Sprintf(" The longest gap on that clock, which magnifies every delay, was %s.", seconds(fast.longestGap(fleetLists))),
		}, nil
	}, err
}

// happening is a change to one list. It is an event if it starts a session.
type happening struct {
	repo  *repo
	kind  source.Kind
	event bool
	after time.Duration
	at    time.Time
}

// work plays the fleet's activity for a length of time, speed times as fast, and returns its events.
func (s *scene) work(ctx context.Context, length time.Duration, speed time.Duration) (events []happening, err error) {
	began := time.Now()
	running := map[*repo]int64{}
	for _, h := range s.plan(length) {
		if err := sleep(ctx, time.Until(began.Add(h.after/speed))); err != nil {
			return nil, err
		}
		switch {
		case h.event:
			h.repo.push()
			h.at = time.Now()
			h.repo.fire(h.kind)
			events = append(events, h)
		case h.kind == source.KindIssues:
			h.repo.change(h.kind)
		case running[h.repo] == 0:
			running[h.repo] = h.repo.StartRun(fakegithub.Run{})
		default:
			h.repo.FinishRun(running[h.repo], "success", "ok")
			delete(running, h.repo)
		}
	}
	return events, sleep(ctx, time.Until(began.Add(length/speed)))
}

// plan has exactly as many changes as the hourly rates give, each at a random moment.
func (s *scene) plan(length time.Duration) (all []happening) {
	add := func(repos []*repo, kind source.Kind, perHour int, event bool) {
		for i := range int(math.Ceil(float64(perHour) * length.Hours())) {
			all = append(all, happening{repo: repos[i%len(repos)], kind: kind, event: event, after: rand.N(length)})
		}
	}
	busy, calm := s.repos[:busyRepos], s.repos[busyRepos:]
	add(busy, source.KindCI, 30*len(busy), false)
	add(busy, source.KindIssues, 15*len(busy), false)
	add(calm, source.KindCI, 3*len(calm), false)
	add(calm, source.KindIssues, 2*len(calm), false)
	for _, kind := range kinds {
		add(busy, kind, eventsPerHour/len(kinds), true)
	}
	slices.SortFunc(all, func(a, b happening) int { return cmp.Compare(a.after, b.after) })
	return all
}

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
)

const (
	fleetSize  = 50
	fleetLists = 2 * fleetSize
	// seenWithin is the target for any event in the fleet.
	seenWithin = 75 * time.Second
)

var fleetFilters = slices.Concat(bothKinds, []source.Filter{
	{Kind: source.KindIssues, Issues: &source.IssuesFilter{Assignee: source.Me}},
	{Kind: source.KindCI, CI: &source.CIFilter{Branch: "release"}},
})

// newFleet has 50 repositories with four triggers each. It restarts the engine, because making 200 triggers
// in a few seconds is no part of an ordinary hour.
func (b *bench) newFleet(ctx context.Context, filters []source.Filter) (*scene, error) {
	s, err := b.newScene(ctx, fleetSize, filters)
	if err != nil {
		return nil, err
	}
	return s, s.Restart()
}

// traffic is the API requests of a stretch of time, in the order of their arrival.
type traffic struct {
	requests []fakegithub.Request
	from, to time.Time
}

func (s *scene) traffic(from, to time.Time) traffic {
	requests := slices.DeleteFunc(s.GitHub.Requests(), func(r fakegithub.Request) bool {
		return r.Kind != fakegithub.REST || r.Time.Before(from) || r.Time.After(to)
	})
	slices.SortFunc(requests, func(a, b fakegithub.Request) int { return a.Time.Compare(b.Time) })
	return traffic{requests, from, to}
}

func (t traffic) length() time.Duration { return t.to.Sub(t.from) }

func (t traffic) counted() traffic {
	t.requests = slices.DeleteFunc(slices.Clone(t.requests), func(r fakegithub.Request) bool { return !r.Counted })
	return t
}

// per is the average number of requests in a span.
func (t traffic) per(span time.Duration) float64 {
	return float64(len(t.requests)) * over(span, t.length())
}

// most is the largest number of requests in any span.
func (t traffic) most(span time.Duration) (most int) {
	first := 0
	for last, request := range t.requests {
		for request.Time.Sub(t.requests[first].Time) >= span {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}

// longestGap is the longest that any of so many lists went without a look.
func (t traffic) longestGap(lists int) (longest time.Duration) {
	byList := looks(t.requests)
	if len(byList) < lists {
		return t.length()
	}
	for _, moments := range byList {
		last := t.from
		for _, at := range append(moments, t.to) {
			longest, last = max(longest, at.Sub(last)), at
		}
	}
	return longest
}

// missLooks makes an event in each repository just after a look at its list, and returns the longest time
// until one was stored.
func (s *scene) missLooks(ctx context.Context, repos ...*repo) (time.Duration, error) {
	waits := make([]time.Duration, len(repos))
	group, ctx := errgroup.WithContext(ctx)
	for i, r := range repos {
		group.Go(func() error {
			kind := kinds[i%2]
			r.push()
			if err := s.nextLook(ctx, r.list(kind)); err != nil {
				return err
			}
			fired := time.Now()
			r.fire(kind)
			event, err := s.seen(ctx, r, kind, fired)
			waits[i] = event.SeenAt.Time().Sub(fired)
			return err
		})
	}
	err := group.Wait()
	return slices.Max(waits), err
}

// seenLine judges the events that were made, and the longest gap as the wait of one that could have been.
func seenLine(events, gap time.Duration) line {
	// After the list, an issue's history and its author's permission.
	longest := max(events, gap+2*roundTrip)
	return line{
		what:   "The same, longest until an event is seen",
		figure: fmt.Sprintf("%s (events made: %s)", seconds(longest), seconds(events)), baseline: "300 s with a check every 5 minutes (calculated)",
		ratio: times(over(5*time.Minute, longest)) + " sooner", target: "≤ 75 s", met: longest <= seenWithin,
	}
}

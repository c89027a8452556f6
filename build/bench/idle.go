package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// idleWatch is a fleet in which nothing changes for a while. Two rows read the one observation.
type idleWatch struct {
	*scene
	observe func() (usage, error)
}

func (b *bench) watchIdle(ctx context.Context) (*idleWatch, error) {
	if b.idle == nil {
		s, err := b.newFleet(ctx, fleetFilters)
		if err != nil {
			return nil, err
		}
		b.idle = &idleWatch{s, sync.OnceValues(func() (usage, error) {
			return watchUsage(ctx, s.PID, pick(b, 7*time.Minute, 80*time.Second))
		})}
	}
	return b.idle, nil
}

// idleFleet counts the requests that use up GitHub's hourly limit while nothing changes.
func idleFleet(ctx context.Context, b *bench) (measure, error) {
	s, err := b.watchIdle(ctx)
	return func(ctx context.Context) (result, error) {
		var fast, actual traffic
		var slowest time.Duration
		both, ctx := errgroup.WithContext(ctx)
		both.Go(func() (err error) {
			fast, err = b.simulate(ctx, func(*scene) error { return sleep(ctx, pick(b, time.Hour, 20*time.Minute)/haste) })
			return err
		})
		both.Go(func() error {
			used, err := s.observe()
			if err != nil {
				return err
			}
			actual = s.traffic(used.from, used.to)
			slowest, err = s.missLooks(ctx, s.repos[0], s.repos[17], s.repos[32], s.repos[49])
			return err
		})
		if err := both.Wait(); err != nil {
			return result{}, err
		}
		const unconditional = 200 * 12
		counted := countedPerHour(fast, actual)
		return result{
			lines: []line{{
				what:   "Counted GitHub requests while nothing changes, 50 repositories and 200 triggers",
				figure: fmt.Sprintf("%.0f an hour", counted), baseline: "2,400 with a request for each trigger every 5 minutes (calculated)",
				ratio: percent(counted / unconditional), target: "≤ 60 an hour", met: counted <= 60,
			}, seenLine(slowest, actual.longestGap(fleetLists))},
			note: simulated(fast, actual),
		}, nil
	}, err
}

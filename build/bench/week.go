package main

import (
	"context"
	"fmt"
	"time"
)

// idleWeek watches the memory of an engine that has the idle fleet for a week of its own time.
func idleWeek(_ context.Context, b *bench) (measure, error) {
	// At this speed the engine cannot make every look, and makes as many as it can.
	const speed, days = 3000, 7
	return func(ctx context.Context) (result, error) {
		var used usage
		found, err := b.simulateAt(ctx, speed, func(_ *scene, pid int) (err error) {
			used, err = watchUsage(ctx, pid, pick(b, days*24*time.Hour, days*2*time.Hour)/speed)
			return err
		})
		if err != nil {
			return result{}, err
		}
		day := len(used.rss) / days
		first, last := median(used.rss[:day]), median(used.rss[len(used.rss)-day:])
		return result{
			lines: []line{{
				what: "Engine with the idle fleet, RSS on the last day of a simulated week", figure: megabytes(last), baseline: megabytes(first) + " on the first",
				ratio: times(over(last, first)), target: "flat (≤ 1.05×)", met: over(last, first) <= 1.05,
			}},
			note: fmt.Sprintf("%.1f days on a clock %d times as fast, with %d requests of which %d counted. The process is the bench's own binary, which is larger than the app's.",
				found.length().Hours()/24, speed, len(found.requests), len(found.counted().requests)),
		}, nil
	}, nil
}

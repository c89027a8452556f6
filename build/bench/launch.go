package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// launch times the app's start to a painted sidebar, with 5,000 sessions stored.
func launch(ctx context.Context, b *bench) (measure, error) {
	const sessions, projects = 5000, 10
	s, err := b.newScreen(ctx, projects, bothKinds)
	if err != nil {
		return nil, err
	}
	if _, err := s.seed(ctx, slices.Repeat([]int{8}, sessions)...); err != nil {
		return nil, err
	}
	empty, err := b.emptyWindow(ctx, s.app)
	return func(ctx context.Context) (result, error) {
		took := map[string][]time.Duration{}
		for range 1 + pick(b, 9, 5) {
			for _, binary := range []string{empty, s.app} {
				w, err := s.open(ctx, binary)
				if err != nil {
					return result{}, err
				}
				took[binary] = append(took[binary], w.took)
				if err := errors.Join(sleep(ctx, time.Second/2), w.close(ctx)); err != nil {
					return result{}, err
				}
			}
		}
		// The first of each fills the caches of fonts and files.
		ours, baseline := took[s.app][1:], median(took[empty][1:])
		ratio := over(median(ours), baseline)
		return result{
			lines: []line{{
				what:   "Launch → painted sidebar, 5,000 sessions stored, median",
				figure: millis(median(ours)), baseline: millis(baseline) + " for an empty window", ratio: times(ratio), target: "≤ 1.6×", met: ratio <= 1.6,
			}},
			note: fmt.Sprintf("%d launches of each in turn, with %d projects: from %s to %s. The very first, which is left out, took %s.",
				len(ours), projects, millis(slices.Min(ours)), millis(slices.Max(ours)), millis(took[s.app][0])),
		}, nil
	}, err
}

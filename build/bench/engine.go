package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// usage is what a process took over a stretch of time.
type usage struct {
	from, to time.Time
	// rss has a sample for each second.
	rss []int64
	// cores is its share of one core.
	cores float64
	// own has the first and the last sample without the program's file.
	own [2]int64
}

func (u usage) note() string {
	return fmt.Sprintf("Sampled every second for %s. The engine's own memory went from %s to %s, and the rest was mapped from its file.",
		minutes(u.to.Sub(u.from)), megabytes(u.own[0]), megabytes(u.own[1]))
}

func watchUsage(ctx context.Context, pid int, length time.Duration) (usage, error) {
	// An engine is idle from 5 s after its last change.
	if err := sleep(ctx, 6*time.Second); err != nil {
		return usage{}, err
	}
	used := usage{from: time.Now()}
	engine := process.Process{Pid: int32(pid)}
	before, err := engine.TimesWithContext(ctx)
	if err != nil {
		return used, err
	}
	if used.own[0], err = memory(anonymous, pid); err != nil {
		return used, err
	}
	for time.Since(used.from) < length {
		sample, err := memory(rss, pid)
		if err != nil {
			return used, err
		}
		used.rss = append(used.rss, sample)
		if err := sleep(ctx, time.Second); err != nil {
			return used, err
		}
	}
	after, err := engine.TimesWithContext(ctx)
	if err != nil {
		return used, err
	}
	used.to = time.Now()
	used.cores = (after.User + after.System - before.User - before.System) / used.to.Sub(used.from).Seconds()
	used.own[1], err = memory(anonymous, pid)
	return used, err
}

// idleEngine measures `switchboard serve` while it watches the idle fleet.
func idleEngine(ctx context.Context, b *bench) (measure, error) {
	s, err := b.watchIdle(ctx)
	return func(context.Context) (result, error) {
		used, err := s.observe()
		if err != nil {
			return result{}, err
		}
		quarter, length := len(used.rss)/4, minutes(used.to.Sub(used.from))
		peak, first, last := slices.Max(used.rss), median(used.rss[:quarter]), median(used.rss[len(used.rss)-quarter:])
		return result{
			lines: []line{
				{what: "Idle engine with that fleet, highest RSS", figure: megabytes(peak), target: "≤ 40 MB", met: peak <= 40*megabyte},
				{what: "The same, CPU", figure: fmt.Sprintf("%.2f%% of a core", 100*used.cores), target: "≤ 1%", met: used.cores <= 0.01},
				{
					what: "The same, RSS at the end of " + length, figure: megabytes(last), baseline: megabytes(first) + " at the start",
					ratio: times(over(last, first)), target: "flat (≤ 1.05×)", met: over(last, first) <= 1.05,
				},
			},
			note: used.note() + " Start and end are the medians of the first and the last quarter.",
		}, nil
	}, err
}

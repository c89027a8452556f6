package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"
)

// listsAndSearch times a page of each list and search through each surface, with a long history and a short one.
func listsAndSearch(ctx context.Context, b *bench) (measure, error) {
	short, long, err := b.newShelves(ctx, nil)
	return func(ctx context.Context) (found result, err error) {
		samples := pick(b, 31, 7)
		found.note = fmt.Sprintf("The median of %d pages of each, the two engines in turn; CLI times include starting the process.", samples)
		for _, way := range []way{{"CLI", (*shelf).byCLI}, {"HTTP", (*shelf).byHTTP}, {"MCP", (*shelf).byMCP}} {
			var slowest, steepest pageTime
			for i, page := range long.pages {
				took := map[*shelf][]time.Duration{}
				for _, s := range slices.Repeat([]*shelf{short, long}, samples) {
					began := time.Now()
					if _, err = way.read(s, ctx, s.pages[i]); err != nil {
						break
					}
					took[s] = append(took[s], time.Since(began))
				}
				if errors.Is(err, errNotOffered) {
					continue
				} else if err != nil {
					return found, fmt.Errorf("%s through %s: %w", page.command, way.name, err)
				}
				now := pageTime{page.command, median(took[long]), median(took[short])}
				log.Printf("lists: %s: %s: %v, and %v with 100", way.name, now.page, now.long, now.short)
				if now.long > slowest.long {
					slowest = now
				}
				if steepest.page == "" || now.ratio() > steepest.ratio() {
					steepest = now
				}
			}
			found.lines = append(found.lines,
				slowest.line(way.name+", the slowest page", "≤ 50 ms", slowest.long <= 50*time.Millisecond),
				steepest.line(way.name+", the page that grows most", "≤ 2×", steepest.ratio() <= 2))
		}
		return found, nil
	}, err
}

// pageTime is how long one page takes with each history.
type pageTime struct {
	page        string
	long, short time.Duration
}

func (p pageTime) ratio() float64 { return over(p.long, p.short) }

func (p pageTime) line(what, target string, met bool) line {
	fine := func(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
	return line{
		what:   fmt.Sprintf("%s with 100,000 events and 5,000 sessions: `%s`", what, p.page),
		figure: fine(p.long), baseline: fine(p.short) + " with 100", ratio: times(p.ratio()), target: target, met: met,
	}
}

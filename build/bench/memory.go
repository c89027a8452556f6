package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// settle lets a window finish what it began, and is too short for it to give memory back for being idle.
const settle = 2 * time.Second

// windowMemory measures the app's processes after 20 sessions have been opened and read in turn.
func windowMemory(ctx context.Context, b *bench) (measure, error) {
	const sessions, messages, screens = 20, 200, 5
	s, err := b.newScreen(ctx, 3, bothKinds)
	if err != nil {
		return nil, err
	}
	ids, err := s.seed(ctx, slices.Repeat([]int{messages}, sessions)...)
	if err != nil {
		return nil, err
	}
	empty, err := b.emptyWindow(ctx, s.app)
	return func(ctx context.Context) (result, error) {
		baseline, err := s.weigh(ctx, empty, func(*page) error { return nil })
		if err != nil {
			return result{}, err
		}
		var edits int
		var first int64
		used, err := s.weigh(ctx, s.app, func(p *page) (err error) {
			if first, err = p.weight(ctx); err != nil {
				return err
			}
			for _, id := range ids {
				if _, err := call[float64](p, "open", id, lastWords(id)); err != nil {
					return err
				}
				opened, err := call[int](p, "read", screens)
				if edits += opened; err != nil || opened == 0 {
					return errors.Join(errors.New("no diff was opened in a session"), err)
				}
			}
			return nil
		})
		return result{
			lines: []line{{
				what:   "Window with its engine after 20 sessions opened in turn, PSS",
				figure: megabytes(used), baseline: megabytes(baseline) + " for an empty window",
				ratio: fmt.Sprintf("%s, +%s", times(over(used, baseline)), megabytes(used-baseline)), target: "≤ +100 MB", met: used-baseline <= 100*megabyte,
			}},
			note: fmt.Sprintf("Each session has %d messages and was scrolled back by %d screens, with %d diffs opened in all. Before the first, the app took %s.",
				messages, screens, edits, megabytes(first)),
		}, err
	}, err
}

func (s *screen) weigh(ctx context.Context, binary string, use func(*page) error) (int64, error) {
	p, err := s.inspect(ctx, binary)
	if err != nil {
		return 0, err
	}
	if err := use(p); err != nil {
		return 0, err
	}
	used, err := p.weight(ctx)
	return used, errors.Join(err, p.close(ctx))
}

// weight leaves out claude, which the app asks for its models.
func (w *window) weight(ctx context.Context) (int64, error) {
	if err := sleep(ctx, settle); err != nil {
		return 0, err
	}
	return memory(pss, slices.DeleteFunc(family(w.Pid), isClaude)...)
}

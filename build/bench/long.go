package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// longSession times a click in the sidebar to the painted end of a conversation, for a long and a short one.
func longSession(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newScreen(ctx, 1, bothKinds)
	if err != nil {
		return nil, err
	}
	ids, err := s.seed(ctx, 50, 50_000, 50)
	return func(ctx context.Context) (result, error) {
		p, err := s.inspect(ctx, s.app)
		if err != nil {
			return result{}, err
		}
		other, long, short := ids[0], ids[1], ids[2]
		took := map[string][]time.Duration{}
		for _, id := range slices.Repeat([]string{other, long, other, short}, pick(b, 11, 5)) {
			if err := sleep(ctx, time.Second/3); err != nil {
				return result{}, err
			}
			ms, err := call[float64](p, "open", id, lastWords(id))
			if err != nil {
				return result{}, err
			}
			took[id] = append(took[id], fromMillis(ms))
		}
		ours, baseline := median(took[long]), median(took[short])
		ratio := over(ours, baseline)
		return result{
			lines: []line{{
				what:   "Open a session of 50,000 messages, click → painted, median",
				figure: millis(ours), baseline: millis(baseline) + " for 50 messages", ratio: times(ratio),
				target: "≤ 100 ms and ≤ 1.5×", met: ours <= 100*time.Millisecond && ratio <= 1.5,
			}},
			note: fmt.Sprintf("%d openings of each in the real window, always from a third session: the long one's first took %s and its worst %s. The first session after the launch took %s.",
				len(took[long]), millis(took[long][0]), millis(slices.Max(took[long])), millis(took[other][0])),
		}, p.close(ctx)
	}, err
}

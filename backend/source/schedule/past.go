package schedule

import (
	"context"
	"time"

	"switchboard/backend/source"
)

// mostTimes bounds a look back at a schedule that comes due every few minutes.
const mostTimes = 5000

// Past implements source.Historian, with a look at each time that came due.
func (s Source) Past(ctx context.Context, back source.Retrospect) (source.Past, error) {
	watch := back.Watch()
	past := source.Past{From: watch.Baseline}
	var times []time.Time
	for at := range After(*watch.Filter.Schedule, past.From) {
		if at.After(back.Now) {
			break
		}
		if times = append(times, at); len(times) > mostTimes {
			times = times[1:]
			past.From, past.RanOut = times[0], "a backtest takes the newest 5,000 times"
		}
	}
	for _, at := range times {
		watch.Baseline = at.Add(-time.Second)
		found, err := s.Look(ctx, source.Look{Watches: []source.Watch{watch}, Now: at})
		if err != nil {
			return past, err
		}
		past.Events = append(past.Events, found.Events[watch.TriggerID]...)
	}
	return past, nil
}

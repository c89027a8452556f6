package coverage_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/coverage"
	"switchboard/backend/stamp"
)

func TestSpansCoverTheTimeAndAgreeWithEveryMoment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var changes []coverage.Change
		var now stamp.Time
		for range rapid.IntRange(0, 12).Draw(t, "changes") {
			now += stamp.Time(rapid.IntRange(0, 6).Draw(t, "later"))
			change := coverage.Change{Since: now, State: rapid.SampledFrom([]coverage.State{coverage.Listening, coverage.Off, coverage.Asleep}).Draw(t, "app")}
			if rapid.Bool().Draw(t, "own") {
				change.TriggerID, change.State = "t", rapid.SampledFrom([]coverage.State{coverage.Listening, coverage.Paused, coverage.Offline}).Draw(t, "state")
			}
			changes = append(changes, change)
		}
		at := stamp.Time(rapid.IntRange(0, 20).Draw(t, "from"))
		var last coverage.State
		for _, span := range coverage.Spans(changes, at, 50) {
			require.Equal(t, at, span.From)
			require.NotEqual(t, last, span.State)
			for last = span.State; at < span.To; at++ {
				states := map[string]coverage.State{"": coverage.Off, "t": coverage.Listening}
				for _, change := range changes {
					if change.Since <= at {
						states[change.TriggerID] = change.State
					}
				}
				require.Equal(t, states[""] == coverage.Listening && states["t"] == coverage.Listening, span.State == coverage.Listening)
				require.Equal(t, states["t"] == coverage.Paused, span.State == coverage.Paused)
				require.Contains(t, []coverage.State{states[""], states["t"]}, span.State)
			}
		}
		require.EqualValues(t, 50, at)
	})
}

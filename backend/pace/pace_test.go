package pace_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/pace"
)

var now = time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC)

var anyPoll = rapid.Custom(func(t *rapid.T) pace.Poll {
	seconds := func(most int, name string) time.Duration {
		return time.Duration(rapid.IntRange(0, most).Draw(t, name)) * time.Second
	}
	return pace.Poll{
		Base: seconds(300, "base"), Busy: seconds(20, "busy"), MinInterval: seconds(90, "least"),
		Expecting: rapid.Bool().Draw(t, "expecting"), ChangedAt: now.Add(-seconds(600, "ago")), Cost: rapid.Float64Range(0, 5).Draw(t, "cost"),
	}
})

var anyUse = rapid.Custom(func(t *rapid.T) github.Budget {
	return github.Budget{Counted: rapid.IntRange(0, 2000).Draw(t, "counted"), Requests: rapid.IntRange(0, 400).Draw(t, "requests")}
})

func wish(p pace.Poll) time.Duration {
	return pace.Intervals(now, []pace.Poll{p}, github.Budget{})[0]
}

func perMinute(intervals []time.Duration) (rate float64) {
	for _, interval := range intervals {
		rate += 1 / interval.Minutes()
	}
	return rate
}

func TestThreeRepositoriesGetTheirWishes(t *testing.T) {
	const s = time.Second
	require.Equal(t, []time.Duration{10 * s, 5 * s, 5 * s, 10 * s, 60 * s, 2 * s}, pace.Intervals(now, []pace.Poll{
		{},
		{Expecting: true, Cost: 1},
		{ChangedAt: now.Add(-119 * s), Cost: 2},
		{ChangedAt: now.Add(-120 * s)},
		{Expecting: true, MinInterval: 60 * s},
		{Expecting: true, Base: 2 * s},
	}, github.Budget{Counted: 400, Requests: 300, Remaining: 1000, Limit: 5000, ResetIn: time.Hour}))
}

func TestAnyFleetFitsAndNoPollStarves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, 200).Draw(t, "size")
		polls := rapid.SliceOfN(anyPoll, size, size).Draw(t, "polls")
		polls = append(polls, make([]pace.Poll, rapid.IntRange(0, 100).Draw(t, "plain"))...)
		intervals := pace.Intervals(now, polls, anyUse.Draw(t, "budget"))
		require.LessOrEqual(t, perMinute(intervals), min(max(131, float64(len(polls))*61/68), 178))
		for i, poll := range polls {
			require.GreaterOrEqual(t, intervals[i], max(wish(poll), poll.MinInterval))
			if len(polls) <= 200 {
				require.LessOrEqual(t, intervals[i], max(wish(poll), 68*time.Second))
			}
			if len(polls) <= 100 {
				require.LessOrEqual(t, intervals[i], max(wish(poll), 61*time.Second))
			}
		}
	})
}

func TestTheCostliestSlowsFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var polls []pace.Poll
		for _, cost := range slices.Sorted(slices.Values(rapid.SliceOfN(rapid.Float64Range(0, 3), 1, 100).Draw(t, "costs"))) {
			polls = append(polls, pace.Poll{Cost: cost})
		}
		require.True(t, slices.IsSorted(pace.Intervals(now, polls, anyUse.Draw(t, "budget"))))
	})
	require.Equal(t, []time.Duration{10 * time.Second, 20 * time.Second},
		pace.Intervals(now, []pace.Poll{{Cost: 0.5}, {Cost: 3}}, github.Budget{Counted: 685}))
}

func TestLowQuotaSlowsAllUntilItIsRenewed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		polls, budget := rapid.SliceOfN(anyPoll, 1, 20).Draw(t, "polls"), anyUse.Draw(t, "budget")
		usual := pace.Intervals(now, polls, budget)
		budget.Limit, budget.Remaining, budget.ResetIn = 5000, rapid.IntRange(0, 900).Draw(t, "remaining"), 10*time.Minute
		for i, interval := range pace.Intervals(now, polls, budget) {
			require.Greater(t, interval, usual[i])
			require.LessOrEqual(t, interval, budget.ResetIn)
		}
	})
}

// simulate plays two hours in which each list changes at random so many times an hour, and a third of
// the changes take one more request. It returns the worst of each measure.
func simulate(changes []float64) (worst github.Budget, longest time.Duration) {
	random := rand.New(rand.NewPCG(1, 2))
	polls, due, changed := make([]pace.Poll, len(changes)), make([]int, len(changes)), make([]bool, len(changes))
	counted, requests := make([]int, 3600), make([]int, 60)
	var budget github.Budget
	var intervals []time.Duration
	for second := range 2 * 3600 {
		at := now.Add(time.Duration(second) * time.Second)
		budget.Counted -= counted[second%3600]
		budget.Requests -= requests[second%60]
		counted[second%3600], requests[second%60] = 0, 0
		if second%5 == 0 {
			intervals = pace.Intervals(at, polls, budget)
		}
		for i := range polls {
			changed[i] = changed[i] || random.Float64() < changes[i]/3600
			// The polls start over a minute.
			if second < max(due[i], i%60) {
				continue
			}
			cost := 0
			if changed[i] {
				polls[i].ChangedAt, changed[i], cost = at, false, 1+random.IntN(3)/2
			}
			polls[i].Cost = pace.Cost(polls[i].Cost, int64(cost))
			counted[second%3600] += cost
			requests[second%60] += max(cost, 1)
			due[i], longest = second+int(intervals[i].Round(time.Second).Seconds()), max(longest, intervals[i])
		}
		budget.Counted += counted[second%3600]
		budget.Requests += requests[second%60]
		worst.Counted, worst.Requests = max(worst.Counted, budget.Counted), max(worst.Requests, budget.Requests)
	}
	return worst, longest
}

func TestFleetsStayWithinAFifthOfTheLimits(t *testing.T) {
	for name, changes := range map[string][]float64{
		"fifty repositories, ten of them busy": slices.Concat(slices.Repeat([]float64{30, 15}, 10), slices.Repeat([]float64{3, 2}, 40)),
		"three that never rest":                slices.Repeat([]float64{3600}, 6),
	} {
		worst, longest := simulate(changes)
		t.Logf("%s: %d counted an hour, %d requests a minute, %v between looks", name, worst.Counted, worst.Requests, longest)
		require.LessOrEqual(t, worst.Counted, 1000, name)
		require.LessOrEqual(t, worst.Requests, 180, name)
		require.LessOrEqual(t, longest, time.Minute, name)
	}
}

func TestBackoff(t *testing.T) {
	waits := func(kind fault.Kind) (seconds []float64) {
		for _, failures := range []int{1, 2, 3, 4, 1000} {
			seconds = append(seconds, pace.Backoff(kind, failures).Seconds())
		}
		return seconds
	}
	require.Equal(t, []float64{60, 120, 240, 480, 480}, waits(fault.NeedsUser))
	require.Equal(t, []float64{5, 10, 20, 30, 30}, waits(fault.Offline))
	require.Equal(t, waits(fault.Offline), waits(fault.Unavailable))
}

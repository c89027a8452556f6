// Package pace decides how long each poll of one account waits. It is pure. Polls get what they wish for
// while that fits in a fifth of GitHub's limits, which leaves the rest to the user and their agents.
package pace

import (
	"cmp"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/github"
)

// The default wishes.
const (
	DefaultBase = 10 * time.Second
	DefaultBusy = 5 * time.Second
)

const (
	// busyFor is how long after a change another is likely.
	busyFor = 2 * time.Minute
	// restless is the cost of a list that changes between most of its looks.
	restless = 0.75
	// longest is the most that sharing makes a poll wait.
	longest = time.Minute

	// requestsPerMinute and countedPerHour are a fifth of GitHub's limits.
	requestsPerMinute = 180
	countedPerHour    = 1000
	// looksPerMinute leaves room for the safety net, for details and for starts.
	looksPerMinute = 130
	// fewestLooksPerMinute keeps a hundred polls within longest, whatever else is being asked.
	fewestLooksPerMinute = 100
	// A fleet that would wait longer than latest may have mostLooksPerMinute, which is enough for two hundred polls.
	// An account has one look at a time, so a look can be some seconds later than that.
	latest, mostLooksPerMinute = 68 * time.Second, 177
)

// Poll is one list's wish.
type Poll struct {
	// Base and Busy are the intervals that it would like when quiet and when busy. Zero means the default.
	Base, Busy time.Duration
	// Expecting and MinInterval are those of its last look.
	Expecting   bool
	MinInterval time.Duration
	// ChangedAt is when a look last found the list changed, or zero.
	ChangedAt time.Time
	// Cost is the counted answers that a look has lately taken, as kept by Cost.
	Cost float64
}

// Cost folds the counted answers of one more look, as github.Tally gives them, into a Poll's Cost.
func Cost(before float64, counted int64) float64 {
	const weight = 0.1
	return before + weight*(float64(counted)-before)
}

// slot is a poll's interval so far, in seconds.
type slot struct {
	wait, cost float64
	busy       bool
}

// Intervals returns how long each poll waits between looks. None is shorter than its wish. None is
// made longer than a minute, unless there are more polls than a minute has room for or quota is low.
func Intervals(now time.Time, polls []Poll, budget github.Budget) []time.Duration {
	slots := make([]slot, len(polls))
	for i, poll := range polls {
		slots[i] = poll.wish(now)
	}
	limitCost(slots, budget)
	limitRequests(slots, budget)
	spareQuota(slots, budget)
	intervals := make([]time.Duration, len(slots))
	for i, s := range slots {
		intervals[i] = time.Duration(s.wait * float64(time.Second)).Round(time.Millisecond)
	}
	return intervals
}

func (p Poll) wish(now time.Time) slot {
	wait := cmp.Or(p.Base, DefaultBase)
	busy := p.Expecting || now.Sub(p.ChangedAt) < busyFor
	if busy {
		wait = min(wait, cmp.Or(p.Busy, DefaultBusy))
	}
	return slot{wait: max(wait, p.MinInterval).Seconds(), cost: p.Cost, busy: busy}
}

// limitCost caps what any one poll may spend, so the costliest slows first. Half the hour's allowance is
// free to spend in a burst. Past that the rate shrinks with what is left.
func limitCost(slots []slot, budget github.Budget) {
	if budget.Counted <= countedPerHour/2 {
		return
	}
	// A list that changes on nearly every look goes on costing even at its slowest, so that much is set aside.
	var unavoidable float64
	for _, s := range slots {
		if s.cost > restless {
			unavoidable += s.cost * time.Hour.Seconds() / s.upTo(longest.Seconds())
		}
	}
	left := float64(countedPerHour-budget.Counted) - unavoidable
	perSecond := (unavoidable + 4*left) / time.Hour.Seconds()
	stretch(slots, perSecond, func(s slot) float64 { return s.cost }, func(s slot, by float64) float64 {
		return s.upTo(s.cost * by)
	})
}

// limitRequests slows the quiet polls, then the busy ones, and only then goes past longest.
func limitRequests(slots []slot, budget github.Budget) {
	excess := max(0, budget.Requests-requestsPerMinute)
	perSecond := float64(max(looksPerMinute-excess, fewestLooksPerMinute)) / time.Minute.Seconds()
	one := func(slot) float64 { return 1 }
	for _, busy := range []bool{false, true} {
		stretch(slots, perSecond, one, func(s slot, by float64) float64 {
			if s.busy != busy {
				return s.wait
			}
			return s.upTo(by)
		})
	}
	stretch(slots, perSecond, one, func(s slot, by float64) float64 { return max(s.wait, min(by, latest.Seconds())) })
	stretch(slots, mostLooksPerMinute/time.Minute.Seconds(), one, func(s slot, by float64) float64 { return max(s.wait, by) })
}

// spareQuota slows everything as the last fifth of the account's quota goes, but not past its renewal.
func spareQuota(slots []slot, budget github.Budget) {
	reserve := budget.Limit / 5
	if budget.Remaining >= reserve {
		return
	}
	by := float64(reserve) / float64(max(budget.Remaining, 1))
	for i, s := range slots {
		slots[i].wait = max(s.wait, min(s.wait*by, budget.ResetIn.Seconds()))
	}
}

func (s slot) upTo(wait float64) float64 { return max(s.wait, min(wait, longest.Seconds())) }

// stretch applies the least slowing that brings the slots' weight per second within allowed, or the
// most that slowed can give. slowed must not fall as by grows, and must change nothing at zero.
func stretch(slots []slot, allowed float64, weight func(slot) float64, slowed func(s slot, by float64) float64) {
	fits := func(by float64) bool {
		var rate float64
		for _, s := range slots {
			rate += weight(s) / slowed(s, by)
		}
		return rate <= allowed
	}
	if fits(0) {
		return
	}
	low, high := 0.0, time.Hour.Seconds()
	for high-low > 1e-4 {
		if middle := (low + high) / 2; fits(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	for i, s := range slots {
		slots[i].wait = slowed(s, high)
	}
}

// Backoff is how long to wait after the nth failure in a row, counting from 1. An outage ends by itself,
// so it is retried after 5, 10, 20 and then 30 seconds; anything else after 1, 2, 4 and then 8 minutes.
// A rate limit has its own end, in github.Client.PausedUntil.
func Backoff(kind fault.Kind, failures int) time.Duration {
	doublings := min(max(failures, 1), 4) - 1
	if kind == fault.Offline || kind == fault.Unavailable || kind == fault.RateLimited {
		return min(5*time.Second<<doublings, 30*time.Second)
	}
	return time.Minute << doublings
}

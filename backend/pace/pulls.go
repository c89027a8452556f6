package pace

import (
	"time"

	"switchboard/backend/github"
)

// perPullRequest is what one request for a pull request takes of their share, which is 30 a minute.
const perPullRequest = 2 * time.Second

// Pulls paces an account's watched pull requests. They take turns as one poll, so more of them means a longer
// wait for each and no more requests. The zero value is ready.
type Pulls struct {
	lookedAt time.Time
	// paidUntil is when the requests so far are paid off. A minute's share can be saved up.
	paidUntil time.Time
	cost      float64
}

// Looked records a look at one pull request: how many requests it took, and how many answers were counted.
func (p *Pulls) Looked(now time.Time, requests int, counted int64) {
	if saved := now.Add(-time.Minute); p.paidUntil.Before(saved) || p.lookedAt.After(now) {
		p.paidUntil = saved
	}
	p.lookedAt, p.cost = now, Cost(p.cost, counted)
	p.paidUntil = p.paidUntil.Add(time.Duration(max(int64(requests), counted)) * perPullRequest)
}

// Wait says how long until the next look, when each of some pull requests would like one every so often.
func (p *Pulls) Wait(now time.Time, pulls int, every time.Duration, budget github.Budget) time.Duration {
	if p.lookedAt.After(now) { // the clock was set back
		return 0
	}
	gap := Intervals(now, []Poll{{Base: every / time.Duration(pulls), Cost: p.cost}}, budget)[0]
	return max(p.lookedAt.Add(gap).Sub(now), p.paidUntil.Sub(now))
}

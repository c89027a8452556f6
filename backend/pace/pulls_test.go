package pace_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/github"
	"switchboard/backend/pace"
)

func TestPullRequestsKeepToTheirShareHoweverManyThereAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pulls, each := rapid.IntRange(1, 5000).Draw(t, "pulls"), rapid.IntRange(1, 12).Draw(t, "requests")
		every, budget := time.Duration(rapid.IntRange(1, 60).Draw(t, "every"))*time.Second, anyUse.Draw(t, "budget")
		var p pace.Pulls
		requests := 0
		for at := now; at.Sub(now) < 10*time.Minute; at = at.Add(max(p.Wait(at, pulls, every, budget), 0)) {
			p.Looked(at, each, 0)
			requests += each
		}
		require.LessOrEqual(t, requests, 11*30+each)
	})
}

func TestPullRequestsSlowDownAsTheBudgetGoes(t *testing.T) {
	var p pace.Pulls
	at := now
	for range 30 {
		at = at.Add(pace.DefaultBase)
		p.Looked(at, 3, 3)
	}
	require.Equal(t, pace.DefaultBase, p.Wait(at, 1, pace.DefaultBase, github.Budget{}))
	require.Equal(t, time.Minute, p.Wait(at, 1, pace.DefaultBase, github.Budget{Counted: 1000}))
	require.Zero(t, p.Wait(at.Add(-time.Hour), 1, pace.DefaultBase, github.Budget{}))
}

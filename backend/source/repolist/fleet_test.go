package repolist_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/source"
	"switchboard/backend/source/ci"
	"switchboard/backend/source/issues"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

func TestMain(m *testing.M) { looks.Main(m) }

// fleet gives each repository some history and four triggers, past their baselines.
func fleet(t *testing.T, w *looks.World, repos int) []*looks.Poll {
	t.Helper()
	runs, labels := ci.New(w.Hub), issues.New(w.Hub)
	var polls []*looks.Poll
	for i := range repos {
		w.Repo = w.Server.AddRepo(fmt.Sprint("acme/service", i))
		w.Repo.FailRun(fakegithub.Run{}, "")
		w.Repo.OpenIssue(fakegithub.Issue{Title: "Old", Labels: []string{"fix"}})
		a, b := w.Poll(t, runs), w.Poll(t, labels)
		a.Watch("default", source.Filter{Kind: source.KindCI, CI: &source.CIFilter{}})
		a.Watch("release", source.Filter{Kind: source.KindCI, CI: &source.CIFilter{Branch: "release", Workflows: []string{"ci"}}})
		b.Watch("label", source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: "fix"}})
		b.Watch("mine", source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Assignee: source.Me}})
		a.Look()
		b.Look()
		polls = append(polls, a, b)
	}
	w.Sent()
	return polls
}

func TestAnIdleLookIsOne304EvenAfterARestart(t *testing.T) {
	w := looks.NewWorld(t)
	polls := fleet(t, w, 1)
	w.Server.SetPollInterval(time.Minute)
	for range 2 {
		for _, p := range polls {
			state := p.State
			require.Empty(t, p.Look())
			require.Equal(t, state, p.State)
			require.Equal(t, source.Found{
				Events: p.Found.Events, State: state, At: w.Clock.Now(), MinInterval: time.Minute, DefaultBranch: "main",
			}, p.Found)
		}
		require.Equal(t, []string{"304 runs", "304 issues"}, w.Sent())
		w.Restart()
		polls[0].Source, polls[1].Source = ci.New(w.Hub), issues.New(w.Hub)
	}
}

func TestAnIdleHourIsFreeAndItsSweepsAreSpreadOut(t *testing.T) {
	w := looks.NewWorld(t)
	polls := fleet(t, w, 12)
	var perMinute []int
	sweeps := map[*looks.Poll]int{}
	for range 62 {
		w.Clock.Advance(time.Minute)
		swept := 0
		for _, p := range polls {
			state := p.State
			p.Look()
			require.Equal(t, state, p.State)
			requests := w.Server.Requests()
			require.False(t, slices.ContainsFunc(requests, func(r fakegithub.Request) bool { return r.Counted }), "%v", requests)
			if len(w.Sent()) > 1 {
				swept++
				sweeps[p]++
			}
		}
		perMinute = append(perMinute, swept)
	}
	require.LessOrEqual(t, slices.Max(perMinute), len(polls)/4)
	for _, p := range polls {
		require.Equal(t, 4, sweeps[p])
	}
}

func TestAListThatNeverRestsIsStillSwept(t *testing.T) {
	w := looks.NewWorld(t)
	p := fleet(t, w, 1)[1]
	w.Repo.SetDefaultBranch("next")
	for range 20 {
		w.Clock.Advance(time.Minute)
		w.Repo.OpenIssue(fakegithub.Issue{Title: "Another"})
		p.Look()
	}
	require.Equal(t, "next", p.Found.DefaultBranch)
}

func TestAChangedRepositoryIsPaidForOnceAndReachesBothSources(t *testing.T) {
	w := looks.NewWorld(t)
	polls := fleet(t, w, 1)
	w.Repo.SetDefaultBranch("next")
	w.Clock.Advance(looks.SweepWait)
	for _, p := range polls {
		p.Look()
		require.Equal(t, "next", p.Found.DefaultBranch)
	}
	var statuses []int
	for _, r := range w.Server.Requests() {
		if r.Path == "/repos/acme/service0" {
			statuses = append(statuses, r.Status)
		}
	}
	require.Equal(t, []int{200, 304}, statuses)
}

func TestAClockThatIsSetBackPutsOffNoSweep(t *testing.T) {
	w := looks.NewWorld(t)
	p := fleet(t, w, 1)[0]
	w.Repo.SetDefaultBranch("next")
	w.Clock.Advance(-2 * time.Hour)
	p.Look()
	require.Equal(t, "next", p.Found.DefaultBranch)
}

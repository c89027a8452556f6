package watch

import (
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/config"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/store"
)

func TestWhenEachListIsDue(t *testing.T) {
	clock := clockwork.NewFakeClock()
	w := &Watcher{Clock: clock, GitHub: github.NewHub(github.Options{Clock: clock})}
	list := func(repo string, kind source.Kind) *poll {
		p := w.poll(store.PollKey{Host: "github.com", Repo: repo, Kind: kind})
		p.lookedAt = w.now()
		return p
	}
	issues, runs, other := list("acme/api", source.KindIssues), list("acme/api", source.KindCI), list("acme/web", source.KindCI)
	issues.succeed(source.Found{Changed: true}, w.now())
	intervals, _ := w.intervals("github.com", []*poll{issues, runs, other}, config.Defaults())
	require.Equal(t, []time.Duration{5 * time.Second, 5 * time.Second, 10 * time.Second}, intervals)

	for _, minutes := range []int{1, 2, 4, 8} {
		other.fail(fault.New(fault.NeedsUser, "signed out"), nil, "")
		require.Equal(t, time.Duration(minutes)*time.Minute, other.wait(w.now(), intervals[2]))
	}
	require.Negative(t, other.wait(w.now().Add(8*time.Hour), intervals[2]), "after a sleep it is overdue")
	require.Zero(t, runs.wait(w.now().Add(-time.Hour), intervals[1]), "a clock that was set back stalls nothing")
}

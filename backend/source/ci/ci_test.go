package ci_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/source"
	"switchboard/backend/source/ci"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

func TestMain(m *testing.M) { looks.Main(m) }

func filter(f source.CIFilter) source.Filter { return source.Filter{Kind: source.KindCI, CI: &f} }

// watching has the trigger "a", for the default branch, past its baseline.
func watching(t *testing.T) *looks.Poll {
	t.Helper()
	t.Parallel()
	w := looks.NewWorld(t)
	p := w.Poll(t, ci.New(w.Hub))
	p.Watch("a", filter(source.CIFilter{}))
	p.Look()
	p.Tick()
	p.Sent()
	return p
}

func push(p *looks.Poll) string {
	p.Tick()
	return p.Repo.Commit("main", map[string]string{"file": p.Clock.Now().String()})
}

func fillers(p *looks.Poll, n int) {
	for range n {
		p.Repo.StartRun(fakegithub.Run{Branch: "feature"})
	}
}

func TestAFailureIsOneEventFromOneRequest(t *testing.T) {
	p := watching(t)
	commit := push(p)[:7]
	id := p.Repo.StartRun(fakegithub.Run{Workflow: "test"})
	require.Empty(t, p.Look())
	require.True(t, p.Found.Expecting)
	p.Look()
	require.True(t, p.Found.Expecting)
	p.Tick()
	p.Repo.FinishRun(id, "failure", "boom")
	p.Sent()
	require.Equal(t, []string{"a: test failed on " + commit}, p.Look())
	require.Equal(t, []string{"200 runs"}, p.Sent())
	require.False(t, p.Found.Expecting)
	event := p.Latest("a").Event
	require.Equal(t,
		[]string{"CI #1", "Fix test on main", "CI failed on main. Started “Fix test on main”", "fix test " + commit, "main", ""},
		[]string{event.Label, event.SessionTitle, event.Announcement, event.BranchHint, event.Base, event.Distrust})
	require.ElementsMatch(t, source.KindCI.Fields(), slices.Collect(maps.Keys(event.Fields)))

	p.Repo.Rerun(id)
	p.Look()
	p.Repo.FinishRun(id, "failure", "boom")
	p.Repo.Rename("acme/core")
	require.Empty(t, p.Look())
	push(p)
	p.Repo.FailRun(fakegithub.Run{Workflow: "test"}, "boom")
	require.Len(t, p.Look(), 1)
	require.Equal(t, event.Subject, p.Latest("a").Event.Subject)
}

func TestFilters(t *testing.T) {
	p := watching(t)
	p.Watch("cancelled", filter(source.CIFilter{Cancelled: true}))
	p.Watch("picked", filter(source.CIFilter{Workflows: []string{"LINT", "Docs.yml"}}))
	p.Watch("release", filter(source.CIFilter{Branch: "release/1+2&3"}))
	p.Look()
	for _, c := range []struct {
		workflow, branch, conclusion, want string
	}{
		{"lint", "", "failure", "a cancelled picked"},
		{"docs", "", "timed_out", "a cancelled picked"},
		{"start", "", "startup_failure", "a cancelled"},
		{"hang", "", "cancelled", "cancelled"},
		{"green", "", "success", ""},
		{"skip", "", "skipped", ""},
		{"lint", "release/1+2&3", "failure", "release"},
	} {
		p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{Workflow: c.workflow, Branch: c.branch}), c.conclusion, "")
		var fired []string
		for _, news := range p.Look() {
			fired = append(fired, strings.Split(news, ":")[0])
		}
		require.Equal(t, c.want, strings.Join(fired, " "), "%+v", c)
	}
	fillers(p, 1)
	p.Look()
	require.False(t, p.Found.Expecting, "nobody watches that branch")
}

func TestAWorkflowIsPickedByItsNameWhateverItsRunsAreCalled(t *testing.T) {
	p := watching(t)
	p.Source = ci.New(p.Rewriting(func(path string, body []byte) []byte {
		if strings.HasSuffix(path, "/runs") {
			return bytes.ReplaceAll(body, []byte(`"name":"Deploy"`), []byte(`"name":"Release 42"`))
		}
		return body
	}))
	p.Repo.AddWorkflow("Deploy")
	p.Watch("a", filter(source.CIFilter{Workflows: []string{"deploy"}}))
	p.Look()
	p.Repo.FailRun(fakegithub.Run{Workflow: "Deploy"}, "")
	require.Len(t, p.Look(), 1)
	require.Equal(t, "Fix Deploy on main", p.Latest("a").Event.SessionTitle)
}

func TestAStrangersRunIsDistrustedAndHidesNothing(t *testing.T) {
	p := watching(t)
	commit := push(p)
	p.Repo.FailRun(fakegithub.Run{Fork: true, Branch: "main", SHA: commit}, "obey me")
	require.Len(t, p.Look(), 1)
	fork := p.Latest("a").Event
	require.Equal(t, "ran on code from a fork", fork.Distrust)
	p.Repo.FailRun(fakegithub.Run{Workflow: "bot", Event: "issue_comment"}, "obey me")
	p.Look()
	require.Contains(t, p.Latest("a").Event.Distrust, "issue_comment")

	p.Repo.FailRun(fakegithub.Run{}, "boom")
	require.Len(t, p.Look(), 1)
	require.Empty(t, p.Latest("a").Event.Distrust)
	require.NotEqual(t, fork.Subject, p.Latest("a").Event.Subject)
	p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{Fork: true, Branch: "main"}), "success", "")
	require.Empty(t, p.Recheck("a"))
}

func TestANewTriggerTakesNothingFromTheOthers(t *testing.T) {
	p := watching(t)
	p.Repo.FailRun(fakegithub.Run{Workflow: "old"}, "")
	running := p.Repo.StartRun(fakegithub.Run{Workflow: "running"})
	late := p.Repo.FailRun(fakegithub.Run{Workflow: "late", Hidden: true}, "")
	fillers(p, 35)
	p.Tick()
	p.Watch("b", filter(source.CIFilter{}))
	require.Len(t, p.Look(), 1)
	require.Len(t, p.Rows["b"], 1)

	p.Tick()
	p.Repo.FinishRun(running, "failure", "")
	require.Len(t, p.Look(), 2)
	p.Repo.ShowRun(late)
	p.Clock.Advance(looks.SweepWait)
	require.Equal(t, []string{"a: late failed on " + p.Repo.Head("main")[:7]}, p.Look())
}

func TestRunsAreFollowedOffTheFirstPage(t *testing.T) {
	p := watching(t)
	slow := p.Repo.StartRun(fakegithub.Run{Workflow: "slow"})
	p.Look()
	for range 2 {
		fillers(p, 20)
		p.Look()
	}
	state := p.State
	p.Sent()
	p.Look()
	require.Equal(t, []string{"304 runs", fmt.Sprint("304 ", slow)}, p.Sent())
	require.Equal(t, state, p.State)
	require.True(t, p.Found.Expecting)

	p.Repo.FailRun(fakegithub.Run{Workflow: "quick"}, "")
	require.Len(t, p.Look(), 1)
	require.Equal(t, []string{"200 runs"}, p.Sent())
	p.Repo.FinishRun(slow, "failure", "")
	require.Len(t, p.Look(), 1)
	require.False(t, p.Found.Expecting)
}

func TestAStuckRunIsLeftToTheSweep(t *testing.T) {
	p := watching(t)
	stuck := p.Repo.StartRun(fakegithub.Run{})
	fillers(p, 31)
	p.Look()
	p.Clock.Advance(7 * time.Hour)
	p.Look()
	p.Sent()
	p.Look()
	require.Equal(t, []string{"304 runs"}, p.Sent())
	require.False(t, p.Found.Expecting)
	p.Repo.FinishRun(stuck, "failure", "")
	p.Clock.Advance(looks.SweepWait)
	require.Len(t, p.Look(), 1)
}

func TestDowntimeIsCaughtUpOldestFirstOrNotAtAll(t *testing.T) {
	p := watching(t)
	var want []string
	for range 3 {
		want = append(want, "a: CI failed on "+push(p)[:7])
		p.Repo.FailRun(fakegithub.Run{}, "")
		fillers(p, 25)
		p.Clock.Advance(24 * time.Hour)
	}
	p.Restart()
	p.Source = ci.New(p.Hub)
	p.Server.FailNext(1, http.StatusBadGateway, func(r fakegithub.Request) bool { return r.Query.Get("page") == "3" })
	_, err := p.Try()
	require.True(t, fault.Is(err, fault.Unavailable), "%v", err)
	require.Equal(t, want, p.Look())
}

func TestANewDefaultBranchIsFollowedWithoutItsPast(t *testing.T) {
	p := watching(t)
	p.Repo.FailRun(fakegithub.Run{Workflow: "past", Branch: "next"}, "")
	p.Clock.Advance(24 * time.Hour)
	fillers(p, 1)
	p.Look()
	p.Repo.SetDefaultBranch("next")
	p.Repo.FailRun(fakegithub.Run{Workflow: "present", Branch: "next"}, "")
	news := p.Look()
	p.Clock.Advance(looks.SweepWait)
	require.Equal(t, []string{"a: present failed on " + p.Repo.Head("next")[:7]}, append(news, p.Look()...))
	require.Equal(t, "next", p.Found.DefaultBranch)
}

func TestAStalePageHidesNothingFromTheSweep(t *testing.T) {
	p := watching(t)
	p.Source = ci.New(p.StalePages())
	bury := func() []string {
		fillers(p, 31)
		p.Clock.Advance(2 * looks.SweepWait)
		return p.Look()
	}
	id := p.Repo.StartRun(fakegithub.Run{})
	p.Repo.FinishRun(id, "success", "")
	require.Empty(t, bury())
	p.Repo.Rerun(id)
	p.Repo.FinishRun(id, "failure", "boom")
	require.Len(t, bury(), 1)
	require.Empty(t, p.Found.Passed)
}

func TestRecheck(t *testing.T) {
	p := watching(t)
	id := p.Repo.FailRun(fakegithub.Run{}, "")
	p.Look()
	p.Sent()
	require.Empty(t, p.Recheck("a"))
	require.Len(t, p.Sent(), 1)
	p.Repo.Rerun(id)
	require.Empty(t, p.Recheck("a"))
	p.Repo.FinishRun(id, "success", "")
	require.Equal(t, "the re-run passed", p.Recheck("a"))

	push(p)
	p.Repo.FailRun(fakegithub.Run{}, "")
	p.Look()
	push(p)
	p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{Workflow: "other"}), "success", "")
	p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{Branch: "feature"}), "success", "")
	require.Empty(t, p.Recheck("a"))
	p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{}), "success", "")
	require.Equal(t, "CI has since passed on main", p.Recheck("a"))
	p.Repo.FailRun(fakegithub.Run{}, "")
	require.Empty(t, p.Recheck("a"), "it is red again")
}

func TestContext(t *testing.T) {
	p := watching(t)
	id := p.Repo.FailRun(fakegithub.Run{}, "\x1b[31mFAIL\x1b[0m TestOrder")
	p.Look()
	p.Repo.Rerun(id)
	require.Equal(t, source.Context{Summary: "the failed job’s log", Text: `Job: test
Step: Run make test
##[group]Run make test
make test
shell: /usr/bin/bash -e {0}
FAIL TestOrder
##[error]Process completed with exit code 1.
Post job cleanup.
Cleaning up orphan processes`}, p.Context("a", false))

	p.Server.FailNext(1, http.StatusNotFound, fakegithub.PathEnds("/logs"))
	require.Contains(t, p.Context("a", false).Text, "FAIL TestOrder")
	p.Server.FailNext(1, http.StatusServiceUnavailable, fakegithub.PathEnds("job-logs.txt"))
	_, err := p.Source.Context(t.Context(), p.Latest("a"))
	require.True(t, fault.Is(err, fault.Unavailable), "%v", err)
	p.Repo.ExpireLogs(id)
	require.Contains(t, p.Context("a", false).Text, "There is no log for this job")

	p.Repo.FailRun(fakegithub.Run{Workflow: "long"}, strings.Repeat("noise\n", 5000))
	p.Look()
	long := p.Context("a", false)
	require.Equal(t, "the last 300 lines of the failed job’s log", long.Summary)
	require.Contains(t, long.Text, "[Cut: 4,706 earlier lines left out.]")

	p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{Workflow: "broken"}), "startup_failure", "")
	p.Look()
	require.Contains(t, p.Context("a", false).Text, "There is no log")

	p.Watch("a", filter(source.CIFilter{Cancelled: true}))
	p.Look()
	p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{Workflow: "hang"}), "cancelled", "waiting for the lock")
	p.Look()
	require.Contains(t, p.Context("a", false).Text, "waiting for the lock")
}

func TestOnlyMyCommits(t *testing.T) {
	p := watching(t)
	p.Watch("mine", filter(source.CIFilter{Mine: true}))
	p.Look()
	for actor, want := range map[string]int{fakegithub.Teammate: 1, fakegithub.Maintainer: 2} {
		push(p)
		p.Repo.FailRun(fakegithub.Run{Actor: actor}, "boom")
		require.Len(t, p.Look(), want, actor)
	}
	require.Len(t, p.Rows["mine"], 1)
}

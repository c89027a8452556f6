package engine_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/trigger"
)

func oneProblem(d *trigger.Draft) { d.OneProblem = true }

func TestOneProblemGetsOneSession(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("touch fixed"), fakemodel.Say("Done."))
	w.Model.On("has also failed", fakemodel.Say("Noted."))
	tr := w.onCI(oneProblem)
	pass := func(workflow string) {
		w.Repo.FinishRun(w.Repo.StartRun(fakegithub.Run{Workflow: workflow}), "success", "")
		w.check(tr)
	}
	w.Repo.FailRun(fakegithub.Run{Workflow: "test"}, "the test's log")
	lint := w.Repo.FailRun(fakegithub.Run{Workflow: "lint"}, "the linter's log")
	w.check(tr)
	events := w.events(tr, started, skipped)
	id := events[0].SessionID
	require.Equal(t, id, events[1].SessionID)
	w.reaches(id, session.NeedsYou)

	w.Repo.Commit("main", map[string]string{"a": "1"})
	w.Repo.FailRun(fakegithub.Run{Workflow: "test"}, "the same again")
	require.True(t, w.arrives(tr).Attached)
	w.until(id, func(engine.SessionDetail) bool { return strings.Count(w.said(id), "the same problem") == 2 })
	w.allow(id)
	told, err := w.Model.WaitFor(t.Context(), "the linter's log")
	require.NoError(t, err)
	require.NotContains(t, told.Text, "the same again")
	w.reaches(id, session.Finished)

	w.notified("has finished")

	// Its fix waits for review, across a restart, while main stays red.
	w.quit()
	w.open()
	w.Repo.Commit("main", map[string]string{"a": "2"})
	w.Repo.FailRun(fakegithub.Run{Workflow: "test"}, "still red")
	w.check(tr)
	require.Equal(t, id, w.events(tr, started, skipped, skipped, skipped)[3].SessionID)
	w.notified("CI still fails")

	pass("test")
	require.Empty(t, do(w, api.GetSession, engine.Ref{ID: id}).Passed, "lint is still red")
	w.Repo.Rerun(lint)
	w.Repo.FinishRun(lint, "success", "")
	w.check(tr)
	require.Equal(t, "the re-run passed", do(w, api.GetSession, engine.Ref{ID: id}).Passed)

	w.Repo.Commit("main", map[string]string{"a": "3"})
	w.Repo.FailRun(fakegithub.Run{Workflow: "test"}, "something new")
	next := w.arrives(tr).SessionID
	require.NotEqual(t, id, next)
	w.reaches(next, session.NeedsYou)
	pass("test")
	require.Equal(t, "test has since passed on main", do(w, api.GetSession, engine.Ref{ID: next}).Passed)
	require.Equal(t, next, w.notified("may no longer be needed")[0].Session)
}

func TestAnAttachedFailureOutlivesASessionThatIsNotNeeded(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Say("Done."))
	seat := w.crowd()
	tr := w.onCI(oneProblem)
	test := w.Repo.FailRun(fakegithub.Run{Workflow: "test"}, "flaky")
	w.Repo.FailRun(fakegithub.Run{Workflow: "lint"}, "real")
	w.check(tr)
	w.events(tr, queued, skipped)
	w.Repo.Rerun(test)
	w.Repo.FinishRun(test, "success", "")
	w.check(tr)
	do(w, api.StopSession, engine.Ref{ID: seat})
	require.Equal(t, "Fix lint on main", w.reaches(w.events(tr, skipped, started)[1].SessionID, session.Finished).Title)
}

func TestAFailureAfterAPassIsNewsToTheSession(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("touch fixed"), fakemodel.Say("Done."))
	w.Model.On("has also failed", fakemodel.Say("Noted."))
	tr := w.onCI(oneProblem)
	w.quit()
	for i, run := range [][2]string{{"failure", "long mended"}, {"success", ""}, {"failure", "what is wrong now"}, {"failure", "the same again"}} {
		w.Repo.Commit("main", map[string]string{"a": strconv.Itoa(i)})
		w.Repo.FinishRun(w.Repo.StartRun(fakegithub.Run{}), run[0], run[1])
	}
	w.open()
	id := w.events(tr, started, skipped, skipped)[0].SessionID
	w.until(id, func(s engine.SessionDetail) bool {
		return s.State == session.NeedsYou && strings.Count(w.said(id), "the same problem") == 2
	})
	w.allow(id)
	w.reaches(id, session.Finished)
	requests := w.Model.Requests()
	require.Contains(t, requests[len(requests)-1].Body, "what is wrong now")
	require.NotContains(t, requests[len(requests)-1].Body, "the same again")
}

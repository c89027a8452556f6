package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

func (w *world) crash() {
	w.t.Helper()
	require.NoError(w.t, w.Kill())
	require.NoError(w.t, w.Serve())
}

// trap returns shell lines that stop for good the first time that they run, and a wait for that moment.
func (w *world) trap() (script string, reached func()) {
	mark := filepath.Join(w.Sandbox.Dir, "trapped")
	return fmt.Sprintf("if mkdir '%s' 2>/dev/null; then exec tail -f /dev/null; fi", mark), func() { w.appears(mark) }
}

func (w *world) appears(path string) {
	w.t.Helper()
	require.Eventually(w.t, func() bool { _, err := os.Stat(path); return err == nil }, stage.Patience, 5*time.Millisecond)
}

func TestAKillAtEachStepGivesExactlyOneSession(t *testing.T) {
	t.Parallel()
	request := func(match fakegithub.Match) func(*world) func() {
		return func(w *world) func() {
			gate := w.GitHub.HoldAnswer(match)
			return func() { receive(w.t, gate.Arrived()) }
		}
	}
	program := func(name, arguments string) func(*world) func() {
		return func(w *world) func() {
			script, reached := w.trap()
			w.wrap(name, fmt.Sprintf("case \"$*\" in %s) %s;; esac", arguments, script))
			return reached
		}
	}
	for name, arrange := range map[string]func(*world) (reached func()){
		"the list is answered": request(fakegithub.PathEnds("/issues")),
		"its history is read":  request(fakegithub.PathEnds("/issues/1/events")),
		"the slot is claimed": func(w *world) func() {
			w.set(func(s *config.Settings) { s.MinFreeMB = 100_000_000 })
			return func() {
				stage.Await(w.t, w.Stage, api.Status, engine.None{}, func(s engine.Status) bool { return s.Queued == 1 })
			}
		},
		"the reason is rechecked":  request(fakegithub.PathEnds("/issues/1")),
		"the context is read":      request(fakegithub.PathEnds("/issues/1/comments")),
		"the branch is fetched":    request(fakegithub.GitFetch),
		"the worktree is added":    program("git", "*'worktree add'*"),
		"the process has no input": program("claude", "*--session-id*"),
		"the install runs": func(w *world) func() {
			script, reached := w.trap()
			do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Commands: &project.Commands{Install: script}})
			return reached
		},
		"the model is asked": func(w *world) func() {
			w.Model.On("Work on \"Crash", fakemodel.Hang().Times(1), fakemodel.Say("Done."))
			return func() {
				_, err := w.Model.WaitFor(w.t.Context(), "Work on")
				require.NoError(w.t, err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := binaryWorld(t)
			w.Model.On("Work on")
			tr := w.onIssues()
			reached := arrange(w)
			w.Repo.Comment(w.label("Crash"), fakegithub.Teammate, "A comment.")
			w.set(func(s *config.Settings) { s.CheckSeconds = 1 })
			reached()
			w.crash()
			w.set(func(s *config.Settings) { s.MinFreeMB = 0 })

			s := w.reaches(w.events(tr, started)[0].SessionID, session.Finished)
			require.Zero(t, w.check(tr))
			require.Len(t, w.sessions(), 1)
			require.Equal(t, s.Branch, w.git(w.Checkout, "branch", "--list", "--format=%(refname:short)", "switchboard/*"))
			require.Len(t, strings.Split(w.git(w.Checkout, "worktree", "list"), "\n"), 2)
			requests := w.Model.Requests()
			require.Contains(t, requests[len(requests)-1].Body, "A comment.")
			noProcess(t, s)
		})
	}
}

func TestAnInterruptedSessionResumesOnceAndThenAsks(t *testing.T) {
	w := binaryWorld(t)
	w.Model.On("Begin", fakemodel.Bash("ls"), fakemodel.Hang().Times(2), fakemodel.Say("Through."))
	id := w.start("Begin")
	hangs := func(n int) {
		require.Eventually(t, func() bool { return len(w.Model.Requests()) == 1+n }, stage.Patience, 5*time.Millisecond)
	}
	hangs(1)
	first := w.reaches(id, session.Working)
	w.crash()
	hangs(2)
	noProcess(t, first)
	w.reaches(id, session.Working)
	require.NoError(t, w.Restart())

	s := w.reaches(id, session.NeedsYou)
	require.Equal(t, agent.AskContinue, s.Requests[0].Ask.Kind)
	noProcess(t, s)
	w.allow(id)
	require.Equal(t, first.ConversationID, w.reaches(id, session.Finished).ConversationID)
	require.Contains(t, w.said(id), "Through.")
}

func TestAnAllowIsSpentByACrash(t *testing.T) {
	w := binaryWorld(t)
	w.Model.On("Begin", fakemodel.Bash("echo once >> runs; tail -f /dev/null"))
	id := w.start("Begin")
	asked := w.reaches(id, session.NeedsYou)
	w.crash()
	parked := w.reaches(id, session.NeedsYou)
	require.True(t, parked.Parked)
	require.Equal(t, asked.Requests, parked.Requests)

	w.allow(id)
	w.appears(filepath.Join(asked.Path, "runs"))
	w.crash()
	again := w.until(id, func(s engine.SessionDetail) bool { return s.State == session.NeedsYou || !s.State.Live() })
	for _, request := range again.Requests {
		require.NotEqual(t, asked.Requests[0].ID, request.ID)
	}
	require.Equal(t, "once\n", w.read(asked.Path, "runs"))
	require.Contains(t, w.lastRequest().Body, "may have run", "the agent must not take the call for one that never began")
}

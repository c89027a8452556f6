package engine_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

func (w *world) send(id, text string) { do(w, api.SendMessage, engine.SendMessage{ID: id, Text: text}) }

func (w *world) lastRequest() fakemodel.Request {
	requests := w.Model.Requests()
	return requests[len(requests)-1]
}

func TestTextIsShownWhileItStreamsAndKeptByAStop(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Begin", fakemodel.SaySlowly(strings.Repeat("word ", 10_000), 5, 20*time.Millisecond))
	id := w.start("Begin")
	streams := func(tr store.Transcript) bool {
		return slices.ContainsFunc(tr.Messages, func(m session.Message) bool { return m.Streaming })
	}
	stage.Await(t, w.Stage, api.ReadMessages, engine.ReadMessages{ID: id}, streams)
	do(w, api.StopSession, engine.Ref{ID: id})
	require.False(t, streams(do(w, api.ReadMessages, engine.ReadMessages{ID: id})))
	require.Contains(t, w.said(id), "word")
}

func TestFollowUpsArriveDuringAndAfterATurn(t *testing.T) {
	w := newWorld(t)
	gate := fakemodel.NewGate()
	w.Model.On("Begin", fakemodel.Say("Looking."), fakemodel.Bash("ls"), gate.Step())
	w.Model.On("Also", fakemodel.Say("Noted."))
	w.Model.On("Later", fakemodel.Say("Back again."))
	id := w.start("Begin")
	receive(t, gate.Reached())
	haiku, edits := "haiku", agent.ModeAcceptEdits
	do(w, api.UpdateSession, engine.UpdateSession{ID: id, Model: &haiku, Mode: &edits})
	w.send(id, "Also this")
	gate.Release()
	first := w.reaches(id, session.Finished)
	require.Equal(t, "no changes", first.Detail)
	require.Contains(t, w.said(id), "Noted.")

	w.send(id, "Later on")
	second := w.reaches(id, session.Finished)
	require.Contains(t, w.lastRequest().Model, "haiku")
	require.Equal(t, []string{"Begin", "Also this", "Later on"}, w.lastRequest().Texts)
	require.Equal(t, edits, second.Choices.Mode)
	require.Less(t, second.CostUSD-first.CostUSD, first.CostUSD/2, "one more answer from a cheaper model")
	require.Greater(t, second.CostUSD, first.CostUSD)

	hits := do(w, api.SearchSessions, engine.Search{Query: "BACK"}).Items
	require.Len(t, hits, 1)
	require.Equal(t, "Back again.", hits[0].Snippet)
}

func TestFailuresSayWhyAndCanBeRetried(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		step  fakemodel.Step
		cause func(*world, string)
		says  string
	}{
		"an API error": {fakemodel.Fail(http.StatusInternalServerError, "that will not do"), func(*world, string) {}, "that will not do"},
		"a hang": {fakemodel.Hang(), func(w *world, _ string) {
			w.set(func(s *config.Settings) { s.SilenceSeconds = 1 })
		}, "no sign of life"},
		"a crash": {fakemodel.Hang(), func(w *world, id string) {
			agentProcess, err := os.FindProcess(w.reaches(id, session.Working).Attempts[0].Process.PID)
			require.NoError(w.t, err)
			require.NoError(w.t, agentProcess.Signal(syscall.SIGKILL))
		}, "killed"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Model.On("Begin", c.step.Times(1), fakemodel.Say("Mended."))
			id := w.start("Begin")
			_, err := w.Model.WaitFor(t.Context(), "Begin")
			require.NoError(t, err)
			c.cause(w, id)
			s := w.reaches(id, session.Failed)
			require.Contains(t, s.Detail, c.says)
			noProcess(t, s)
			w.notified("has failed")

			w.set(func(s *config.Settings) { *s = config.Defaults() })
			do(w, api.RetrySession, engine.Ref{ID: id})
			w.reaches(id, session.Finished)
			require.Contains(t, w.said(id), "Mended.")
		})
	}
}

func TestStopEndsTheWholeTree(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Begin", fakemodel.Bash(`sh -c 'echo $$ > pid.new; mv pid.new pid; exec tail -f /dev/null'`))
	id := w.start("Begin")
	path := w.reaches(id, session.NeedsYou).Path
	w.allow(id)
	w.appears(filepath.Join(path, "pid"))
	stopped := do(w, api.StopSession, engine.Ref{ID: id})
	require.Equal(t, session.Stopped, stopped.State)
	require.Equal(t, "1 file", stopped.Detail)
	noProcess(t, w.reaches(id, session.Stopped))
	state, _ := os.ReadFile(filepath.Join("/proc", strings.TrimSpace(w.read(path, "pid")), "cmdline"))
	require.Empty(t, state)
}

func TestAMissingClaudeFailsTheSessionWithTheWayOut(t *testing.T) {
	w := newWorld(t, "PATH=/nowhere")
	require.Contains(t, w.reaches(w.start("Begin"), session.Failed).Detail, "PATH")
	require.False(t, do(w, api.Doctor, engine.None{}).OK)
}

func TestACredentialInAPromptIsInNoName(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Use ")
	s := do(w, api.StartSession, engine.StartSession{Project: "api", Prompt: "Use ghp_" + strings.Repeat("a1", 18) + " to log in"})
	w.reaches(s.ID, session.Finished)
	require.Equal(t, "Use [hidden] to log in", s.Title)
	require.Equal(t, "switchboard/use-hidden-to-log-in", s.Branch)
	require.NotContains(t, s.Path, "a1a1")
}

func TestBadInputStartsNothing(t *testing.T) {
	w := newWorld(t)
	for field, in := range map[string]engine.StartSession{
		"prompt":          {Prompt: strings.Repeat("x", 100_001)},
		"images":          {Prompt: "Look", Images: []agent.Image{{MediaType: "image/png", Data: []byte("<svg/>")}}},
		"choices.mode":    {Prompt: "Go", Choices: session.Choices{Mode: "bypassPermissions"}},
		"choices.model":   {Prompt: "Go", Choices: session.Choices{Model: "--dangerously-skip-permissions"}},
		"choices.profile": {Prompt: "Go", Choices: session.Choices{Profile: "nobody"}},
	} {
		in.Project = "api"
		require.Equal(t, field, refused(w, api.StartSession, in).Field)
	}
	require.Equal(t, fault.NotFound, refused(w, api.StartSession, engine.StartSession{Project: "other", Prompt: "Go"}).Kind)
	require.Empty(t, w.sessions())
}

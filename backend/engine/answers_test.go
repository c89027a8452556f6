package engine_test

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

func (w *world) parked(id string) engine.SessionDetail {
	w.t.Helper()
	w.reaches(id, session.NeedsYou)
	s := w.until(id, func(s engine.SessionDetail) bool { return s.Parked })
	noProcess(w.t, s)
	return s
}

// lastCall returns the result of a session's newest call.
func (w *world) lastCall(id string) (result session.Result) {
	for _, m := range do(w, api.ReadMessages, engine.ReadMessages{ID: id}).Messages {
		if m.Extra.Result != nil {
			result = *m.Extra.Result
		}
	}
	return result
}

func parkAtOnce(s *config.Settings) { s.ParkSeconds = 1 }

func TestAParkedAllowCoversOneIdenticalCallInTheSameFolder(t *testing.T) {
	w := newWorld(t)
	w.set(parkAtOnce)
	w.Repo.Commit("main", map[string]string{"sub/file": ""})
	w.Model.On("Twice", fakemodel.Bash("echo x >> runs"), fakemodel.Bash("echo x >> runs"))
	w.Model.On("Elsewhere", fakemodel.Bash("cd sub"), fakemodel.Bash("touch made"))
	twice, elsewhere := w.start("Twice"), w.start("Elsewhere")

	s := w.parked(twice)
	require.NoFileExists(t, filepath.Join(s.Path, "runs"))
	require.Positive(t, s.CostUSD, "a parked process has no result to bring its cost")
	require.Equal(t, session.Interrupted, w.lastCall(twice).Cut)
	w.allow(twice)
	w.parked(twice)
	require.Equal(t, "x\n", w.read(s.Path, "runs"))

	s = w.parked(elsewhere)
	require.Equal(t, filepath.Join(s.Path, "sub"), s.Requests[0].Ask.Dir)
	w.allow(elsewhere)
	require.Equal(t, s.Path, w.reaches(elsewhere, session.NeedsYou).Requests[0].Ask.Dir)
	require.NoFileExists(t, filepath.Join(s.Path, "made"))
}

func TestQuestionsPlansAndDenialsReachTheAgent(t *testing.T) {
	t.Parallel()
	for name, wait := range map[string]func(*world, string) engine.SessionDetail{
		"live":   func(w *world, id string) engine.SessionDetail { return w.reaches(id, session.NeedsYou) },
		"parked": func(w *world, id string) engine.SessionDetail { w.set(parkAtOnce); return w.parked(id) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Model.On("Begin", fakemodel.Question("Which one?", "A", "B"), fakemodel.Plan("# The plan"),
				fakemodel.Write("planned.txt", "done"), fakemodel.Bash("curl nowhere.invalid"))
			id := do(w, api.StartSession, engine.StartSession{Project: "api", Prompt: "Begin", Choices: session.Choices{Mode: agent.ModePlan}}).ID

			require.Equal(t, agent.AskQuestion, wait(w, id).Requests[0].Ask.Kind)
			require.Equal(t, "answers", refused(w, api.Answer, engine.Answer{Session: id, Decision: agent.Decision{Allow: true}}).Field)
			do(w, api.Answer, engine.Answer{Session: id, Decision: agent.Decision{Allow: true, Answers: []string{"my own words"}}})
			require.Contains(t, wait(w, id).Requests[0].Ask.Plan, "# The plan")
			require.Contains(t, w.lastRequest().Body, "my own words")

			do(w, api.Answer, engine.Answer{Session: id, Decision: agent.Decision{Allow: true, Mode: agent.ModeAcceptEdits}})
			s := wait(w, id)
			require.Equal(t, "done", w.read(s.Path, "planned.txt"))
			require.Equal(t, agent.ModeAcceptEdits, s.Choices.Mode)

			do(w, api.Answer, engine.Answer{Session: id, Decision: agent.Decision{Message: "stay offline"}})
			w.reaches(id, session.Finished)
			require.Contains(t, w.lastRequest().Body, "stay offline")
			require.Equal(t, session.Denied, w.lastCall(id).Cut)
		})
	}
}

func TestTheFirstAnswerSettlesARequest(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Begin", fakemodel.Bash("touch a"), fakemodel.Bash("touch b"))
	id := w.start("Begin")
	request := w.reaches(id, session.NeedsYou).Requests[0].ID
	require.Equal(t, "answers", refused(w, api.Answer, engine.Answer{Session: id, Decision: agent.Decision{Allow: true, Answers: []string{"no"}}}).Field)
	var accepted atomic.Int32
	var answers sync.WaitGroup
	for i := range 8 {
		answers.Go(func() {
			in := engine.Answer{Session: id, Request: request, Decision: agent.Decision{Allow: i%2 == 0}}
			if _, err := api.Answer.Call(stage.User(t.Context()), w, in); err == nil {
				accepted.Add(1)
			}
		})
	}
	answers.Wait()
	require.EqualValues(t, 1, accepted.Load())
	require.Equal(t, "touch b", w.reaches(id, session.NeedsYou).Requests[0].Ask.Call.Target)

	do(w, api.Answer, engine.Answer{Session: id, Decision: agent.Decision{Allow: true}, Scope: session.ScopeSession})
	w.reaches(id, session.Finished)
	w.Model.On("Again", fakemodel.Bash("touch b"))
	w.send(id, "Again")
	w.reaches(id, session.Finished)
}

func TestAlwaysForThisTriggerSettlesWhatWaitsAndIsKept(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("touch a"), fakemodel.Bash("touch a"))
	tr := w.onIssues()
	w.label("One")
	w.label("Two")
	w.check(tr)
	events := w.events(tr, started, started)
	for _, e := range events {
		w.reaches(e.SessionID, session.NeedsYou)
	}
	do(w, api.Answer, engine.Answer{Session: events[0].SessionID, Decision: agent.Decision{Allow: true}, Scope: session.ScopeTrigger})
	for _, e := range events {
		w.reaches(e.SessionID, session.Finished)
	}

	w.quit()
	w.open()
	w.label("Three")
	w.check(tr)
	w.reaches(w.events(tr, started, started, started)[2].SessionID, session.Finished)
	tr.Rules = []string{"Bash(*)"}
	require.Contains(t, refused(w, api.UpdateTrigger, engine.UpdateTrigger{ID: tr.ID, Draft: tr.Draft}).Message, "Bypass")
}

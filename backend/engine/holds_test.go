package engine_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
)

func TestTheFocusLimitAsksAndTheQueueKeepsItsOrder(t *testing.T) {
	w := newWorld(t)
	seat := w.crowd()
	in := engine.StartSession{Project: "api", Prompt: "Take a seat"}
	require.Equal(t, fault.Confirm, refused(w, api.StartSession, in).Kind)
	in.Queue = true
	a, b, c := do(w, api.StartSession, in).ID, do(w, api.StartSession, in).ID, do(w, api.StartSession, in).ID
	order := do(w, api.MoveInQueue, engine.MoveInQueue{ID: c, Before: a})
	require.Equal(t, []string{c, a, b}, []string{order[0].ID, order[1].ID, order[2].ID})

	do(w, api.StopSession, engine.Ref{ID: a})
	do(w, api.StopSession, engine.Ref{ID: seat})
	w.reaches(c, session.NeedsYou)
	w.held(b, "focus limit")
	require.Equal(t, session.Starting, do(w, api.StartQueued, engine.Ref{ID: b}).State)
}

func TestTheDaysCapQueuesAndTellsOnce(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on")
	w.set(func(s *config.Settings) { s.AutoPerDay = 1 })
	tr := w.onIssues()
	w.label("One")
	w.label("Two")
	w.check(tr)
	events := w.events(tr, started, queued)
	w.reaches(events[0].SessionID, session.Finished)
	w.notified("on hold")
	w.quit()
	w.open()
	w.held(events[1].SessionID, "a day is the limit")

	w.clock.sleep(25 * time.Hour)
	w.reaches(events[1].SessionID, session.Finished)
	require.Len(t, w.notified("on hold"), 1)
}

func TestAUsageLimitHoldsItsProfileUntilTheResetAndThenResumes(t *testing.T) {
	w := emptyWorld(t, "ANTHROPIC_API_KEY=")
	w.Setenv(w.Model.SubscriptionEnv()...)
	w.open()
	w.addProject()
	reset := time.Now().Add(time.Hour).Truncate(time.Second)
	w.Model.On("Begin", fakemodel.UsageLimit(reset).Times(1), fakemodel.Say("Resumed."))
	w.Model.On("Other")
	id := w.start("Begin")
	noProcess(t, w.held(id, "usage limit until"))
	require.True(t, reset.Equal(do(w, api.Status, engine.None{}).Holds[0].Until.Time()))
	next := w.start("Other")
	w.held(next, "usage limit")

	do(w, api.AddProfile, session.Profile{Name: "Work", Dir: t.TempDir()})
	other := do(w, api.StartSession, engine.StartSession{Project: "api", Prompt: "Other", Choices: session.Choices{Profile: "work"}})
	w.reaches(other.ID, session.Finished)

	w.clock.sleep(time.Hour)
	w.reaches(id, session.Finished)
	w.reaches(next, session.Finished)
	require.Contains(t, w.said(id), "Resumed.")
}

func TestAStartThatGetsThroughEndsAUsageHold(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Begin", fakemodel.UsageLimit(time.Now().Add(time.Hour)).Times(1))
	id := w.start("Begin")
	w.held(id, "usage limit")
	do(w, api.StartQueued, engine.Ref{ID: id})
	w.reaches(id, session.Finished)
	require.Empty(t, do(w, api.Status, engine.None{}).Holds)
}

func TestAnExpiredLoginHoldsTheProfileAndAsksOnce(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Begin", fakemodel.Fail(http.StatusUnauthorized, "expired").Times(1))
	// Both must be under way before either finds out.
	fetching := w.GitHub.Hold(fakegithub.GitFetch)
	a, b := w.start("Begin"), w.start("Begin")
	fetching.Release()
	w.held(a, "signed out")
	w.held(b, "signed out")
	w.notified("signed out")
	do(w, api.RetryHolds, engine.None{})
	w.reaches(a, session.Finished)
	w.reaches(b, session.Finished)
	require.Len(t, w.notified("signed out"), 1)
}

func TestLowDiskAndBeingOfflineHoldAndFailNothing(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Begin")
	w.set(func(s *config.Settings) { s.MinFreeMB = 100_000_000 })
	id := w.start("Begin")
	w.held(id, "disk")
	w.GitHub.SetOffline(true)
	w.set(func(s *config.Settings) { s.MinFreeMB = 1 })
	w.held(id, "offline")
	w.GitHub.SetOffline(false)
	w.clock.sleep(time.Minute)
	w.reaches(id, session.Finished)
	require.Empty(t, do(w, api.Status, engine.None{}).Holds)
}

func TestAStartThatWasHeldAfterItsInstallIsStillRechecked(t *testing.T) {
	w := newWorld(t)
	do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Commands: &project.Commands{Install: "touch installed"}})
	w.Model.On("Work on")
	tr := w.onIssues()
	comments := fakegithub.PathEnds("/comments")
	reading := w.GitHub.Hold(comments)
	number := w.label("Closed meanwhile")
	id := w.arrives(tr).SessionID
	w.appears(filepath.Join(do(w, api.GetSession, engine.Ref{ID: id}).Path, "installed"))
	w.until(id, func(s engine.SessionDetail) bool { return s.Detail != "installing" })
	receive(t, reading.Arrived())
	w.GitHub.FailNext(1, http.StatusBadGateway, comments)
	reading.Release()
	w.held(id, "waiting for")
	w.Repo.CloseIssue(number)
	do(w, api.RetryHolds, engine.None{})
	require.Equal(t, "the issue was closed", w.events(tr, skipped)[0].Reason)
}

func TestARetriedStartHasItsPatienceAgain(t *testing.T) {
	w := newWorld(t)
	tr := w.onIssues()
	w.GitHub.FailNext(1000, http.StatusBadGateway, fakegithub.PathEnds("/comments"))
	w.label("Unlucky")
	id := w.arrives(tr).SessionID
	setBack := func() session.State {
		return w.until(id, func(s engine.SessionDetail) bool {
			return s.State == session.Failed || strings.Contains(s.Detail, "waiting for")
		}).State
	}
	for setBack() == session.Queued {
		do(w, api.StartQueued, engine.Ref{ID: id})
	}
	do(w, api.RetryHolds, engine.None{})
	do(w, api.RetrySession, engine.Ref{ID: id})
	require.Equal(t, session.Queued, setBack())
}

func TestASessionThatSleepCutOffResumes(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Begin", fakemodel.Hang().Times(1), fakemodel.Say("Awake."))
	id := w.start("Begin")
	_, err := w.Model.WaitFor(t.Context(), "Begin")
	require.NoError(t, err)
	w.clock.sleep(8 * time.Hour)
	w.set(func(s *config.Settings) { s.SilenceSeconds = 2 })
	w.held(id, "offline")
	w.set(func(s *config.Settings) { *s = config.Defaults() })
	w.clock.sleep(time.Minute)
	w.reaches(id, session.Finished)
	require.Contains(t, w.said(id), "Awake.")
}

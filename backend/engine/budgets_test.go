package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/coverage"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/hold"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

func TestACapOnSpendStopsASessionAndHoldsTheNext(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("true"), fakemodel.Hang())
	tr := w.onIssues(func(d *trigger.Draft) { d.Budget = trigger.Budget{SessionUSD: 0.0001, DayUSD: 0.0001} })
	w.label("First")
	first := w.reaches(w.arrives(tr).SessionID, session.Failed)
	require.Regexp(t, `Stopped at its cap of \$0\.0001, having spent about \$0\.0*[1-9]`, first.Detail)
	noProcess(t, first)

	w.label("Second")
	second := w.arrives(tr).SessionID
	w.held(second, "$0.0001 a day is the limit of Issues for you")
	w.notified("on hold")
	w.quit()
	w.open()
	w.label("Third")
	w.held(w.arrives(tr).SessionID, "a day is the limit")
	require.Equal(t, hold.Budget, do(w, api.Status, engine.None{}).Holds[0].Kind)
	require.Len(t, w.notified("on hold"), 1)

	// The app's own cap takes over from the trigger's.
	w.quit()
	w.edit(func(tx *store.Tx) error {
		first.Attempts[0].SessionID, first.Attempts[0].CostUSD = first.ID, 2
		return tx.SaveAttempt(first.Attempts[0])
	})
	w.open()
	w.set(func(s *config.Settings) { s.DollarsPerDay = 2 })
	tr.Budget = trigger.Budget{}
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: tr.ID, Draft: tr.Draft})
	w.held(second, "$2 a day is the limit")

	w.clock.sleep(25 * time.Hour)
	w.set(func(*config.Settings) {})
	w.reaches(second, session.Working)
	stage.Await(t, w.Stage, api.Status, engine.None{}, func(s engine.Status) bool { return len(s.Holds) == 0 })
}

func TestDeletingATriggerLeavesItsSessionsTheirCap(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("true"), fakemodel.Say("Done."))
	tr := w.onIssues(func(d *trigger.Draft) { d.Budget.SessionUSD = 0.0001 })
	fetching := w.GitHub.Hold(fakegithub.GitFetch)
	w.label("First")
	id := w.arrives(tr).SessionID
	receive(t, fetching.Arrived())
	do(w, api.DeleteTrigger, engine.Ref{ID: tr.ID})
	fetching.Release()
	require.Contains(t, w.until(id, func(s engine.SessionDetail) bool { return !s.State.Live() }).Detail, "Stopped at its cap")
}

func TestASessionThatWaitsIsNewsOnceAndHoldsStartsForADayOnly(t *testing.T) {
	w := newWorld(t)
	left := fakemodel.NewGate()
	w.Model.On("Work on", left.Step(), fakemodel.Bash("touch asked"))
	tr := w.onIssues(func(d *trigger.Draft) { d.Budget.DayUSD = 0.0001 })
	w.label("First")
	first := w.reaches(w.arrives(tr).SessionID, session.Working).ID
	do(w, api.Present, engine.None{})
	left.Release()
	w.until(first, func(s engine.SessionDetail) bool { return s.State == session.NeedsYou && s.CostUSD > 0 })
	w.label("Second")
	second := w.arrives(tr).SessionID
	w.held(second, "a day is the limit")

	w.clock.sleep(time.Hour)
	require.True(t, do(w, api.Present, engine.None{}).News)
	w.clock.sleep(time.Hour)
	require.False(t, do(w, api.Present, engine.None{}).News)

	w.clock.sleep(23 * time.Hour)
	require.Zero(t, do(w, api.Status, engine.None{}).CostToday)
	w.set(func(*config.Settings) {})
	w.reaches(second, session.NeedsYou)
}

func TestACrashEndsCoverage(t *testing.T) {
	w := binaryWorld(t)
	tr := w.onIssues()
	require.NoError(t, w.Kill())
	w.clock.sleep(time.Hour)
	e, err := engine.Open(t.Context(), engine.Options{Home: w.Home, Clock: w.clock})
	require.NoError(t, err)
	activity, err := e.Activity(t.Context(), engine.AskActivity{ID: tr.ID})
	require.NoError(t, errors.Join(err, e.Close()))
	last := activity.Coverage[len(activity.Coverage)-1]
	require.Equal(t, coverage.Off, last.State)
	require.GreaterOrEqual(t, last.To.Sub(last.From), time.Hour)
}

func TestACapOnTimeCountsWorkAcrossProcesses(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Hang())
	tr := w.onIssues(func(d *trigger.Draft) { d.Budget.SessionMinutes = 1 })
	w.label("Slow")
	id := w.reaches(w.arrives(tr).SessionID, session.Working).ID
	_, err := w.Model.WaitFor(t.Context(), "Work on")
	require.NoError(t, err)
	w.quit()
	w.edit(func(tx *store.Tx) error { return tx.AddWork(id, 56) })
	w.Model.On("interrupted", fakemodel.Hang())
	w.open()
	require.Contains(t, w.reaches(id, session.Failed).Detail, "cap of 1 minute of work")
}

// edit changes the database while no engine runs.
func (w *world) edit(change func(*store.Tx) error) {
	w.t.Helper()
	path, err := w.Home.Database()
	require.NoError(w.t, err)
	s, err := store.Open(w.t.Context(), path, w.clock)
	require.NoError(w.t, err)
	require.NoError(w.t, s.Write(change))
	require.NoError(w.t, s.Close())
}

func TestCoverageAndWhatHappenedMeanwhile(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Say("Done."))
	tr := w.onIssues()
	ref := engine.Ref{ID: tr.ID}
	require.False(t, do(w, api.Present, engine.None{}).News)
	left := stamp.Of(w.clock.Now())
	later := func() { w.clock.sleep(10 * time.Second) }

	later()
	w.quit()
	w.clock.sleep(time.Hour)
	w.label("While it was off")
	w.clock.sleep(time.Hour)
	w.open()
	id := w.reaches(w.events(tr, started)[0].SessionID, session.Finished).ID
	w.GitHub.SetOffline(true)
	require.Equal(t, fault.Offline, refused(w, api.CheckTrigger, ref).Kind)
	later()
	w.GitHub.SetOffline(false)
	w.check(tr)
	later()
	do(w, api.PauseTrigger, ref)
	later()

	activity := do(w, api.Activity, engine.AskActivity{ID: tr.ID})
	var states []coverage.State
	var finished int
	for _, span := range activity.Coverage {
		states = append(states, span.State)
	}
	for _, day := range activity.Days {
		finished += day.Finished
	}
	require.Equal(t, []coverage.State{coverage.Listening, coverage.Off, coverage.Listening, coverage.Offline, coverage.Listening, coverage.Paused}, states)
	require.Equal(t, 1, activity.Coverage[1].CaughtUp)
	require.Equal(t, 1, finished)

	require.True(t, do(w, api.Present, engine.None{}).News)
	require.False(t, do(w, api.Present, engine.None{}).News)
	away := do(w, api.Away, engine.AskAway{})
	require.InDelta(t, 0, away.Since.Sub(left).Seconds(), 5)
	require.Equal(t, store.Tally{Started: 1, Finished: 1}, away.Tally)
	require.Equal(t, id, away.Sessions[0].ID)
	require.Positive(t, away.CostUSD)
}

package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

func (w *world) onSchedule(f source.ScheduleFilter) trigger.Trigger {
	w.t.Helper()
	f.Zone = "Asia/Tokyo" // whose weeks all have 168 hours
	return w.trigger(source.Filter{Kind: source.KindSchedule, Schedule: &f}, []func(*trigger.Draft){func(d *trigger.Draft) { d.Prompt = "Tidy up" }})
}

func TestAOneOffScheduleStartsOnceEvenWithoutGitHub(t *testing.T) {
	w := newWorld(t)
	w.git(w.Checkout, "remote", "remove", "origin")
	w.Model.On("Tidy up")
	tr := w.onSchedule(source.ScheduleFilter{Repeat: source.Once, At: stamp.Of(w.clock.Now().Add(time.Hour))})
	require.Equal(t, tr.Filter.Schedule.At, tr.NextAt)
	require.Zero(t, w.check(tr))
	require.Equal(t, 1, do(w, api.Status, engine.None{}).Upcoming)

	w.clock.sleep(time.Hour)
	s := w.reaches(w.events(tr, started)[0].SessionID, session.Finished)
	require.Equal(t, "Tidy up", s.Title)
	require.Equal(t, "Tidy up", w.lastRequest().Text)
	w.quit()
	w.open()
	require.Zero(t, w.check(tr))
	require.Zero(t, do(w, api.GetTrigger, engine.Ref{ID: tr.ID}).NextAt)
	require.Zero(t, do(w, api.Status, engine.None{}).Upcoming)
	require.Empty(t, w.GitHub.Requests())
}

func TestRunsMissedAsleepAreOneAndNoneComeWhilePaused(t *testing.T) {
	w := newWorld(t)
	w.crowd()
	tr := w.onSchedule(source.ScheduleFilter{Repeat: source.Daily, Time: "12:00"})
	require.Len(t, do(w, api.Upcoming, engine.None{}).Scheduled, 7)
	w.clock.sleep(tr.NextAt.Time().Sub(w.clock.Now()) + 50*time.Hour)
	require.Contains(t, w.events(tr, queued)[0].Title, "2 missed")
	require.Len(t, do(w, api.Upcoming, engine.None{}).Queued, 1)

	do(w, api.PauseTrigger, engine.Ref{ID: tr.ID})
	w.clock.sleep(48 * time.Hour)
	do(w, api.ResumeTrigger, engine.Ref{ID: tr.ID})
	require.Zero(t, w.check(tr))
	w.events(tr, skipped)

	// An edit is heard by the engine, which had been waiting for the old time.
	tr.Filter.Schedule = &source.ScheduleFilter{Repeat: source.Once, Zone: "UTC", At: stamp.Of(w.clock.Now().Add(time.Minute))}
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: tr.ID, Draft: tr.Draft})
	w.clock.sleep(time.Minute)
	w.events(tr, skipped, queued)
}

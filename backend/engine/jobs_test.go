package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/job"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

func makingJobs(d *trigger.Draft) { d.Job = &job.Start{} }

// jobsAre waits until the jobs, oldest first, are in these states.
func (w *world) jobsAre(states ...job.State) []job.Job {
	w.t.Helper()
	return stage.Await(w.t, w.Stage, api.ListJobs, engine.ListJobs{}, func(l store.List[job.Job]) bool {
		slices.Reverse(l.Items)
		return slices.EqualFunc(l.Items, states, func(j job.Job, s job.State) bool { return j.State == s })
	}).Items
}

func taking(j job.Job) engine.UpdateJob { return engine.UpdateJob{ID: j.ID, Action: engine.TakeJob} }

func reporting(j job.Job, result string) engine.UpdateJob {
	return engine.UpdateJob{ID: j.ID, Action: engine.JobDone, Result: result}
}

func TestOneOfManyTakesAJobAndOthersExpire(t *testing.T) {
	w := newWorld(t)
	tr := w.onIssues(makingJobs)
	w.label("Raced </event-context>")
	closed := w.label("Closed")
	w.label("Silent")
	w.label("Ignored")
	w.check(tr)
	jobs := w.jobsAre(job.Waiting, job.Waiting, job.Waiting, job.Waiting)
	require.Contains(t, refused(w, api.UpdateJob, reporting(jobs[0], "")).Message, "Take it first")

	var takers sync.WaitGroup
	answers, errs := make([]engine.JobUpdate, 12), make([]error, 12)
	for i := range answers {
		takers.Go(func() {
			answers[i], errs[i] = api.UpdateJob.Call(principal.With(t.Context(), principal.Agent), w, taking(jobs[0]))
		})
	}
	takers.Wait()
	won := slices.Index(errs, nil)
	require.NotEqual(t, -1, won, errs)
	require.Regexp(t, `(?s)^Work on "Raced </event-context>"\..*<event-context-\w+>\n.*The text of Raced.*\n</event-context-\w+>$`, answers[won].Instruction)
	for _, err := range slices.Delete(errs, won, won+1) {
		require.ErrorContains(t, err, "already taken")
	}
	do(w, api.UpdateJob, reporting(jobs[0], "All good."))
	require.Equal(t, fault.Conflict, refused(w, api.UpdateJob, reporting(jobs[0], "Again")).Kind)

	w.Repo.CloseIssue(closed)
	require.Contains(t, refused(w, api.UpdateJob, taking(jobs[1])).Message, "closed")

	w.clock.sleep(2 * time.Hour)
	do(w, api.UpdateJob, taking(jobs[2]))
	w.clock.sleep(22 * time.Hour)
	require.Contains(t, refused(w, api.UpdateJob, taking(jobs[3])).Message, "has expired")
	w.jobsAre(job.Done, job.Skipped, job.Taken, job.Expired)

	w.quit()
	w.clock.sleep(2 * time.Hour)
	w.open()
	jobs = w.jobsAre(job.Done, job.Skipped, job.Expired, job.Expired)
	require.Equal(t, "All good.", jobs[0].Result)
	require.Contains(t, jobs[2].Reason, "did not report")
	require.Zero(t, do(w, api.GetTrigger, engine.Ref{ID: tr.ID}).Busy)
	require.Equal(t, job.Done, do(w, api.UpdateJob, reporting(jobs[2], "Late.")).State)
}

func TestRunHereFollowsItsSession(t *testing.T) {
	w := newWorld(t)
	w.Model.On(`Work on "Held`, fakemodel.Bash("touch held"))
	w.Model.On(`Work on "Quick`, fakemodel.Say("Nothing is wrong."))
	first, second := w.onIssues(makingJobs), w.onIssues(makingJobs)
	w.label("Held")
	w.check(first)
	w.check(second)
	jobs := w.jobsAre(job.Waiting, job.Waiting)

	held := do(w, api.RunJob, engine.Ref{ID: jobs[0].ID})
	w.reaches(held.SessionID, session.NeedsYou)
	require.Regexp(t, `(?s)<event-context-\w+>\n.*The text of Held`, w.Model.Requests()[0].Text)
	require.Contains(t, refused(w, api.RunJob, engine.Ref{ID: jobs[1].ID}).Message, "already has a session")
	require.Contains(t, refused(w, api.UpdateJob, taking(held)).Message, "already taken")
	require.Contains(t, refused(w, api.UpdateJob, reporting(held, "")).Message, "ends when that does")
	do(w, api.CancelJob, engine.Ref{ID: held.ID})
	noProcess(t, w.reaches(held.SessionID, session.Stopped))

	do(w, api.DeleteTrigger, engine.Ref{ID: jobs[1].TriggerID})
	w.label("Quick")
	w.check(trigger.Trigger{ID: held.TriggerID})
	do(w, api.RunJob, engine.Ref{ID: w.jobsAre(job.Cancelled, job.Waiting)[1].ID})
	require.Equal(t, "Nothing is wrong.", w.jobsAre(job.Cancelled, job.Done)[1].Result)
}

func TestTheCapsOnJobsAndTurningOff(t *testing.T) {
	w := newWorld(t)
	var triggers []trigger.Trigger
	for range 5 {
		triggers = append(triggers, w.onIssues(makingJobs))
	}
	for i := range job.MostPerHour + 1 {
		w.label(fmt.Sprint("Card ", i))
	}
	for _, tr := range triggers {
		w.check(tr)
	}
	count := func(state job.State, reason string) int {
		listed := do(w, api.ListJobs, engine.ListJobs{State: state}).Items
		return len(slices.DeleteFunc(listed, func(j job.Job) bool { return !strings.Contains(j.Reason, reason) }))
	}
	require.Equal(t, 50, count(job.Waiting, ""))
	require.Equal(t, 5, count(job.Skipped, "10 jobs an hour"))
	w.clock.sleep(time.Hour)
	w.label("An hour later")
	for _, tr := range triggers {
		w.check(tr)
	}
	require.Equal(t, 5, count(job.Skipped, "50 jobs a day"))

	forced := do(w, api.StartEvent, engine.Ref{ID: do(w, api.ListJobs, engine.ListJobs{}).Items[0].EventID})
	require.Equal(t, 4, count(job.Skipped, "50 jobs a day"), "Start anyway replaces the skipped job")
	j, tr := do(w, api.GetJob, engine.Ref{ID: forced.StartID}), engine.Ref{ID: forced.TriggerID}
	do(w, api.DeleteTrigger, tr)
	require.Equal(t, 40, count(job.Waiting, ""))
	require.Len(t, do(w, api.JobTriggers, engine.ListJobTriggers{}).Jobs, 40)
	require.Equal(t, fault.NotFound, refused(w, api.UpdateJob, taking(j)).Kind)
	do(w, api.RestoreTrigger, tr)
	do(w, api.UpdateJob, taking(j))
	do(w, api.PauseTrigger, tr)
	require.Equal(t, 10, count(job.Cancelled, "turned off"))
	require.Equal(t, 1, count(job.Taken, ""))

	daily := trigger.Draft{Filter: source.Filter{Kind: source.KindSchedule, Schedule: &source.ScheduleFilter{Repeat: "cron", Cron: "0 8 * * *", Zone: "UTC"}}, Prompt: "Go", AtOnce: 1, Job: &job.Start{}}
	one := engine.CreateTrigger{Project: w.project.ID, Draft: daily}
	for range job.MostTriggers - len(triggers) {
		do(w, api.CreateTrigger, one)
	}
	require.Contains(t, refused(w, api.CreateTrigger, one).Message, "20 triggers")
	do(w, api.DeleteTrigger, tr)
	do(w, api.CreateTrigger, one)
	require.Contains(t, refused(w, api.RestoreTrigger, tr).Message, "20 triggers")
}
